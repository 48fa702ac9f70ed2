package shell

import (
	"io/fs"
	"path"
	"slices"

	"github.com/wicket/wicket/internal/disk"
	"github.com/wicket/wicket/internal/effect"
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
	// versions holds what the file may now contain. A version's file names the disk's text of that path.
	versions []stream
	// hint is set if the text that was written may be a list of names.
	hint     *effect.Hint
	link     string
	isFolder bool
	// isRaced is set once a job wrote the file, since that write may come after any other.
	isRaced bool
}

func (o *overlay) entry(name string) *change {
	if o.changed++; o.entries == nil {
		o.entries = map[string]*change{}
	}
	if o.entries[name] == nil {
		o.entries[name] = &change{versions: []stream{{file: name}}}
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
		if _, exists := o.Files.Type(name); path.Dir(name) == dir && !exists {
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
			if o.deleted[known] {
				return true
			}
			if o.entries[known] != nil {
				if _, existed := o.Files.Type(known); !existed {
					return true
				}
			}
		}
	}
	return false
}

// versions returns what a file may contain by now.
func (o *overlay) versions(name string) []stream {
	if o.consulted++; o.openJobs > 0 {
		o.watched = append(o.watched, name)
	}
	if changed := o.entries[name]; changed != nil {
		return changed.versions
	}
	versions := []stream{{file: name}}
	for _, folder := range o.copies {
		if rest, ok := disk.Beneath(folder.to, name); ok && len(versions) < maxVersions {
			original := disk.Child(folder.from, rest)
			if changed := o.entries[original]; changed != nil {
				versions = appendMissing(versions, changed.versions)
			} else {
				versions = appendMissing(versions, []stream{{file: original}})
			}
		}
	}
	return versions
}

func (o *overlay) hint(name string) *effect.Hint {
	if changed := o.entries[name]; changed != nil {
		return changed.hint
	}
	return nil
}

// noteWrite remembers what the command put into a file, in case it runs that file later.
func (f *frame) noteWrite(place *effect.Path, content stream, appends bool) {
	name := place.Real
	if name == "" {
		name = place.Name // a name such as that of a mktemp file may come up again
	}
	written := []stream{{Word: effect.Word{Text: content.Text}}}
	if content.file != "" {
		written = f.changes.versions(content.file)
	}
	changed := f.changes.entry(name)
	changed.isRaced = changed.isRaced || f.changes.openJobs > 0
	keepsOld := f.mayNotRun || changed.isRaced && !appends
	if !appends && !keepsOld {
		changed.hint = nil
	}
	changed.hint = joinHints(changed.hint, linesHint(content))
	if appends && len(written) == 1 && written[0].file == "" {
		joined := slices.Clone(changed.versions)
		for i := range joined {
			joined[i].Text += written[0].Text
			f.spend(len(joined[i].Text) / bytesPerStep)
		}
		written = joined
	} else if appends {
		written = slices.Concat(changed.versions, written)
	}
	if keepsOld {
		written = appendMissing(changed.versions, written)
	}
	if len(written) > maxVersions {
		written = []stream{changed.versions[0], unknownStream}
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

// texts returns the possible contents of a file. One that is missing or too large has none.
func (f *frame) texts(name string) []text {
	var texts []text
	for _, version := range f.changes.versions(name) {
		var onDisk string
		if version.file != "" && effect.Known(version.file) {
			if content, ok := disk.Text(f.Files, version.file, MaxCommandBytes); ok {
				onDisk = plainText(content)
			}
		}
		if onDisk+version.Text != "" {
			texts = append(texts, text{content: onDisk + version.Text, stored: version.Text == ""})
		}
	}
	return texts
}
