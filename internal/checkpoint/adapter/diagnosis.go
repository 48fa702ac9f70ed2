package adapter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/git"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Status is the result of a check.
type Status string

// The statuses.
const (
	// Fail keeps Wicket from being in force.
	Fail Status = "fail"
	// Warn could switch Wicket off, or gets in its way.
	Warn Status = "warn"
	// Note is a limit that the person may accept.
	Note Status = "note"
	OK   Status = "ok"
)

// Check is one thing that was looked at.
type Check struct {
	Status    Status
	Text, Fix string
	// Verbatim is for the person to copy.
	Verbatim string
}

// Failure is a reason why a hook is not in force. Why continues "the hook …".
type Failure struct{ Why, Fix string }

// Diagnosis is what wicket doctor has found out about a client. The adapter adds what only it can read.
type Diagnosis struct {
	Client *Adapter
	Policy *settings.Policy
	Checks []Check
	// Working lists the hooks that run for every tool call, and refused the probe.
	Working []settings.Hook
}

// Add records a check.
func (d *Diagnosis) Add(status Status, text, fix string) {
	d.Checks = append(d.Checks, Check{Status: status, Text: text, Fix: fix})
}

// InForce reports whether a hook works.
func (d *Diagnosis) InForce() bool { return len(d.Working) > 0 }

// FindHooks returns the client's hooks, and records it if there are none.
func (d *Diagnosis) FindHooks() []Installed {
	a := d.Client
	entries, problems := a.Installed(d.Policy)
	for _, problem := range problems {
		d.Add(Warn, problem.Error(), "correct the file")
	}
	if len(entries) == 0 {
		d.Add(Fail, cmp.Or(a.notInstalled, "no file of "+a.Title+" that can be read has Wicket's hook"), a.reinstall(settings.User))
	}
	return entries
}

// WhyOff returns the switch by which the client does not run a hook that it has loaded, or nil.
func (d *Diagnosis) WhyOff(entry Installed) *Failure {
	if d.Client.whyOff == nil {
		return nil
	}
	return d.Client.whyOff(d, entry)
}

// CheckRisks records what could switch the working hooks off, or get past them.
func (d *Diagnosis) CheckRisks() {
	if d.Client.checkRisks != nil {
		d.Client.checkRisks(d)
		return
	}
	for _, hook := range d.Working {
		if !hook.BlocksOnFailure {
			d.Add(Warn, "a call can go ahead when that hook fails", d.Client.reinstall(hook.Layer))
		}
	}
	for _, problem := range d.Policy.Broken {
		d.Add(Warn, problem.String()+"; Wicket lets no call pass unasked", "correct the file")
	}
	if unseen := d.Client.Hook.Unseen; unseen != "" {
		d.Add(Note, "these never reach the hook: "+unseen, "")
	}
}

// Probe returns the payload by which wicket doctor tries a hook on a command.
func (a *Adapter) Probe(dir, command string) string {
	return fmt.Sprintf(a.probe, object.Quote(ProbeSession), object.Quote(dir), object.Quote(command))
}

// IsRefusal reports whether a hook's output and exit status are a deny.
func (a *Adapter) IsRefusal(output []byte, status int) bool {
	if status != 0 && (status != 2 || !a.deniesByStatus) {
		return false
	}
	start, _, _ := strings.Cut(a.dialects[0].answer, "%[1]s")
	var compact bytes.Buffer
	return json.Compact(&compact, output) == nil && strings.HasPrefix(compact.String(), start+object.Quote(string(checkpoint.ReplyDeny)))
}

// readJSON fills value from a client's file, if that exists.
func (d *Diagnosis) readJSON(path string, value any) {
	file, err := settings.ReadFile(path)
	if err == nil {
		if err = json.Unmarshal(file.JSON(), value); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	if err != nil {
		d.Add(Warn, err.Error()+"; it may switch hooks off", "correct the file")
	}
}

func (d *Diagnosis) holdsProject(folder string) bool {
	return filepath.IsAbs(folder) && disk.Contains(disk.Real(disk.OS{}, disk.Slash(folder)), disk.Real(disk.OS{}, disk.Slash(d.Policy.Places.Project)))
}

// foldersFromRoot lists the folders from the repository's root down to dir, or only dir outside a repository.
func foldersFromRoot(dir string) []string {
	folders := []string{dir}
	root := git.Root(disk.OS{}, disk.Slash(dir))
	for root != "" && disk.Slash(dir) != root && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		folders = slices.Insert(folders, 0, dir)
	}
	return folders
}
