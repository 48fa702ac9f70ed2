package send

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/lang"
	"github.com/wicket/wicket/internal/base/effect"
)

// evidence is what one pass over code finds.
type evidence struct {
	// signs and functions are spelled as in libraries.
	signs, functions map[string]bool
	// direct holds the requests whose address is written in the call.
	direct []request
	// asksElsewhere and writesElsewhere are set by the other requests, which may use any of addresses, paths and variables.
	asksElsewhere, writesElsewhere bool
	addresses, paths, variables    []string
	// documents stands for the GraphQL in the code.
	documents []string
	labels    []string
	details   details
	// helperCalls holds the calls of bare functions: the name, and then the arguments.
	helperCalls [][]string
	// defined holds the names that the code gives to its own functions and variables.
	defined map[string]bool
	// visitsLoopback and visitsOther tell which pages a browser is sent to. One that is open already is another.
	visitsLoopback, visitsOther bool
	// namesTestServer and namesOtherServer tell where the calls that name a mail server lead.
	namesTestServer, namesOtherServer bool
}

// codeCall is a call whose arguments are being read.
type codeCall struct {
	function, receiver string
	url                string
	asks, writes       bool
	// reusable is set if a write elsewhere may go to the url: req = Request(url); urlopen(req, data).
	reusable bool
	// connects is set for a call that names a mail server, with the literals that it gives.
	connects     bool
	server, port string
	// words holds the name and the arguments of a bare function.
	words []string
	// depth counts the open parentheses that only group.
	depth, commas int
}

type codeReader struct {
	evidence
	tokens []lang.Token
	// needsParentheses is false for the languages that call a function by its bare name.
	needsParentheses bool
	calls            []codeCall
	// name is the latest name, and receiver the one before its dot.
	name, receiver string
}

func readCode(language effect.Language, code string) *evidence {
	r := codeReader{calls: []codeCall{{}}, evidence: evidence{defined: map[string]bool{}}}
	r.signs, r.functions = map[string]bool{"php": language == effect.PHP}, map[string]bool{}
	r.needsParentheses = language == effect.Python || language == effect.JavaScript || language == effect.PHP
	r.tokens = lang.Tokens(language, code)
	for i := 0; i < len(r.tokens); i++ {
		switch token := r.tokens[i]; token.Kind {
		case lang.Name:
			r.noteServer(i)
			r.noteArgument(i)
			r.readName(i)
		case lang.String:
			r.noteServer(i)
			r.noteArgument(i)
			r.readString(i)
		case lang.Regexp:
			r.labels = append(r.labels, token.Text)
		case lang.Symbol:
			r.readSymbol(i)
		}
	}
	for len(r.calls) > 0 {
		r.closeCall()
	}
	return &r.evidence
}

// text returns a name or a symbol.
func (r *codeReader) text(i int) string {
	if i < 0 || i >= len(r.tokens) || r.tokens[i].Kind == lang.String {
		return ""
	}
	return r.tokens[i].Text
}

// literal returns the string that begins at a token, or "".
func (r *codeReader) literal(i int) string {
	if r.text(i) == `("` {
		i++
	}
	if i >= len(r.tokens) || r.tokens[i].Kind != lang.String {
		return ""
	}
	return r.tokens[i].Text
}

func (r *codeReader) noteVisit(function string, firstArgument int) {
	switch {
	case function == "goto" && parseAddress(r.literal(firstArgument)).loopback():
		r.visitsLoopback = true
	case function == "goto", wordList("connect connectovercdp").has(function), !r.visitsLoopback && clickers.has(function):
		r.visitsOther = true
	}
}

func (r *codeReader) innermost() *codeCall { return &r.calls[len(r.calls)-1] }

