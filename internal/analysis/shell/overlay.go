package shell

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// maxVersions bounds the texts remembered for one file.
const maxVersions = 8

// overlay is the disk with the changes that the command has made so far. Its keys are resolved paths.
type overlay struct {
	disk.Files
	entries map[string]*change
	// removed holds the folders and links that were deleted, and deleted every path.
	removed []string
	deleted map[string]bool
	// copies holds the folders that were copied or moved.
	copies []folderCopy
	// changed counts the changes, and consulted how often a script or a glob depended on them.
	changed, consulted int

	// jobs holds those that may still be running, and openJobs counts those being followed.
	jobs     []job
	openJobs int
	// watched holds the files whose text a job has depended on.
	watched []string
}

type folderCopy struct{ from, to string }

type change struct {
	// versions holds what the file may now contain.
	versions []version
	// names holds the text that was written, taken for a list of names.
	names    growingHint
	link     string
	isFolder bool
	// isRaced is set once a job wrote the file, since that write may come after any other.
	isRaced bool
}

// version is one content of a file: what the disk holds under a name, if there is one, and then written text.
type version struct {
	file, start string
	// rest holds what was appended to a long start, so that an append copies nothing.
	rest *appended
}

type appended struct {
	before *appended
	text   string
}

func (v version) plus(text string) version {
	const shortBytes = 256
	if v.rest == nil && len(v.start) < shortBytes {
		v.start += text
	} else if text != "" {
		v.rest = &appended{before: v.rest, text: text}
	}
	return v
}

func (v version) text() string {
	var pieces []string
	for piece := v.rest; piece != nil; piece = piece.before {
		pieces = append(pieces, piece.text)
	}
	slices.Reverse(pieces)
	return v.start + strings.Join(pieces, "")
}

// fewer returns the first version, each file from the disk, and unknown text for the rest.
func fewer(versions []version) []version {
	kept := []version{versions[0]}
	for _, v := range versions {
		if v.file != "" && v.file != versions[0].file {
			kept = appendMissing(kept, []version{{file: v.file}})
		}
	}
	return append(kept, version{start: effect.Hole})
}

func (o *overlay) entry(name string) *change {
	o.changed++
	if o.entries[name] == nil {
		o.entries[name] = &change{versions: []version{{file: name}}}
	}
	return o.entries[name]
}

// Type implements [disk.Files].
func (o *overlay) Type(name string) (fs.FileMode, bool) {
	mode, exists := o.Files.Type(name)
	switch changed := o.entries[name]; {
	case changed == nil:
		return mode, exists
	case changed.link != "":
		return fs.ModeSymlink, true
	case changed.isFolder && !exists:
		return fs.ModeDir, true
	}
	return mode, true
}

// Link implements [disk.Files].
func (o *overlay) Link(name string) (string, bool) {
	if changed := o.entries[name]; changed != nil && changed.link != "" {
		return changed.link, true
	}
	return o.Files.Link(name)
}

// names lists a folder, with what the command has put there.
func (o *overlay) names(dir string) []string {
	o.consulted++
	var names []string
	for _, entry := range o.List(dir) {
		names = append(names, entry.Name())
	}
	for name := range o.entries {
		if path.Dir(name) == dir && !disk.Exists(o.Files, name) {
			names = append(names, path.Base(name))
		}
	}
	return names
}

// isFolder reports whether a folder is still certain to exist.
func (o *overlay) isFolder(name string, wasFolder bool) bool {
	return wasFolder && !slices.ContainsFunc(o.removed, func(removed string) bool { return disk.Contains(removed, name) })
}

// isUnsure reports whether the command may have made or removed a file, or a folder or link on the way to it.
func (o *overlay) isUnsure(name string) bool {
	if len(o.entries)+len(o.deleted) == 0 {
		return false
	}
	for _, known := range disk.ResolveEntry(o, "/", name).Names() {
		for ; len(known) > 1; known = path.Dir(known) {
			if o.deleted[known] || o.entries[known] != nil && !disk.Exists(o.Files, known) {
				return true
			}
		}
	}
	return false
}

// versions returns what a file may contain by now.
func (o *overlay) versions(name string) []version {
	o.consulted++
	if o.openJobs > 0 {
		o.watched = append(o.watched, name)
	}
	if changed := o.entries[name]; changed != nil {
		return changed.versions
	}
	versions := []version{{file: name}}
	for _, folder := range o.copies {
		if rest, ok := disk.Beneath(folder.to, name); ok {
			original := disk.Child(folder.from, rest)
			if changed := o.entries[original]; changed != nil {
				versions = appendMissing(versions, changed.versions)
			} else {
				versions = appendMissing(versions, []version{{file: original}})
			}
		}
	}
	return versions
}

func (o *overlay) hint(name string) *effect.Hint {
	if changed := o.entries[name]; changed != nil {
		return changed.names.hint
	}
	return nil
}

// noteWrite remembers what the command put into a file, in case it runs that file later.
func (f *frame) noteWrite(place *effect.Path, content stream, appends bool) {
	place.Replaced = !appends
	name := cmp.Or(place.Real, place.Name) // a name such as that of a mktemp file may come up again
	written := []version{{start: content.Text}}
	if content.file != "" {
		written = f.changes.versions(content.file)
	}
	changed := f.changes.entry(name)
	changed.isRaced = changed.isRaced || f.changes.openJobs > 0
	keepsOld := f.mayNotRun || changed.isRaced && !appends
	if !appends && !keepsOld {
		changed.names = growingHint{}
	}
	changed.names.add(linesHint(content))
	f.spend(len(content.Text)/bytesPerStep + len(written)*len(changed.versions)/bytesPerStep)
	if appends && len(written) == 1 && written[0].file == "" {
		joined, more := slices.Clone(changed.versions), written[0].text()
		f.spend(len(more)/bytesPerStep + len(joined)*len(joined)/(4*bytesPerStep))
		for i := range joined {
			joined[i] = joined[i].plus(more)
		}
		written = joined
	} else if appends {
		written = slices.Concat(changed.versions, written)
	}
	if keepsOld {
		written = appendMissing(changed.versions, written)
	}
	if len(written) > maxVersions {
		written = fewer(slices.Concat(changed.versions[:1], written))
	}
	if !slices.Equal(changed.versions, written) {
		changed.versions = written
		f.revisitJobs(func(j job) bool { return slices.Contains(j.files, name) })
	}
}

// text is one possible content of a file.
type text struct {
	content string
	// stored is set when all of it was on disk before the call.
	stored bool
}

// texts returns the possible contents of a file. One that is missing has none.
func (f *frame) texts(name string) []text {
	var texts []text
	for _, version := range f.changes.versions(name) {
		var onDisk string
		if version.file != "" && effect.Known(version.file) {
			onDisk = f.storedText(version.file)
		}
		if written := version.text(); f.spend(len(written)/(4*bytesPerStep)) && len(onDisk)+len(written) > 0 {
			texts = append(texts, text{content: onDisk + written, stored: written == ""})
		}
	}
	return texts
}

func (f *frame) exists(name string) bool { return disk.Exists(&f.changes, name) }

func (f *frame) isFolder(name string) bool {
	mode, _ := f.changes.Type(name)
	return mode.IsDir()
}
