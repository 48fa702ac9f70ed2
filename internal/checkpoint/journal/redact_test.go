package journal

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/base/object"
)

func stored(t *testing.T, record Record) Record {
	t.Helper()
	record.ID = "id"
	text, writeErr := storedLine(record)
	must(t, writeErr)
	if len(text) > maxLineBytes {
		t.Fatalf("the line has %d bytes", len(text))
	}
	record, err := Decode(text)
	must(t, err)
	return record
}

func commandInput(command string) []byte {
	return object.Of("command", command).JSON()
}

func TestStoredInput(t *testing.T) {
	long := strings.Repeat("x", 2000)
	for _, c := range []struct{ input, want string }{
		{input: `{"command":"git show 0123456789abcdef0123456789abcdef01234567","timeout":5,"x":[true,null,{}]}`},
		{input: `{"command":"echo ` + long + `"}`},
		{input: `{"pattern":"a","output_mode":"content","max_tokens":100,"password":""}`},
		{`{"file_path":"/a","content":"é\n"}`, `{"file_path":"/a","content":"[3 bytes left out]"}`},
		{`{"edits":[{"old_string":"a","new_string":"bb"}]}`, `{"edits":[{"old_string":"[1 bytes left out]","new_string":"[2 bytes left out]"}]}`},
		{`{"new_source":"abc","cell_id":"c"}`, `{"new_source":"[3 bytes left out]","cell_id":"c"}`},
		{`{"to":"a@a.test","htmlBody":["ab"],"note":"` + long + `"}`, `{"to":"a@a.test","htmlBody":["[2 bytes left out]"],"note":"[2000 bytes left out]"}`},
		{`{"note":"use fake-word","credentials":{"a":"fake-word","pin":1234}}`, `{"note":"use REDACTED","credentials":{"a":"REDACTED","pin":"REDACTED"}}`},
		{`{"pass\u0077ord":"fake"}`, `{"password":"REDACTED"}`},
		{`{"args":["--token","fake","go"]}`, `{"args":["--token","REDACTED","go"]}`},
		{`[{"name":"DB_PASSWORD","value":"fake"}]`, `[{"name":"DB_PASSWORD","value":"REDACTED"}]`},
		{`{"fields":[{"name":"Password","ref":"e5","value":"fake"},{"name":"User","value":"me"}]}`, `{"fields":[{"name":"Password","ref":"e5","value":"REDACTED"},{"name":"User","value":"me"}]}`},
		{`{"value":"fake","selector":"input[type=password]"}`, `{"value":"REDACTED","selector":"input[type=password]"}`},
		{`{"element":"CVC field","text":"123"}`, `{"element":"CVC field","text":"REDACTED"}`},
		{`{"card":{"number":4242424242424242,"cvc":123,"exp_year":2030}}`, `{"card":{"number":"REDACTED","cvc":"REDACTED","exp_year":2030}}`},
		{`{"command":"PASSWORD=test npm test"}`, `{"command":"PASSWORD=REDACTED npm test"}`},
		{`{"command":"PASSWORD=fake echo fake fakery"}`, `{"command":"PASSWORD=REDACTED echo REDACTED fakery"}`},
		{`{"password":"fake`, `"[17 bytes left out]"`},
	} {
		want := c.want
		if want == "" {
			want = c.input
		}
		if got := stored(t, Record{Input: []byte(c.input)}); string(got.Input) != want || got.InputChanged != (c.want != "") {
			t.Errorf("got %.200s (changed: %v), want %.200s", got.Input, got.InputChanged, want)
		}
	}
}

