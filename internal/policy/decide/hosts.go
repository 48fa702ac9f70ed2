package decide

import (
	"net/url"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/rule"
)

func isHostRule(r *rule.Rule) bool {
	return r.Tool == "WebFetch" && strings.HasPrefix(r.Specifier, "domain:")
}

// restrictsHost leaves this machine out of a rule about the whole web, unless a tool for the web is used.
func (j *judge) restrictsHost(r *rule.Rule, host string) bool {
	if !j.fetches() && r.Specifier == "domain:*" && effect.InList("localhost 127.0.0.1 0.0.0.0 ::1", host) {
		return false
	}
	return isHostRule(r) && r.MatchesHost(host)
}

const (
	// proseOptions and proseFields hold text for people, in which a URL is only mentioned.
	proseOptions = "-m -am --message -b --body --title --notes --description --comment --grep"
	proseFields  = "text body content message title description comment summary value query old_string new_string"
	// codeFields hold code or a command, in which a URL may stand anywhere.
	codeFields = "code script function expression command cmd"
)

// matchNamedHost finds a WebFetch rule about a URL that is handed to a program or a tool of which it is not known what it fetches.
func (j *judge) matchNamedHost(list rule.List, e *effect.Effect) *Finding {
	if e.Kind != effect.Run && e.Kind != effect.Tool || !slices.ContainsFunc(j.rules(list), isHostRule) {
		return nil
	}
	for _, address := range j.namedURLs(e) {
		parsed, err := url.Parse(effect.Fill(address[:strings.IndexAny(address+"%", "%")], "x"))
		if err != nil || parsed.Hostname() == "" {
			continue
		}
		for _, r := range j.rules(list) {
			if j.restrictsHost(r, parsed.Hostname()) {
				return mayMatch(r, "it is given an address on "+Shorten(parsed.Hostname()))
			}
		}
	}
	return nil
}

func (j *judge) namedURLs(e *effect.Effect) (addresses []string) {
	add := func(text string) {
		if scheme, _, found := strings.Cut(text, "://"); found && effect.InList("http https ws wss git+https", strings.ToLower(scheme)) && !strings.ContainsAny(text, " \n") {
			addresses = append(addresses, text)
		}
	}
	if e.Kind == effect.Run {
		for _, word := range opaqueArguments(j.runOf(e)) {
			_, value, _ := strings.Cut(word, "=")
			add(word)
			add(value)
		}
		return addresses
	}
	if j.tool.class != external {
		return nil
	}
	for keys, value := range j.call.Input.Scalars() {
		switch key := strings.ToLower(keys[len(keys)-1]); {
		case effect.InList(codeFields, key):
			for word := range strings.FieldsFuncSeq(value, func(char rune) bool { return strings.ContainsRune(" \t\n'\"`(),;", char) }) {
				add(word)
			}
		case effect.InList("url urls", key) && !strings.Contains(value, "://"):
			add("https://" + strings.TrimSpace(value))
		case !effect.InList(proseFields, key):
			add(strings.TrimSpace(value))
		}
	}
	return addresses
}

// opaqueArguments leaves out those of a program whose fetches are among the effects, or that starts another one with them.
func opaqueArguments(run *rule.Run) (args []string) {
	command := run.Command
	if len(command.Argv) == 0 || command.Nature.IsProven() || !strings.Contains(effect.Join(command.Argv, " "), "://") {
		return nil
	}
	call := run.Call()
	if call.Program.Nature.IsProven() || call.HasUse(program.URL, program.Command) {
		return nil
	}
	for i, word := range command.Argv[1:] {
		before := command.Argv[i].Text
		if name, _, _ := strings.Cut(word.Text, "="); !effect.InList(proseOptions, before) && !effect.InList(proseOptions, name) {
			args = append(args, word.Text)
		}
	}
	return args
}
