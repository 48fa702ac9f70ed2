package journal

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"
)

// version1 is what testdata/version1.jsonl means. Neither may change: people keep such files.
var version1 = []Record{{
	Time: time.Date(2026, 1, 31, 18, 4, 5, 123456789, time.UTC), ID: "7k2mq9xd", Client: "claude", Session: "s1", Agent: "builder",
	Project: "/src/shop", Dir: "/src/shop/web", Mode: "default", Tool: "Bash",
	Input: []byte(`{"command":"TOKEN=REDACTED npm run release"}`), InputChanged: true,
	Decision: "deny", Basis: "guard", Reason: "a \"reason\"\n\x1b →", Fix: "a fix", Answer: "deny", Gate: "held", Approval: "a1b2",
	Away: true, Observed: true, MoreEffects: 2,
	Effects: []Effect{{Kind: "run", Subject: "git push", Chain: []string{"npm run release", "package.json:7", "git push"}, Decision: "deny", Reason: "a rule"}},
}, {Time: time.Date(2026, 1, 31, 18, 4, 6, 0, time.UTC), ID: "00000000"}}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lineOf is for records that can be written.
func lineOf(record Record) []byte {
	line, err := record.Line()
	if err != nil {
		panic(err)
	}
	return line
}

func readAll(stateDir string) (records []Record, problems []error) {
	for record, err := range Read(stateDir) {
		if err != nil {
			problems = append(problems, err)
		} else {
			records = append(records, record)
		}
	}
	return records, problems
}

func logOf(t *testing.T, content string) (stateDir string) {
	t.Helper()
	stateDir = t.TempDir()
	must(t, os.WriteFile(Path(stateDir), []byte(content), 0o600))
	return stateDir
}

func TestVersion1(t *testing.T) {
	golden, err := os.ReadFile("testdata/version1.jsonl")
	must(t, err)
	if records, problems := readAll(logOf(t, string(golden))); !reflect.DeepEqual(records, version1) || problems != nil {
		t.Errorf("read %+v, %v", records, problems)
	}
	if written := string(lineOf(version1[0])) + string(lineOf(version1[1])); written != string(golden) {
		t.Errorf("wrote %s", written)
	}
}

func TestUnreadableLinesAreReportedAndSkipped(t *testing.T) {
	for text, want := range map[string]error{
		`{"v":2,"id":"a","decision":"allow"}`:      ErrLaterVersion,
		`{"v":2,"time":7,"decision":{"is":"ask"}}`: ErrLaterVersion,
		`{"time":7,"v":2}`:                         ErrLaterVersion,
		`{"v":1,"id":"a","reas`:                    ErrDamaged,
		`{"v":1,"id":"a","away":"yes"}`:            ErrDamaged,
		`{"id":"a"}`:                               ErrDamaged,
		"null":                                     ErrDamaged,
		"\x00\x00":                                 ErrDamaged,
		strings.Repeat("x", 3*maxReadBytes):        ErrDamaged,
	} {
		records, problems := readAll(logOf(t, "\n"+text+"\n"+`{"v":1,"id":"next","newField":1}`+"\n"))
		if len(records) != 1 || len(problems) != 1 || !errors.Is(problems[0], want) || !strings.Contains(problems[0].Error(), "jsonl:2:") {
			t.Errorf("%.40s: got %d records and %v", text, len(records), problems)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add(`{"command":"cat <<EOF\nx\nEOF","a":[1,{"token":"\ud83d\ude00\ud83d"}],"b":{}}`, "PASSWORD='a b' \x1b\xff…")
	f.Add(` [ -1.5e3 , "\/" , null ] `, "curl -u a:b https://a:b@c")
	f.Fuzz(func(t *testing.T, input, text string) {
		record := Record{ID: "id", Input: []byte(input), Reason: text, Effects: []Effect{{Subject: text, Chain: []string{text}}}}
		stored, err := storedLine(record)
		must(t, err)
		isHidden := func(char rune) bool { return !unicode.IsPrint(char) }
		read, err := Decode(stored)
		if err != nil || !utf8.Valid(stored) || len(stored) > maxLineBytes || strings.IndexFunc(string(stored), isHidden) != len(stored)-1 {
			t.Fatalf("%v: %q", err, stored)
		}
		if again, err := Decode(lineOf(read)); err != nil || !reflect.DeepEqual(again, read) {
			t.Fatalf("%q became %+v (%v)", stored, again, err)
		}
		var before, after any
		if json.Unmarshal(record.Input, &before) == nil && !read.InputChanged && utf8.ValidString(input) {
			if must(t, json.Unmarshal(read.Input, &after)); !reflect.DeepEqual(before, after) {
				t.Fatalf("%s became %s, unmarked", input, read.Input)
			}
		}
	})
}
