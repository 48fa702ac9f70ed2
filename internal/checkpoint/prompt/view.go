package prompt

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/policy/decide"
)

const (
	// maxFieldLines bounds a field such as a file's content. What a tool acts on is shown whole, and so is a grave call.
	maxFieldLines = 12
	maxEffects    = 12
)

// style is an SGR parameter.
type style string

const (
	bold    style = "1"
	faint   style = "2"
	warning style = "1;33"
	alarm   style = "1;97;41"
)

// view words a question. Every text of the call is escaped, and its lines stand behind a bar, so that none can pass for Wicket's own.
type view struct {
	checkpoint.Question
	colours bool
}

func (v view) styled(look style, text string) string {
	if !v.colours {
		return text
	}
	return "\x1b[" + string(look) + "m" + text + "\x1b[0m"
}

func (v view) describe() string {
	who := "The agent"
	if agents := v.Call.Agents; len(agents) > 0 {
		who = "The subagent " + decide.Shorten(agents[len(agents)-1].Name)
	}
	lines := slices.Concat([]string{"", v.styled(warning, who+" wants to use "+decide.Shorten(v.Call.Tool))}, v.input(), v.effects())
	lines = append(lines, v.styled(bold, "Why you are asked: ")+v.Decision.Reason)
	// Last, so that a long call cannot push it off the screen.
	if v.Decision.Critical {
		lines = append(lines, v.styled(alarm, "!!! THIS REMOVES A CRITICAL PATH !!!"))
	}
	for _, finding := range v.Decision.Sends() {
		sending := finding.Effect.Sending
		lines = append(lines, v.styled(alarm, "!!! THIS CANNOT BE TAKEN BACK !!!")+" It "+decide.Shorten(effect.Display(sending.What))+".")
		for _, detail := range sending.Details {
			lines = append(lines, fmt.Sprintf("  %-9s %s", decide.Shorten(detail.Label), v.styled(bold, decide.Shorten(effect.Display(detail.Text)))))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func (v view) input() (lines []string) {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(v.Call.Input.JSON(), &fields) // it was parsed before
	if v.Call.Dir != "" {
		lines = append(lines, v.styled(faint, "  in ")+effect.Printable(v.Call.Dir))
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var text string
		if json.Unmarshal(fields[name], &text) != nil {
			text = string(fields[name])
		}
		lines = append(lines, v.styled(faint, "  "+decide.Shorten(name)))
		parts := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		for i, part := range parts {
			if i == maxFieldLines && !v.IsGrave() && name != decide.SubjectField(v.Call.Tool) {
				lines = append(lines, v.styled(faint, fmt.Sprintf("    and %d more lines", len(parts)-i)))
				break
			}
			lines = append(lines, v.styled(faint, "    | ")+effect.Printable(part))
		}
	}
	return lines
}

// effects lists what is asked about first.
func (v view) effects() (lines []string) {
	findings := slices.DeleteFunc(v.Decision.Shown(), func(f *decide.Finding) bool { return f.Effect.Kind == effect.Tool || f.Effect.Kind == effect.Send })
	checkpoint.SortFindings(findings)
	for i, finding := range findings {
		switch i {
		case 0:
			lines = append(lines, v.styled(bold, "What it does:"))
		case maxEffects:
			return append(lines, fmt.Sprintf("  and %d more", len(findings)-i))
		}
		look := faint
		if finding.Verdict != decide.Allow {
			look = warning
		}
		lines = append(lines, fmt.Sprintf("  %s %-8s %s", v.styled(look, fmt.Sprintf("%-6s", finding.Verdict)), finding.Effect.Kind, decide.Shorten(finding.Effect.Subject())))
	}
	return lines
}

func (v view) choices() string {
	key := func(name string) string { return v.styled(bold, "["+name+"]") }
	if len(v.Rules) == 0 {
		return key("Enter") + " allow once  " + key("n") + " no: "
	}
	return "To stop asking, Wicket would allow " + strings.Join(v.Rules, ", ") + "\n" +
		key("Enter") + " allow once  " + key("r") + " for this run  " + key("a") + " always  " + key("n") + " no: "
}
