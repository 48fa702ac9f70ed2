package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/checkpoint/snapshot"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

// snapshotJSON is a line of undo --list --json. Programs rely on its fields.
type snapshotJSON struct {
	ID        string       `json:"id"`
	Time      time.Time    `json:"time"`
	Command   string       `json:"command"`
	Sandboxed bool         `json:"sandboxed,omitempty"`
	Changes   []changeJSON `json:"changes"`
	Refs      []moveJSON   `json:"refs"`
}

type changeJSON struct {
	Path    string        `json:"path"`
	Kind    snapshot.Kind `json:"kind"`
	NotHeld string        `json:"notHeld,omitempty"`
}

type moveJSON struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Commit string `json:"commit"`
}

func changedPath(c snapshot.Change) string {
	if c.IsFolder {
		return c.Path + "/"
	}
	return c.Path
}

func moveKind(m snapshot.Move) string {
	if m.IsDeleted {
		return "deleted"
	}
	return "moved"
}

func commandLabel(command string) string {
	return decide.Shorten(strings.Join(strings.Fields(command), " "))
}

func (o *undoOptions) list(output io.Writer, history *snapshot.History, paths snapshot.Paths) error {
	p, after, shown := newPrinter(output, settings.Places{}), history.Present, 0
	for _, s := range history.Snapshots {
		changes, err := snapshot.Compare(s, after, paths)
		var moves []snapshot.Move
		if err == nil && len(paths) == 0 {
			moves, err = snapshot.Moves(s, after)
		}
		after = s
		if err != nil {
			report(fmt.Errorf("what changed after %s is not known: %w", s.ID, err))
		} else if len(paths) > 0 && len(changes) == 0 {
			continue
		}
		if o.asJSON {
			err = writeJSON(output, newSnapshotJSON(s, changes, moves))
		} else {
			err = p.listedSnapshot(s, changes, moves).flush()
		}
		shown++
		if err != nil || shown == o.limit {
			return err
		}
	}
	return nil
}

func newSnapshotJSON(s *snapshot.Snapshot, changes []snapshot.Change, moves []snapshot.Move) snapshotJSON {
	line := snapshotJSON{ID: s.ID, Time: s.Time, Command: s.Command, Sandboxed: s.Sandboxed, Changes: []changeJSON{}, Refs: []moveJSON{}}
	for _, c := range changes {
		line.Changes = append(line.Changes, changeJSON{Path: strings.ToValidUTF8(changedPath(c), "\uFFFD"), Kind: c.Kind, NotHeld: c.NotHeld})
	}
	for _, m := range moves {
		line.Refs = append(line.Refs, moveJSON{Name: m.What, Kind: moveKind(m), Commit: m.Commit})
	}
	return line
}

func (p *printer) snapshotHeading(s *snapshot.Snapshot) *printer {
	p.add(yellow, s.ID).add(faint, "  "+s.Time.Local().Format(time.DateTime)+"  ").add(bold, commandLabel(s.Command))
	if s.Sandboxed {
		p.add(faint, "  (in a sandbox)")
	}
	return p.newline()
}

func (p *printer) listedSnapshot(s *snapshot.Snapshot, changes []snapshot.Change, moves []snapshot.Move) *printer {
	const shownPaths = 5
	p.snapshotHeading(s).changedPaths(changes, shownPaths, func(kind snapshot.Kind) string { return string(kind) })
	for _, m := range moves {
		p.add(plain, fmt.Sprintf("  %-10s%s", moveKind(m), m.What)).newline()
	}
	if len(changes)+len(moves) == 0 {
		p.add(faint, "  nothing changed").newline()
	}
	return p
}

// changedPaths shows at most limit paths of each kind, and all that cannot be undone. A folder that is added or deleted stands for what is in it.
func (p *printer) changedPaths(changes []snapshot.Change, limit int, label func(snapshot.Kind) string) {
	type key struct {
		kind snapshot.Kind
		path string
	}
	files := map[key]int{}
	for _, c := range changes {
		if c.IsFolder && c.Kind != snapshot.ModeChanged && c.NotHeld == "" {
			files[key{c.Kind, c.Path}] = 0
		}
	}
	outermost := func(c snapshot.Change) (key, bool) {
		for i := range len(c.Path) {
			if _, ok := files[key{c.Kind, c.Path[:i]}]; c.Path[i] == '/' && ok {
				return key{c.Kind, c.Path[:i]}, true
			}
		}
		return key{}, false
	}
	for _, c := range changes {
		if folder, ok := outermost(c); ok && !c.IsFolder && c.NotHeld == "" {
			files[folder]++
		}
	}
	const fewFiles = 10
	for _, kind := range [...]snapshot.Kind{snapshot.Deleted, snapshot.Changed, snapshot.ModeChanged, snapshot.Added} {
		count := 0
		for _, c := range changes {
			folder, isInside := outermost(c)
			own := files[key{c.Kind, c.Path}]
			isSummed := isInside && files[folder] > fewFiles
			isSpelledOut := c.IsFolder && 0 < own && own <= fewFiles
			if c.Kind != kind || c.NotHeld != "" || isSummed || isSpelledOut || c.IsFolder && isInside {
				continue
			}
			count++
			if count > limit {
				continue
			}
			p.add(plain, fmt.Sprintf("  %-10s%s", label(kind), changedPath(c)))
			if own > 0 {
				p.add(faint, "  "+counted(own, "file"))
			}
			p.newline()
		}
		if count > limit {
			p.add(plain, fmt.Sprintf("  %-10s", label(kind))).add(faint, "and "+counted(count-limit, "more path")).newline()
		}
	}
	for _, c := range changes {
		if c.NotHeld != "" {
			p.add(red, "  not held  ").add(plain, changedPath(c)).add(faint, "  "+c.NotHeld).newline()
		}
	}
}

func undoVerb(kind snapshot.Kind) string {
	return map[snapshot.Kind]string{snapshot.Added: "restore", snapshot.Deleted: "remove", snapshot.Changed: "revert", snapshot.ModeChanged: "chmod"}[kind]
}

func (p *printer) undoPlan(history *snapshot.History, undo snapshot.Undo) {
	const shownPaths = 100
	p.add(plain, "Back to before ").snapshotHeading(undo.Target).changedPaths(undo.Changes, shownPaths, undoVerb)
	if len(undo.Moves) > 0 {
		p.add(plain, "Wicket does not change .git. To restore these, run each command:").newline()
	}
	for _, m := range undo.Moves {
		p.add(plain, "  "+m.What+" was "+moveKind(m))
		if !history.HasCommit(m.Commit) {
			p.add(red, "; git no longer has its commit "+m.Commit).newline()
			continue
		}
		var commands []string
		for _, words := range m.Restore {
			commands = append(commands, shellWords(words))
		}
		p.newline().add(bold, "    "+strings.Join(commands, " && ")).newline()
	}
	if len(undo.Staged) > 0 {
		names := slices.Clone(undo.Staged[:min(len(undo.Staged), 5)])
		if more := len(undo.Staged) - len(names); more > 0 {
			names = append(names, counted(more, "more file"))
		}
		p.add(plain, "Another version was staged of "+strings.Join(names, ", ")+". To get it in place of the file:").newline()
		p.add(bold, "    wicket undo "+undo.Target.ID+" --staged").newline()
	}
	if !history.HasRepository() {
		p.add(yellow, ".git is gone. A snapshot holds the files, and not the history.").newline()
	}
}

func shellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i], _ = syntax.Quote(strings.ReplaceAll(word, "\x00", ""), syntax.LangBash) // fails only for a NUL
	}
	return strings.Join(quoted, " ")
}
