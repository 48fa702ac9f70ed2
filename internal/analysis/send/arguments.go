package send

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
)

const (
	actFields    wordList = "action operation method op tool toolname toolslug"
	objectFields wordList = "service resource entity domain"
	// sendingFlags turn a draft or a private change into a send when they are true, and sendingTimes when they are set.
	sendingFlags wordList = "send sendnow sendemail sendimmediately sendnotification autosend publish published notify notifycustomer"
	sendingTimes wordList = "sendat sendtime senddate scheduleat scheduledat scheduledfor scheduledtime scheduletime scheduledsendtime publishat postat"
	// genericWords make up the name of a tool that does what its arguments say.
	genericWords wordList = "manage call execute exec run invoke use make perform do request api service action operation tool"

	commandFields wordList = "command cmd commandline"
	shellVerbs    wordList = "run execute exec start spawn"
)

// maxActs is far more different acts than one batch holds.
const maxActs = 200

func (c toolCall) actTexts() []string {
	acts := c.texts(actFields)
	if len(acts) == 0 && slices.Contains(c.name.words, "service") {
		acts = c.texts("service")
	}
	slices.Sort(acts)
	return slices.Compact(acts)
}

// namedActs returns what the arguments tell the tool to do, each by itself and with the nouns of the call.
func (c toolCall) namedActs() (alone, whole []phrase) {
	acts := c.actTexts()
	about := slices.DeleteFunc(slices.Clone(c.name.words), func(word string) bool { return isPlainVerb(word) || genericWords.has(word) })
	for _, text := range c.texts(objectFields) {
		if len(text) <= maxKeyLength && len(about) < maxNameWords && !slices.Contains(acts, text) {
			about = append(about, text)
		}
	}
	for _, act := range acts {
		act = act[:min(len(act), maxKeyLength)]
		alone, whole = append(alone, newPhrase(act, c.server)), append(whole, newPhrase(act+" "+strings.Join(about, " "), c.server))
	}
	return alone, whole
}

// sendsByArguments returns what the arguments make the tool send, or "".
func (c toolCall) sendsByArguments() string {
	if c.name.reads() || c.name.isBrowser() {
		return ""
	}
	if len(c.actTexts()) > maxActs {
		return "may send, with more acts than the gate reads"
	}
	alone, whole := c.namedActs()
	isRequest := len(c.texts(urlFields+" path")) > 0
	for i, act := range alone {
		if isRequest && len(act.words) == 1 && writingMethods.has(strings.ToUpper(act.words[0])) || whole[i].isKnownKind() {
			continue
		}
		// Alone first, since "send" sends although the tool is called drafts.
		for _, name := range [...]phrase{act, whole[i]} {
			if what := name.sends(); what != "" {
				return what
			}
		}
	}
	if c.server == "" || c.name.isOnly(workbenches) || c.name.namesReport() && len(alone) == 0 {
		return ""
	}
	for _, field := range c.fields {
		switch {
		case field.text == "true" && sendingFlags.hasNoun(field.key), wordList("attendee invitee").hasNoun(field.top):
			return notifies
		case field.text != "" && sendingTimes.has(field.key):
			return "sends at a set time"
		case field.text == "false" && wordList("draft isdraft").has(field.key), field.key == "status" && wordList("publish published").has(field.text):
			return publishes
		}
	}
	return ""
}

// isHarmless reports whether the call is recognisably no send.
// The arguments can vouch only for a tool whose name leaves the act to them, since another may ignore a field that claims a read.
func (c toolCall) isHarmless(mayWrite bool) bool {
	if slices.ContainsFunc(c.texts("query document"), isMutation) {
		return false
	}
	switch {
	case c.name.isKnownKind(), c.runsShell() && len(c.texts(commandFields)) > 0:
		return true
	case c.name.reads():
		return !mayWrite
	case len(c.actTexts()) > 0 && c.isGeneric():
		alone, whole := c.namedActs()
		for i, act := range alone {
			if !act.reads() && !act.namesReport() && !whole[i].isKnownKind() {
				return false
			}
		}
		return true
	case slices.Contains(c.name.words, "sql"):
		statements := c.texts("sql query statement")
		return len(statements) > 0 && !slices.ContainsFunc(statements, func(sql string) bool { return !isSelect(sql) })
	}
	hasMessage := len(c.texts("message body subject")) > 0 || len(c.texts("to recipient")) > 0 && len(c.texts("text content")) > 0
	return c.name.namesReport() && !hasMessage && !mayWrite
}

func (c toolCall) isGeneric() bool {
	return slices.Contains(c.name.words, "manage") || !slices.ContainsFunc(c.name.words, func(word string) bool {
		return !genericWords.has(word) && !c.name.isNoun(word)
	})
}

func isMutation(document string) bool {
	for line := range strings.Lines(document) {
		if strings.HasPrefix(strings.TrimSpace(line), "mutation") && strings.Contains(document, "{") {
			return true
		}
	}
	return false
}

func isSelect(sql string) bool {
	sql = strings.TrimRight(sql, "; \t\r\n")
	return wordList("select show describe").has(wordAt(splitWords(strings.ToLower(sql)), 0)) && !strings.Contains(sql, ";")
}

// runsShell reports whether the tool hands its command to a shell. On other servers, a command may be the service's own.
func (c toolCall) runsShell() bool {
	return terminals.hasAny(c.name.words) || c.does(shellVerbs) && (terminals.hasAny(c.name.server) || slices.Contains(c.name.words, "process"))
}

// ToolCommands returns the shell text that an MCP tool may run. [Finder.Tool] leaves it to the caller, who can analyse it.
func ToolCommands(name string, input object.Object) []string {
	c, _ := newToolCall(name, input) // Tool holds a call that is not whole
	if c.server == "" || c.name.reads() || !c.runsShell() && !c.does(shellVerbs) && !terminals.hasAny(c.name.server) {
		return nil
	}
	commands := c.texts(commandFields)
	if terminals.hasAny(c.name.server) {
		commands = append(commands, c.texts("input script")...)
	}
	// A command may also come as a list of words, or with its arguments beside it.
	if words := append(c.texts(commandFields), c.texts("arg argument argv")...); len(words) > 1 && len(commands) > 0 {
		commands = append([]string{words[0] + " " + effect.Quote(words[1:]...)}, commands...)
	}
	return commands
}
