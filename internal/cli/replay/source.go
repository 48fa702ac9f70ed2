package replay

import (
	"cmp"
	"errors"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/client"
)

const (
	transcriptSuffix = ".jsonl"
	// rememberedCalls is how far back a repeated call is recognised, at least.
	rememberedCalls = 100_000
)

// Source says which records to read.
type Source struct {
	// Paths are transcripts, copies of the log, and folders of them.
	Paths []string
	// StateDir, if set, is the folder whose log is read.
	StateDir string
	// Project, if set, leaves out the calls of other projects, and Since those that are older.
	Project string
	Since   time.Time
	// Home is never taken for the project of a folder below it.
	Home string
}

// TranscriptsFolder returns the folder in which the client keeps the transcripts of all projects.
func TranscriptsFolder(config string) string { return filepath.Join(config, "projects") }

// ProjectFolders returns the folders that may hold a project's transcripts. Another project can share one.
func ProjectFolders(config, project string) []string {
	entries, _ := os.ReadDir(TranscriptsFolder(config)) // the caller says that there are none
	var folders []string
	for _, entry := range entries {
		if isSlugOf(entry.Name(), project) {
			folders = append(folders, filepath.Join(TranscriptsFolder(config), entry.Name()))
		}
	}
	return folders
}

// isSlugOf reports whether the client would keep a project's transcripts in a folder of this name.
func isSlugOf(name, project string) bool {
	slug, isWhole := client.Slug(project)
	return name == slug || !isWhole && strings.HasPrefix(name, slug)
}

// reader turns a source into calls.
type reader struct {
	Source
	Skipped
	yield   func(Call) bool
	stopped bool
	lines   lineReader
	seed    maphash.Seed
	seen    recent[uint64, struct{}]
	// parent is the last session that was read. Its subagents take their modes from it.
	parent *transcript
}

// read passes on each call once, until yield returns false.
func (s Source) read(yield func(Call) bool) Skipped {
	r := &reader{Source: s, yield: yield, seed: maphash.MakeSeed(), seen: recent[uint64, struct{}]{limit: rememberedCalls}}
	if s.StateDir != "" {
		for record, err := range journal.Read(s.StateDir) {
			r.addRecord(record, err)
			if r.stopped {
				break
			}
		}
	}
	for _, path := range s.Paths {
		path, err := filepath.Abs(path)
		if err != nil {
			r.fail(err)
		} else if info, err := os.Stat(path); err == nil && info.IsDir() {
			r.readFolder(path)
		} else {
			r.readSession(path)
		}
	}
	return r.Skipped
}

// emit passes a call on, unless one with this identity came before. An empty identity is never a repeat.
func (r *reader) emit(identity string, call Call) {
	if r.stopped || r.Project != "" && call.Project != "" && call.Project != r.Project || call.Time.Before(r.Since) {
		return
	}
	if identity != "" {
		key := maphash.String(r.seed, identity)
		if call.IsRefusal {
			key = ^key
		}
		_, isRepeat := r.seen.get(key)
		r.seen.put(key, struct{}{})
		if isRepeat {
			if !call.IsRefusal {
				r.Repeats++
			}
			return
		}
	}
	r.stopped = !r.yield(call)
}

// readFolder reads the oldest session first, each with its subagents. It follows no link to a folder.
func (r *reader) readFolder(folder string) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		r.fail(err)
	}
	var files []fs.FileInfo
	sessions := map[string]bool{}
	for _, entry := range entries {
		name, isTranscript := strings.CutSuffix(entry.Name(), transcriptSuffix)
		if !isTranscript {
			continue
		}
		if info, err := os.Stat(filepath.Join(folder, entry.Name())); err != nil {
			r.fail(err)
		} else if info.Mode().IsRegular() {
			files, sessions[name] = append(files, info), true
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int {
		return cmp.Or(a.ModTime().Compare(b.ModTime()), cmp.Compare(a.Name(), b.Name()))
	})
	for _, file := range files {
		r.readSession(filepath.Join(folder, file.Name()))
	}
	for _, entry := range entries {
		if entry.IsDir() && !sessions[entry.Name()] && !r.stopped {
			r.readFolder(filepath.Join(folder, entry.Name()))
		}
	}
}

// readSession reads one file, and the folder of the same name in which its subagents' transcripts lie.
func (r *reader) readSession(path string) {
	if r.stopped {
		return
	}
	t := r.newTranscript(path)
	if err := t.read(); err != nil {
		r.fail(err)
	}
	folder, isTranscript := strings.CutSuffix(path, transcriptSuffix)
	if info, err := os.Lstat(folder); isTranscript && err == nil && info.IsDir() {
		r.parent = t
		r.readFolder(folder)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) && isTranscript {
		r.fail(err)
	}
}