func (r *codeReader) readName(i int) {
	written := r.text(i)
	name := strings.ToLower(strings.ReplaceAll(strings.TrimLeft(written, "$@"), "_", ""))
	r.receiver = ""
	if wordList(". -> :: ?.").has(r.text(i - 1)) {
		r.receiver = r.name
	}
	r.name, r.signs[name] = name, true
	r.noteVariable(written)
	if r.text(i+1) == "=" {
		r.defined[name] = true
	}
	call := r.innermost()
	switch next := r.text(i + 1); {
	case wordList("def function func sub").has(r.text(i - 1)):
		r.name, r.defined[name] = "", true
	case next == "(" || !r.needsParentheses:
		r.functions[name], r.functions[r.receiver+"."+name] = true, true
		r.noteVisit(name, i+2)
		if next != "(" && posters.has(name) && r.text(i-1) != "\n" && i > 0 {
			call.asks, call.writes = true, true
		}
	case strings.HasPrefix(name, "curlopt") && posters.has(name):
		r.asksElsewhere, r.writesElsewhere = true, true
	case name == "data" && next == "=" && call.asks && call.function != "get":
		call.writes = true
	}
}

// noteVariable keeps a name that may hold an address.
func (r *codeReader) noteVariable(name string) {
	if len(name) <= maxKeyLength && wordList("url webhook hook endpoint").has(lastOf(splitWords(name))) {
		r.variables = append(r.variables, name)
	}
}

func (r *codeReader) readSymbol(i int) {
	switch call := r.innermost(); r.text(i) {
	case "(":
		if i > 0 && r.tokens[i-1].Kind == lang.Name {
			r.openCall(i + 1)
		} else {
			call.depth++
		}
	case `("`:
		call.depth++
	case ")":
		if call.depth > 0 {
			call.depth--
		} else if len(r.calls) > 1 {
			r.name = call.function // the receiver in messages().send
			r.closeCall()
		}
	case ",":
		call.commas++
		if call.commas == 1 {
			r.readSecondArgument(i + 1)
		}
	}
}

func (r *codeReader) readSecondArgument(i int) {
	if r.text(i) == "\n" {
		i++
	}
	if wordList(") None {").has(r.text(i)) || r.text(i+1) == "=" {
		return
	}
	call := r.innermost()
	// For urllib it is the body, and for fetch the options, which are out of sight.
	call.writes = call.writes || call.function == "urlopen" || call.function == "request" && call.receiver == "request"
	call.reusable = call.reusable || call.function == "fetch"
}

func (r *codeReader) openCall(firstArgument int) {
	call := codeCall{function: r.name, receiver: r.receiver}
	call.writes = posters.has(r.name) && !routers.has(r.receiver) ||
		updaters.has(r.name) && (httpClients.has(r.receiver) || strings.HasPrefix(r.literal(firstArgument), "https://"))
	call.asks = call.writes || requesters.has(r.name)
	call.reusable = wordList("request curlinit").has(r.name)
	full := r.receiver + "." + r.name
	call.connects = smtpConnectors.has(r.name) || smtpConnectors.has(full) || !r.needsParentheses && smtpPackageConnectors.has(full)
	if r.receiver == "" {
		call.words = []string{r.name}
	}
	r.calls = append(r.calls, call)
}

func (r *codeReader) closeCall() {
	call := *r.innermost()
	r.calls = r.calls[:len(r.calls)-1]
	if len(call.words) > 1 {
		r.helperCalls = append(r.helperCalls, call.words)
	}
	switch {
	case call.connects && isTestServer(call.server, call.port):
		r.namesTestServer = true
	case call.connects:
		r.namesOtherServer = true
	}
	switch {
	case call.url != "":
		r.direct = append(r.direct, request{urls: []string{call.url}, writes: call.writes})
		if !call.writes && call.reusable {
			r.addresses = append(r.addresses, call.url)
		}
	case call.asks:
		r.asksElsewhere, r.writesElsewhere = true, r.writesElsewhere || call.writes
	}
}

