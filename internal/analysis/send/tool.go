package send

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
)

// Words of tool names, and squashed names of their fields.
const (
	// ownTools are the client's, and stay between the agent and its user whatever their names say.
	ownTools wordList = "SendMessage SendUserMessage SendUserFile PushNotification"
	// publishingTools are the client's too.
	publishingTools wordList = "Artifact ShareOnboardingGuide"

	clickingVerbs wordList = "click dblclick tap press submit act"
	typingVerbs   wordList = "type fill"
	runningVerbs  wordList = "evaluate eval execute exec run javascript js script applescript osascript repl"
	requestWords  wordList = "http https request fetch curl api rest"
	visitingVerbs wordList = "navigate goto open visit"

	labelFields wordList = "element elementdescription label arialabel name selector locator target description text button action instruction"
	codeFields  wordList = "code script function expression source text js javascript codesnippet"
	urlFields   wordList = "url uri endpoint webhookurl"
	bodyFields  wordList = "body data json payload form"
)

// toolCall is a call with its input flattened, so that the steps of a batch count like a single one.
type toolCall struct {
	name   phrase
	server string
	fields []field
}

type field struct {
	// key is the value's own key and top the outermost one, both squashed.
	key, top, text string
}

// Tool judges a call of any tool but a shell. An MCP tool passes only if it is recognisably no send.
func (f Finder) Tool(name string, input object.Object) (Send, bool) {
	if ownTools.has(name) {
		return Send{}, false
	}
	call, isWhole := newToolCall(name, input)
	if !isWhole {
		return Send{What: fmt.Sprintf("may send, with more than %d values, which the gate does not read", maxValues)}, true
	}
	if publishingTools.has(name) {
		action, _ := input.Scalar("action")
		if newPhrase(action, "").reads() {
			return Send{}, false
		}
		return Send{What: publishes}, true
	}
	found, ok := call.click()
	if !ok {
		found, ok = f.toolCode(call)
	}
	if ok {
		return found, true
	}
	r, generic := call.request()
	found, ok = f.request(r)
	if ok {
		if found.Details == nil {
			found = Declared(found.What, input)
		}
		return found, true
	}
	// A request to an address that can be seen is judged as curl's is. Where the server knows the host, only a read passes.
	if generic && (!r.writes || !slices.ContainsFunc(r.urls, lacksHost)) {
		return Send{}, false
	}
	if what := call.sends(); what != "" && !generic {
		return Declared(what, input), true
	}
	if call.server == "" || !generic && !call.fetchWrites() && call.isHarmless(f.MayWrite) {
		return Send{}, false
	}
	found = Declared(unknownTool, input)
	found.Unknown = true
	return found, true
}

const unknownTool = "is not known to be harmless"

func lacksHost(url string) bool { return !strings.Contains(url, "://") }

// fetchWrites reports whether a tool that is named like a read is told to use a method that writes.
func (c toolCall) fetchWrites() bool {
	return c.name.reads() && slices.ContainsFunc(c.texts("method httpmethod"), func(method string) bool { return writingMethods.has(strings.ToUpper(method)) })
}

// Declared describes a call that is known to send, with the recipients and amounts in its input.
func Declared(what string, input object.Object) Send {
	var all details
	all.addObject(input)
	return Send{What: what, Details: all.list()}
}

// maxValues is far more than a model writes in one call.
const maxValues = 100_000

func newToolCall(name string, input object.Object) (call toolCall, isWhole bool) {
	if rest, isMCP := strings.CutPrefix(name, "mcp__"); isMCP {
		call.server, name, isMCP = strings.Cut(rest, "__")
		if !isMCP {
			call.server, name = "", rest
		}
	}
	call.server = call.server[:min(len(call.server), maxLabelLength)]
	call.name = newPhrase(name, call.server)
	short := func(key string) string { return squash(key[:min(len(key), maxKeyLength)]) }
	for keys, text := range input.Scalars() {
		if len(call.fields) == maxValues {
			return call, false
		}
		call.fields = append(call.fields, field{short(lastOf(keys)), short(keys[0]), text})
	}
	return call, true
}

