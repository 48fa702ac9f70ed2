package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/wicket/wicket"
)

const typicalCommand = "(go build ./... && go test ./... 2>&1 | tail -20)"

// project is a trusted folder with settings, beside an empty home.
type project struct{ dir, home, managed string }

// newProject writes settings with the given number of rules, mixed as in real files.
// The two that allow typicalCommand come last, so that every other rule is tried first.
func newProject(b *testing.B, rules int) project {
	b.Helper()
	root, err := filepath.EvalSymlinks(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	p := project{dir: filepath.Join(root, "project"), home: filepath.Join(root, "home"), managed: filepath.Join(root, "managed")}
	lists := map[string][]string{"deny": {"Bash(git push *)", "Read(./.env)"}}
	shapes := [][2]string{
		{"allow", "Bash(tool%d *)"}, {"allow", "Bash(npm run task%d:*)"}, {"allow", "Bash(git alias%d *)"}, {"allow", "Bash(./scripts/job%d.sh)"},
		{"allow", "WebFetch(domain:docs%d.example.com)"}, {"allow", "mcp__server__tool%d"}, {"allow", "Edit(src/part%d/**)"},
		{"ask", "Bash(deploy%d --force *)"}, {"deny", "Bash(admin%d delete *)"}, {"deny", "Read(**/*.secret%d)"},
	}
	for i := range rules - 4 {
		shape := shapes[i%len(shapes)]
		lists[shape[0]] = append(lists[shape[0]], fmt.Sprintf(shape[1], i))
	}
	lists["allow"] = append(lists["allow"], "Bash(go build *)", "Bash(go test *)")
	writeJSON(b, filepath.Join(p.dir, ".claude", "settings.json"), map[string]map[string][]string{"permissions": lists})
	writeJSON(b, filepath.Join(p.home, ".claude.json"), map[string]map[string]map[string]bool{"projects": {p.dir: {"hasTrustDialogAccepted": true}}})
	return p
}

func writeJSON[T any](b *testing.B, name string, value T) {
	b.Helper()
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		b.Fatal(err)
	}
	writeFile(b, name, data)
}

func writeFile(b *testing.B, name string, data []byte) {
	b.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(name, data, 0o600); err != nil {
		b.Fatal(err)
	}
}

func (p project) load(b *testing.B) *wicket.Policy {
	b.Helper()
	policy, err := wicket.Load(wicket.Options{ProjectDir: p.dir, HomeDir: p.home, ManagedDir: p.managed})
	if err != nil {
		b.Fatal(err)
	}
	return policy
}

func commandInput(b *testing.B, command string) json.RawMessage {
	b.Helper()
	var input bytes.Buffer
	encoder := json.NewEncoder(&input)
	encoder.SetEscapeHTML(false) // no client or model writes & as \u0026
	if err := encoder.Encode(map[string]string{"command": command}); err != nil {
		b.Fatal(err)
	}
	return bytes.TrimSpace(input.Bytes())
}
