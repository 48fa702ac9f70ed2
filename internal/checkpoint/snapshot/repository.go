package snapshot

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/git"
	"github.com/wicket/wicket/internal/policy/decide"
)

// repositoryState is what a snapshot keeps of .git.
type repositoryState struct {
	// Refs is nil if they could not be read, as when .git is gone.
	Refs *git.Refs `json:"refs,omitempty"`
	// Staged lists the content that is in the index alone: neither in the file nor in the last commit.
	Staged []stagedFile `json:"staged,omitempty"`
}

type stagedFile struct {
	// Path is not a string, which JSON would force into UTF-8.
	Path    []byte      `json:"path"`
	ID      string      `json:"id"`
	Mode    fs.FileMode `json:"mode"`
	Content extent      `json:"content"`
	Sum     []byte      `json:"sum"`
}

// repositoryReader compares a scanned tree with the index and the last commit.
type repositoryReader struct {
	*scan
	// database is nil without a repository.
	database *git.Database
	state    repositoryState
	unsaved  []decide.Unsaved
}

func (r *repositoryReader) note(name string, kind decide.UnsavedKind, why string) {
	r.unsaved = append(r.unsaved, decide.Unsaved{Path: disk.Join(r.Root, "./"+name), Kind: kind, Why: why})
}

// readRepository returns the state of .git, and the work that the snapshot lacks. With no generation it reads no staged content.
func (s *scan) readRepository(tree *entry, before repositoryState, into *generation) (repositoryState, []decide.Unsaved) {
	r := repositoryReader{scan: s}
	err := errors.New("the git folder is not this work tree's own")
	if s.repository.Root != "" {
		r.database, err = s.repository.Open(maxFileBytes)
	}
	if err == nil {
		defer r.database.Close()
		var refs git.Refs
		if refs, err = r.database.Refs(); err == nil {
			r.state.Refs = &refs
		}
	}
	if err != nil {
		r.note("", decide.UnsavedRefs, err.Error())
	}
	if objects, ok := disk.Beneath(s.Root, disk.Child(s.repository.Common, "objects")); ok && (err != nil || len(r.state.Refs.Branches) > 0) {
		r.note(objects, decide.UnsavedFile, "it is the repository's history")
	}
	index, err := s.index()
	if err != nil {
		r.note("", decide.UnsavedEdit, err.Error())
	}
	r.noteOmissions(tree, index)
	if into != nil && r.database != nil {
		r.saveStaged(tree, index, before.Staged, into)
	}
	return r.state, r.unsaved
}

func (r *repositoryReader) isCommitted(tracked git.Tracked) bool {
	return r.state.Refs != nil && r.database.Committed(r.state.Refs.Head, tracked.Name()) == tracked.ID()
}

// noteOmissions passes over a file that the last commit has as it is.
func (r *repositoryReader) noteOmissions(tree *entry, index git.Index) {
	tree.each("", func(folder string, e *entry) {
		if !e.omitted.isWork() {
			return
		}
		switch tracked, isTracked := index.Find(folder + e.name); {
		case e.omitted == nested:
			r.note(folder+e.name, decide.UnsavedRepository, e.omitted.String())
		case !isTracked:
			r.note(folder+e.name, decide.UnsavedFile, e.omitted.String())
		case !tracked.Matches(e.size, e.modified) || !r.isCommitted(tracked):
			r.note(folder+e.name, decide.UnsavedEdit, e.omitted.String())
		}
	})
}

func (r *repositoryReader) saveStaged(tree *entry, index git.Index, before []stagedFile, into *generation) {
	var total int
	folderName, folder := "", tree
	for i, tracked := range index {
		name := tracked.Name()
		cut := strings.LastIndexByte(name, '/') + 1
		if name[:cut] != folderName {
			folderName, folder = name[:cut], tree
			if cut > 0 {
				folder = tree.find(name[:cut-1])
			}
		}
		file := folder.child(name[cut:])
		// The sides of a conflict share a name, and come from commits.
		isConflict := i > 0 && index[i-1].Name() == name || i+1 < len(index) && index[i+1].Name() == name
		if file != nil && tracked.Matches(file.size, file.modified) || isConflict || tracked.Mode().IsDir() {
			continue
		}
		if r.ctx.Err() != nil || total > maxTreeBytes-maxStagedTreeBytes {
			r.note("", decide.UnsavedEdit, "there was no time or room to copy all that is staged")
			return
		}
		if r.isCommitted(tracked) {
			continue
		}
		staged := stagedFile{Path: []byte(name), ID: tracked.ID(), Mode: tracked.Mode()}
		var content []byte
		at, found := slices.BinarySearchFunc(before, name, func(f stagedFile, name string) int { return strings.Compare(string(f.Path), name) })
		if found && before[at].ID == staged.ID {
			staged.Content, staged.Sum = before[at].Content, before[at].Sum
		} else {
			var err error
			if content, err = r.database.Object(staged.ID); err != nil {
				// What the repository lacks was not staged here: it comes from an alternate, or was never fetched.
				if !errors.Is(err, fs.ErrNotExist) {
					r.note(name, decide.UnsavedEdit, "its staged version cannot be copied: "+err.Error())
				}
				continue
			}
			sum := sha256.Sum256(content)
			staged.Sum = sum[:]
		}
		// An empty entry is what git add -N leaves.
		if file != nil && string(file.sum[:]) == string(staged.Sum) || len(content) == 0 && staged.Content.Size == 0 {
			continue
		}
		if content != nil {
			staged.Content = into.add(content)
		}
		r.state.Staged, total = append(r.state.Staged, staged), total+int(staged.Content.Size)
	}
}

// repositoryState reads the state once. Its text tells whether another is the same.
func (s *Snapshot) repositoryState() (state repositoryState, err error) {
	if s.state != nil {
		return *s.state, nil
	}
	if s.stateText, err = s.generation.read(s.record.Repository); err != nil || json.Unmarshal(s.stateText, &state) != nil {
		return repositoryState{}, errDamaged
	}
	s.state = &state
	return state, nil
}