func TestHeredocs(t *testing.T) {
	for text, want := range map[string]string{
		"cat > a <<'EOF'\nbody\nEOF\nmake":             "cat > a <<'EOF'\n[5 bytes left out]\nEOF\nmake",
		"cat <<-stop | wc\n\tbody\n\tstop":             "cat <<-stop | wc\n[6 bytes left out]\n\tstop",
		"diff <<A 3<<B\na\nA\nbb\nB\nls":               "diff <<A 3<<B\n[2 bytes left out]\nA\n[3 bytes left out]\nB\nls",
		"cat <<'END OF IT'\nbody\nEND OF IT":           "cat <<'END OF IT'\n[5 bytes left out]\nEND OF IT",
		"ssh h \"cat <<EOF\nbody\nEOF\" && ls":         "ssh h \"cat <<EOF\n[5 bytes left out]\nEOF\" && ls",
		"cat <<EOF\nEOF)\nbody\nEOF":                   "cat <<EOF\n[10 bytes left out]\nEOF",
		"cat <<EOF\nnever closed":                      "cat <<EOF\n[12 bytes left out]",
		"`cat <<EOF\\nbody\\nmo…` matches":             "`cat <<EOF\\n[8 bytes left out]…` matches",
		"`cat <<EOF\\nbody\\nEOF` matches":             "`cat <<EOF\\n[6 bytes left out]\\nEOF` matches",
		"echo $((1 << n))\ncat <<< word\nword\nls << ": "echo $((1 << n))\ncat <<< word\nword\nls << ",
		"grep '<<<<<<< HEAD' a\nls":                    "grep '<<<<<<< HEAD' a\nls",
	} {
		if got, _ := withoutHeredocs(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestABodyIsLeftOutOfASubject(t *testing.T) {
	got := stored(t, Record{
		Input:   commandInput("printf %s \"$(cat <<'EOF'\nit's the file's content\nEOF\n)\" > a"),
		Effects: []Effect{{Subject: `printf %s 'it'\''s the file'\''s content'`}},
	})
	if want := "printf %s '[23 bytes left out]'"; got.Effects[0].Subject != want {
		t.Errorf("got %q", got.Effects[0].Subject)
	}
}

func TestASecretOfOneFieldIsMaskedInAll(t *testing.T) {
	const value = "fake-value"
	chain := []string{"echo " + value, "mysql -p$P"}
	record := Record{
		Input: commandInput("P=" + value + "; mysql -p$P"), Dir: "/" + value, Reason: "`echo fake-v…` matches", Fix: "drop x" + value + "x",
		Effects: []Effect{{Subject: "mysql -p" + value, Chain: chain, Reason: value}},
	}
	got := stored(t, record)
	if text := string(lineOf(got)); strings.Contains(text, "fake") || strings.Count(text, Mask) != 7 || !got.InputChanged {
		t.Errorf("got %s", text)
	}
	if record.Effects[0].Reason != value || chain[0] != "echo "+value {
		t.Error("the caller's effects were changed")
	}
}

func TestASecretAtTheLimitIsMasked(t *testing.T) {
	for _, tail := range []string{"ghp_" + strings.Repeat("FAKE", 9), "PASSWORD='FAKE FAKE FAKE'", "https://me:FAKEFAKEFAKE@a.test"} {
		for kept := range len(tail) {
			command := strings.Repeat(" ", maxCommandBytes-kept) + tail
			if got := stored(t, Record{Input: commandInput(command)}); strings.Contains(string(got.Input), "F") || !got.InputChanged {
				t.Errorf("cut after %d bytes: %s", kept, got.Input[len(got.Input)-60:])
			}
		}
	}
}

func TestAHugeRecordIsBounded(t *testing.T) {
	huge := strings.Repeat("\x01", 20<<10)
	effects := slices.Repeat([]Effect{{Kind: huge, Subject: huge, Chain: slices.Repeat([]string{huge}, 20), Decision: "allow"}}, 100)
	effects[99].Decision = "deny"
	input := `{"a":[` + strings.Repeat(`"x",`, 100_000) + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + `],"command":"make"}`
	got := stored(t, Record{Input: []byte(input), Tool: huge, Reason: huge, Decision: "deny", Effects: effects})

	var call struct{ Command string }
	must(t, json.Unmarshal(got.Input, &call))
	if call.Command != "make" || !got.InputChanged || got.Decision != "deny" {
		t.Errorf("the command is %q and the decision %q", call.Command, got.Decision)
	}
	if len(got.Effects) != maxEffects || got.MoreEffects != 100-maxEffects || got.Effects[0].Decision != "deny" {
		t.Errorf("kept %d effects and counted %d more", len(got.Effects), got.MoreEffects)
	}
}
