package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

func (p *invocation) name() string { return p.parent.Command.Program() }

func (p *invocation) usePath(f *frame, use program.Use) {
	dir, word := p.state.dir, use.Word
	if rest, fromTop := strings.CutPrefix(word.Text, ":/"); fromTop && p.call.Traits.Has(program.UsesRepository) && use.Role != program.Revision {
		dir, word.Text = cmp.Or(f.repository(dir), dir), "./"+rest
	}
	if word.Text == "-" && (use.Role == program.Reads || use.Role == program.ReadsOne || use.Role == program.Writes) || p.searchesInput(use) {
		return
	}
	switch use.Role {
	case program.Reads:
		f.touch(effect.Read, dir, word, use.Tree)
	case program.ReadsOne:
		f.touch(effect.Read, dir, word, nil)
	case program.Lists:
		// git lists what its index holds, and enters a folder only for the other files.
		if p.call.Traits.Has(program.UsesRepository) && (!p.call.Has("--others") || !f.resolve(dir, word, true).IsDir) {
			return
		}
		namesOnly(f.touch(effect.Read, dir, word, use.Tree))
	case program.LinkTarget: // read with its destination
		if !p.call.HasUse(program.Destination) {
			p.destination(f, effect.Word{Text: "./"})
		}
	case program.Writes:
		p.noteWritten(f, f.touch(effect.Write, dir, word, use.Tree))
	case program.Edits:
		f.touch(effect.Read, dir, word, use.Tree)
		if place := f.touch(effect.Write, dir, word, use.Tree); place != nil {
			f.noteWrite(place, stream{Word: effect.Word{Text: "\n" + effect.Hole}}, true)
		}
	case program.Deletes:
		if place := f.touch(effect.Delete, dir, word, use.Tree); place != nil {
			place.Moved = p.call.Traits.Has(program.KeepsRemoved)
		}
	case program.Moves:
		f.touch(effect.Read, dir, word, &effect.Tree{})
		if place := f.touch(effect.Delete, dir, word, &effect.Tree{}); place != nil {
			place.Moved = true
		}
	case program.Destination:
		p.destination(f, word)
	case program.Unpacks:
		f.touch(effect.Write, dir, word, nil)
	case program.Mentions:
		f.aside().touch(effect.Read, dir, word, use.Tree)
	case program.Touches:
		if use.Tree != nil && p.call.Rewriter() != nil {
			use.Tree = p.withoutExcluded(use)
		}
		f.aside().touch(effect.Write, dir, word, use.Tree)
	case program.Revision:
		p.revision(f.aside(), word)
	default:
		f.unknown(effect.Commands, "an argument's role is not understood")
	}
}

func namesOnly(place *effect.Path) {
	if place != nil {
		place.NamesOnly = true
	}
}

// searchesInput reports whether use is the folder that a tool like rg searches only when nothing is piped to it.
func (p *invocation) searchesInput(use program.Use) bool {
	spec := p.call.Program
	return p.in.piped && use.Role == program.Reads && spec.Traits.Has(program.Recursive) && use.Word.Text == spec.Default &&
		!slices.ContainsFunc(p.call.Operands, func(o program.Operand) bool { return o.Role.IsPath() })
}

// noteWritten remembers what an operand was given, where that may be a script.
func (p *invocation) noteWritten(f *frame, place *effect.Path) {
	switch {
	case place == nil:
	case p.name() == "mkdir" && place.Real != "":
		place.MakesFolder = true
		for dir := place.Real; dir != "/" && (dir == place.Real || p.call.Has("-p")); dir = path.Dir(dir) {
			if !f.exists(dir) && (p.call.Has("-p") || f.isFolder(path.Dir(dir))) && !f.mayNotRun {
				f.changes.entry(dir).isFolder = true
			}
		}
	case p.call.Traits.Has(program.KeepsContent):
		if place.Real != "" {
			f.changes.entry(place.Real) // a glob may find it now
		}
	case p.call.Nature == effect.ReadOnly: // like tee, it writes its input
		f.noteWrite(place, f.input(), p.call.Traits.Has(program.Appends))
	case p.call.HasUse(program.URL) || p.call.Traits.Has(program.DropsContent):
		f.noteWrite(place, unknownStream, false)
	case len(p.call.Path) == 0 && path.Ext(place.Name) != "":
		f.noteWrite(place, unknownStream, false)
		place.Replaced = false // it may as well add to the file
	}
}

// destination lists the writes of a copy, a move or a link.
func (p *invocation) destination(f *frame, target effect.Word) {
	dir := p.state.dir
	sources := p.call.UsesOf(program.Reads, program.Moves, program.LinkTarget)
	isFolder := len(sources) > 1 || strings.HasSuffix(target.Text, "/") || f.resolve(dir, target, true).IsDir
	isFolder = isFolder && !p.call.Traits.Has(program.OntoDestination) && target.Tree == nil
	if len(sources) == 0 {
		f.touch(effect.Write, dir, target, nil)
	}
	for _, source := range sources {
		if !isFolder {
			p.place(f, source, target)
			continue
		}
		name := path.Base(source.Word.Text)
		if source.Word.Tree != nil || name == ".." {
			name = effect.Hole
		}
		p.place(f, source, effect.Word{Text: target.Text + "/" + name})
		if strings.HasSuffix(source.Word.Text, "/") && source.Role == program.Reads {
			p.place(f, source, target) // rsync and BSD cp copy what is in the folder
		}
	}
}

// place lists the write that puts one source at target.
func (p *invocation) place(f *frame, source *program.Use, target effect.Word) {
	dir := p.state.dir
	written := f.touch(effect.Write, dir, target, nil)
	if written == nil {
		return
	}
	entry, link := f.resolve(dir, target, false), source.Word.Text
	if source.Role == program.LinkTarget && p.call.Traits.Has(program.Symbolic) {
		dir = path.Dir(entry.Name)
		if !path.IsAbs(dir) {
			dir = effect.Hole
		}
	}
	origin := f.resolve(dir, source.Word, true)
	switch {
	case source.Role == program.LinkTarget:
		namesOnly(f.touch(effect.Read, dir, source.Word, nil))
		if !p.call.Traits.Has(program.Symbolic) {
			link = origin.Name
		}
	case origin.IsDir && origin.Real != "" && source.Word.Tree == nil:
		written.CopyOf, written.Tree, link = origin.Real, &effect.Tree{}, ""
		if source.Tree != nil {
			written.Tree = source.Tree
		}
		if written.Real != "" && f.spend(len(f.changes.copies)/bytesPerStep) {
			f.changes.copies = appendMissing(f.changes.copies, []folderCopy{{from: origin.Real, to: written.Real}})
		}
	default:
		f.noteWrite(written, f.contentOf(dir, source.Word, origin), false)
		link = ""
	}
	if source.Role == program.Moves && len(origin.Hops) > 0 {
		link, _ = f.changes.Link(disk.ResolveEntry(&f.changes, dir, source.Word.Text).Real)
	}
	if link != "" && entry.Real == "" {
		f.unknown(effect.Details, "it makes a link in a place that is only known at run time")
	}
	if link == "" || entry.Real == "" {
		return
	}
	// What is there already stays if the command fails or is skipped, so a later use may mean either.
	old, _ := f.changes.Link(entry.Real)
	if f.exists(entry.Real) && old != link && (f.mayNotRun || !p.call.Has("-f") && source.Role == program.LinkTarget) {
		f.unknown(effect.Commands, "a link may or may not replace "+f.shown(entry.Real))
	}
	f.changes.entry(entry.Real).link = link
	f.changes.consulted++ // any later path may lead through it
}
