package expect

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/policy/decide"
)

const sample = `# a comment

deny git -C . push # kept for the shell
  Allow	--mode=plan --agent helper   ls
ask --tool Read my notes.txt # dropped
deny --tool mcp__a__b --input '{"n": "# 7"}'
allow --tool WebSearch
deny <<END
# not a comment
  git push
END
ask "$EDITOR" "x"
`

func summary(cases []Case) string {
	var text strings.Builder
	for _, c := range cases {
		subject, _ := c.Call.Input.Scalar(decide.SubjectField(c.Call.Tool))
		n, _ := c.Call.Input.Scalar("n")
		fmt.Fprintf(&text, "%d %s %s [%s|%s] %q\n", c.Position.Line, c.Want, c.Call.Tool, c.Call.Mode, c.Agent, subject+n)
	}
	return text.String()
}

func TestParse(t *testing.T) {
	const want = `3 deny Bash [|] "git -C . push # kept for the shell"
4 allow Bash [plan|helper] "ls"
5 ask Read [|] "my notes.txt"
6 deny mcp__a__b [|] "# 7"
7 allow WebSearch [|] ""
8 deny Bash [|] "# not a comment\n  git push"
12 ask Bash [|] "\"$EDITOR\" \"x\""
`
	for name, text := range map[string]string{
		"plain": sample, "BOM and CRLF": "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"), "no final line break": strings.TrimSpace(sample),
	} {
		if cases, err := Parse("f", []byte(text)); err != nil || summary(cases) != want {
			t.Errorf("%s: %v\n%s", name, err, summary(cases))
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"# only\n":                       "f: the file has no case",
		"\xff\xfed\x00":                  "f:1: the file is saved as UTF-16",
		"deny ls\nblock ls":              "f:2: a case starts with allow, ask or deny",
		"deny":                           "lacks the command",
		"deny --tool Read # x":           "lacks the file_path",
		"deny --mode":                    "--mode lacks its value",
		"deny --mode yolo ls":            "unknown mode",
		"deny --tol Read x":              "unknown option",
		"ask --tool bash --input {}":     "the tool is called Bash",
		"deny --tool WebSearch go":       "takes no command",
		"deny --input {} --mode plan":    "--input takes the rest of the line",
		"ask 'npm publish'":              "leave out the quotes",
		"ask Bash(npm publish *)":        "Bash is a tool",
		"ask npm\u00A0publish":           "no-break space",
		"ask Read .env":                  "Read is a tool",
		"ask npm \\\npublish":            "a backslash does not continue",
		"\ndeny <<END\ngit push\nEDN":    `f:2: no line "END"`,
		"deny cat caf\xe9":               "not UTF-8",
		strings.Repeat("#", 4<<20) + "x": "over the limit",
	} {
		if cases, err := Parse("f", []byte(text)); cases != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{sample, "deny <<", "ask '", "deny --input=", "allow --tool=Read  #"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "\r") || strings.HasPrefix(text, "\uFEFF") {
			t.Skip("the text is compared below with its CRLF and BOM forms")
		}
		cases, err := Parse("f", []byte(text))
		if (err == nil) != (len(cases) > 0) {
			t.Fatalf("%d cases with the error %v", len(cases), err)
		}
		lines := strings.Split(text, "\n")
		for _, c := range cases {
			if strings.TrimSpace(lines[c.Position.Line-1]) != c.Text || c.Call.Tool == "" {
				t.Errorf("the case %+v is not its line", c)
			}
		}
		resaved, resavedErr := Parse("f", []byte("\uFEFF"+strings.Join(lines, "\r\n")))
		if summary(resaved) != summary(cases) || fmt.Sprint(resavedErr) != fmt.Sprint(err) {
			t.Errorf("with a BOM and CRLF: %v\n%s", resavedErr, summary(resaved))
		}
	})
}
