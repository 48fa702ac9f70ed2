package send

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/effect"
)

// Command judges one command after expansion. The input is the known text of its standard input, and source
// the text before expansion: only that tells that a computed address is $SLACK_WEBHOOK.
// Code that the command gives to an interpreter is for [Finder.Code].
func (f Finder) Command(source string, command *effect.Command, input string) (Send, bool) {
	if len(command.Argv) == 0 {
		return Send{}, false
	}
	name, call := command.Program(), program.Parse(command.Argv)
	if asksForHelp(name, call) {
		return Send{}, false
	}
	var r request
	facts, words := call.Facts, call.Positionals()
	switch client := cmp.Or(facts.HTTP, &program.HTTPClient{}); {
	case client.Style == program.LikeCurl:
		r = curlRequest(call, input)
	case client.Style == program.ByOptions && begins(words, client.Words):
		r, _ = readRequest(call, input)
	case client.Style == program.LikeHTTPie:
		r = httpieRequest(call, input)
	case client.Style == program.LikeLWP:
		r = libwwwRequest(name, call, input)
	case client.Style == program.PathOnX && hasFlag(call, client.Method+" "+client.Data):
		r = tweetRequest(call, input)
	case client.Style == program.PathOnForge && len(words) > 1 && words[0].Text == "api":
		return forgeRequest(call, words[1].Text, input)
	case facts.Socket != nil && begins(words, facts.Socket.Words) && !hasFlag(call, facts.Socket.Unless):
		return ReadDialogue(input).With(effect.Join(command.Argv[1:], " "))
	case call.Spec.Language == effect.AppleScript:
		return f.appleScript(call, input)
	case facts.DrivesBrowser:
		return f.browserCommand(call, input)
	case facts.RunsImages:
		if inner, ok := imageCommand(call); ok {
			return f.Command(source, inner, input)
		}
		return Send{}, false
	case usesTestServer(call), name == "aws" && usesEmulator(call):
		return Send{}, false
	default:
		return listedCommand(call, input)
	}
	r.source = variableNames(source)
	return f.request(r)
}

// asksForHelp holds only where no other option can take the word for its value.
func asksForHelp(name string, call *program.Call) bool {
	switch {
	case len(call.Flags) == 0:
		return name == "aws" && len(call.Operands) > 0 && call.Operands[len(call.Operands)-1].Text == "help"
	case len(call.Flags) > 1 || call.Flags[0].HasValue:
		return false
	}
	option, client := call.Flags[0].Names, call.Facts.HTTP
	isForge := client != nil && client.Style == program.PathOnForge
	return wordList("--help --version").has(option) || option == "-h" && isForge || option == "--generate-cli-skeleton" && name == "aws"
}

// usesEmulator reports whether aws is pointed at this machine, where LocalStack and its kin listen.
func usesEmulator(call *program.Call) bool {
	isLocal := false
	for _, flag := range call.Flags {
		if flag.Is("--endpoint-url") {
			isLocal = parseAddress(flag.Value.Text).loopback()
		}
	}
	return isLocal && !call.MayHideOption
}

// variableNames keeps what follows each dollar sign, so that a path or a body is not taken for a variable.
func variableNames(source string) string {
	var names []string
	for _, after := range strings.Split(source, "$")[1:] {
		after = strings.TrimPrefix(after, "{")
		names = append(names, after[:strings.IndexAny(after+" ", " /\"'}:?\n")])
	}
	return strings.Join(names, " ")
}

func (f Finder) appleScript(call *program.Call, input string) (Send, bool) {
	for _, use := range call.UsesOf(program.Code) {
		input = use.Word.Text
	}
	return f.Code(effect.AppleScript, input)
}

func listedCommand(call *program.Call, input string) (Send, bool) {
	var found details
	if mailer := call.Facts.Mailer; mailer != nil && (len(call.Operands) > 0 || hasFlag(call, mailer.Sending)) && !isSpared(call, mailer.Checking) {
		for _, operand := range call.Operands {
			found.add("to", operand.Text)
		}
		found.addFlags(call)
		if call.Has("-t") {
			found.addHeaders(input)
		}
		return Send{What: mails, Details: found.list()}, true
	}
	for _, sub := range call.Facts.Sends {
		if begins(call.Positionals(), sub.Words) && !isSpared(call, sub.Unless) {
			found.addFlags(call)
			return Send{What: sub.What, Details: found.list()}, true
		}
	}
	return Send{}, false
}

func hasFlag(call *program.Call, names string) bool {
	return slices.ContainsFunc(call.Flags, func(flag program.Flag) bool { return effect.InList(names, longName(flag)) })
}

// isSpared trusts an option only if every other one is understood, since it might be another's value.
func isSpared(call *program.Call, names string) bool {
	return call.Unproven == "" && hasFlag(call, names)
}

// begins reports whether the words fit a list of patterns. A computed word fits any but the first.
func begins(words []program.Operand, list string) bool {
	patterns, next := strings.Fields(list), 0
	for _, word := range words {
		if next == len(patterns) {
			break
		}
		if fits(patterns[next], word.Text) || next > 0 && !word.MayBeValue && effect.Wild(word.Text) {
			next++
		} else if !word.MayBeValue {
			return false
		}
	}
	return next == len(patterns)
}

func fits(choices, word string) bool {
	for choice := range strings.SplitSeq(choices, "|") {
		if same, _ := path.Match(choice, word); same {
			return true
		}
	}
	return false
}

func (d *details) addFlags(call *program.Call) {
	for _, flag := range call.Flags {
		if flag.Is("--data") {
			d.addBody(flag.Value.Text)
		} else {
			d.add(longName(flag), flag.Value.Text)
		}
	}
}