func (r *codeReader) readString(i int) {
	text, call := r.tokens[i].Text, r.innermost()
	if printers.has(call.function) || printers.has(r.text(i-1)) || printers.has(r.text(i-2)) && r.text(i-1) == `("` {
		return
	}
	if wordList("= : =>").has(r.text(i-1)) && i > 1 && r.tokens[i-2].Kind != lang.Symbol {
		r.details.add(r.tokens[i-2].Text, text)
	}
	if wordList("application app").has(r.name) {
		r.signs["application:"+squash(text)] = true
	}
	r.noteDocument(text)
	if method, _, isRoute := strings.Cut(text, " /"); isRoute && call.function == "request" && writingMethods.has(method) {
		r.functions[writingRoute] = true
	} else if call.function == "apicall" && call.commas == 0 {
		r.functions[strings.ToLower(text)] = true
	}
	switch {
	case writingMethods.has(strings.ToUpper(text)) && (call.asks || r.name == "method" || writingMethods.has(text)):
		call.asks, call.writes = true, true
	case strings.Contains(text[:min(len(text), len("https://"))], "://"):
		if url := r.joined(i); r.isTarget(i) && !parseAddress(url).computed() {
			call.url = url
		} else {
			r.addresses = append(r.addresses, url)
		}
	case len(text) <= maxLabelLength && !typists.has(call.function):
		r.readShortString(text)
	}
}

// isTarget tells the address that a request goes to from one in its body.
func (r *codeReader) isTarget(i int) bool {
	call := r.innermost()
	if r.text(i-1) == `("` {
		i--
	}
	follows := r.text(i - 1)
	if follows == "\n" {
		follows = r.text(i - 2)
	}
	afterMethod := follows == "," && call.commas == 1 && wordList("request newrequest open").has(call.function)
	return call.asks && call.url == "" && (follows == "(" || afterMethod || follows == "=" && r.text(i-2) == "url" && call.function != "")
}

// noteDocument keeps one word of the GraphQL in the code, which is all that mayMutate needs.
func (r *codeReader) noteDocument(text string) {
	if strings.Contains(text, "mutation") {
		r.documents = []string{"mutation"}
	} else if r.documents == nil && isQuery(strings.TrimSpace(text)) {
		r.documents = []string{"query{"}
	}
}

// isQuery also knows the short form, { viewer { id } }, from JSON and from a format's {name}.
func isQuery(text string) bool {
	rest, isShort := strings.CutPrefix(text, "{")
	if end := strings.IndexAny(rest, `{(}"':`); isShort {
		return end > 0 && len(splitWords(rest[:end])) > 0 && (rest[end] == '{' || rest[end] == '(')
	}
	return strings.HasPrefix(text, "query") && strings.Contains(text, "{")
}

func (r *codeReader) readShortString(text string) {
	r.labels = append(r.labels, text)
	switch {
	case strings.Contains(text, " "):
	case strings.HasPrefix(text, "/"):
		r.paths = append(r.paths, effect.Hole+text)
	default:
		if strings.Contains(text, ".") && !strings.Contains(text, "@") {
			r.addresses = append(r.addresses, text+effect.Hole) // a host whose path is given apart
		}
		if wordList("require import from client build").has(r.name) || !r.needsParentheses {
			for _, word := range append(splitWords(text), text) {
				r.signs[word] = true
			}
		}
		r.noteVariable(text)
	}
}

// joined returns a string with the ones that are added to it, and a Hole for what is computed between them.
func (r *codeReader) joined(i int) string {
	const reach = 24
	text := r.tokens[i].Text
	if next := r.text(i + 1); next != "+" && next != "." {
		return text
	}
	for _, token := range r.tokens[i+1 : min(len(r.tokens), i+reach)] {
		if token.Kind == lang.Symbol && slices.Contains([]string{",", ";", "\n"}, token.Text) {
			break
		}
		if token.Kind == lang.String {
			text += token.Text
		} else if token.Kind == lang.Name && !strings.HasSuffix(text, effect.Hole) {
			text += effect.Hole
		}
	}
	return text
}