func (c toolCall) texts(keys wordList) []string {
	var texts []string
	for _, field := range c.fields {
		if keys.hasNoun(field.key) {
			texts = append(texts, field.text)
		}
	}
	return texts
}

// does reports whether the name, or a field that names the act, has one of the verbs.
func (c toolCall) does(verbs wordList) bool {
	return slices.ContainsFunc(c.name.words, verbs.has) || slices.ContainsFunc(c.texts(actFields), func(act string) bool {
		return len(act) <= maxKeyLength && slices.ContainsFunc(splitWords(act), verbs.has)
	})
}

func (c toolCall) sends() string {
	if what := c.name.sends(); what != "" && !c.name.isKnownKind() {
		return what
	}
	return c.sendsByArguments()
}

func (c toolCall) click() (Send, bool) {
	keys := strings.ToLower(strings.Join(c.texts("key"), " "))
	submits := slices.Contains(c.texts("submit pressenter"), "true") || strings.Contains(keys, "enter") || strings.Contains(keys, "return")
	if shortcut, ok := c.sendingShortcut(); ok {
		return onElement("presses", shortcut), true
	}
	typed := c.does(typingVerbs)
	if !c.does(clickingVerbs) && (!typed || !submits) {
		return Send{}, false
	}
	for _, field := range c.fields {
		if !labelFields.has(field.key) || typed && field.key == "text" {
			continue
		}
		if words := splitWords(field.text); submits && composers.hasAny(words) && !slices.Contains(words, "search") {
			return onElement("submits", field.text), true
		}
		if labelSends(field.text) {
			return onElement("clicks", field.text), true
		}
	}
	return Send{}, false
}

// sendingShortcut finds Ctrl+Enter, which sends in most mail, chat and review pages.
func (c toolCall) sendingShortcut() (string, bool) {
	if !c.name.isBrowser() || !c.does("press key hotkey") {
		return "", false
	}
	for _, keys := range c.texts("key text") {
		if words := splitWords(keys); wordList("control ctrl meta cmd command").hasAny(words) && wordList("enter return").has(lastOf(words)) {
			return keys, true
		}
	}
	return "", false
}

func (f Finder) toolCode(c toolCall) (Send, bool) {
	if !c.does(runningVerbs) {
		return Send{}, false
	}
	var language effect.Language
	if slices.Contains(c.name.words, "python") || slices.Contains(c.texts("language"), "python") {
		language = effect.Python
	}
	for _, code := range c.texts(codeFields) {
		if found, ok := f.Code(language, code); ok {
			return found, true
		}
		// The code is run on an element that only the call describes.
		if element := wordAt(c.texts("element"), 0); labelSends(element) && holdsAny(readCode(language, code).functions, clickers) {
			return onElement("clicks", element), true
		}
	}
	return Send{}, false
}

// request returns what the tool may ask of a host. A generic tool's name says no more than that: http_post, send_request.
func (c toolCall) request() (r request, generic bool) {
	words, methods := c.name.words, c.texts("method httpmethod")
	if !slices.ContainsFunc(words, (requestWords+" "+visitingVerbs+" post webhook").has) && len(methods) == 0 {
		return request{}, false
	}
	r.urls = c.texts(urlFields)
	for _, field := range c.fields {
		if bodyFields.has(field.top) && field.key == field.top {
			r.bodies = append(r.bodies, field.text)
		} else if bodyFields.has(field.top) {
			r.bodies = append(r.bodies, field.key+"="+strings.ReplaceAll(field.text, "&", "%26"))
		}
	}
	r.writes = slices.ContainsFunc(methods, isWriting) || len(methods) == 0 && len(r.bodies) > 0 ||
		slices.ContainsFunc(words, func(word string) bool { return writingMethods.has(strings.ToUpper(word)) })
	for i, url := range r.urls {
		if strings.HasPrefix(url, "/") && !strings.HasPrefix(url, "//") {
			r.urls[i], r.source = effect.Hole+url, c.server // the server knows the host
		}
	}
	other := func(word string) bool { return !(requestWords + " send make post").has(word) }
	isHTTP := requestWords.hasAny(words) || requestWords.hasAny(c.name.server)
	return r, len(r.urls) > 0 && isHTTP && !slices.ContainsFunc(words, other) && !social.hasAny(c.name.server)
}
