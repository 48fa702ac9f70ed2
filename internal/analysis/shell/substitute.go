package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

// substitute follows a command substitution and returns its output.
func (x *expander) substitute(substitution *syntax.CmdSubst, where quoting) effect.Word {
	if substitution.TempFile || substitution.ReplyVar {
		x.unknown(effect.Commands, "a substitution runs in the shell itself")
	}
	body := x.statements(substitution.Stmts)
	// A shell removes one level of backslashes from backquotes, and only then parses the text.
	if text := between(x.source.text, substitution.Left, substitution.Right); substitution.Backquotes && strings.Contains(text, `\`) {
		code := unescape(text[1:], where)
		body = func(inner *frame) flow { return inner.evaluate(inner.codeSource(code), x.state) }
	}
	output := x.capture(body, x.in).word()
	if strings.Contains(output.Text, "\x00") {
		if !x.takesZshWay() {
			output.Text = strings.ReplaceAll(output.Text, "\x00", "")
		} else if where == unquoted {
			output.Text = strings.ReplaceAll(output.Text, "\x00", " ") // zsh splits at it
		}
	}
	output.Text = withoutFinalNewlines(output.Text)
	return output
}

// withoutFinalNewlines also removes those that are final if an unknown part after them is empty.
func withoutFinalNewlines(text string) string {
	text = strings.TrimRight(text, "\n")
	end := len(text)
	for end > 0 && (text[end-1] == '\n' || effect.Wild(text[end-1:end])) {
		end--
	}
	if strings.Contains(text[end:], "\n") {
		return text[:end] + unknownLike(text[end:])
	}
	return text
}

func unescape(code string, where quoting) string {
	pairs := []string{`\\`, `\`, `\$`, "$", "\\`", "`", "\\\n", ""}
	if where == inQuotes {
		pairs = append(pairs, `\"`, `"`)
	}
	return strings.NewReplacer(pairs...).Replace(code)
}

func (x *expander) statements(list []*syntax.Stmt) func(*frame) flow {
	return func(inner *frame) flow { return inner.list(list, []*state{x.state}) }
}

func (x *expander) capture(body func(*frame) flow, input stream) stream {
	inner := x.nested()
	if inner == nil {
		return unknownStream
	}
	inner.in, inner.out, inner.mayNotPrint, inner.previous = input, &sink{}, false, nil
	inner.in.shared, inner.tested = true, true // bash switches errexit off in there
	inner.inSubshell(body, x.state)
	return inner.out.stream
}

// substituteProcess follows <(…) or >(…) and returns the name of its pipe.
func (x *expander) substituteProcess(substitution *syntax.ProcSubst) string {
	output := x.capture(x.statements(substitution.Stmts), unknownStream)
	if substitution.Op == syntax.CmdOut {
		x.print(unknownStream)
		output = unknownStream
	}
	// No real descriptor has so high a number, so a command cannot name the pipe by itself.
	const firstPipe = 1 << 30
	name := "/dev/fd/" + strconv.Itoa(firstPipe+len(x.pipes))
	x.pipes[name] = output
	return name
}
