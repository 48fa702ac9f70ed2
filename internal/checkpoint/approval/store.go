package approval

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/base/system"
)

const (
	// formatVersion is in every stored record.
	formatVersion = 1
	// requestLifetime is how long a call waits to be approved.
	requestLifetime = 7 * 24 * time.Hour

	requestSuffix = ".request.json"
	// privateMode is for files. Their folders get 0700.
	privateMode = 0o600
)

// Store is the approvals in Wicket's state folder.
type Store struct{ StateDir string }

// Request is a call that waits for a person.
type Request struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Call    Call      `json:"call"`
	Sends   []Send    `json:"sends,omitempty"`
	// Question is set when the grant also stands for a question that the client would not have asked.
	Question string `json:"question,omitempty"`
	// TTLSeconds is how long a grant for it lasts.
	TTLSeconds int `json:"ttlSeconds"`
}

// Send is one reason why a call was held back.
type Send struct {
	// What completes the sentence "it …".
	What string `json:"what"`
	// Unknown is set for an MCP tool that waits only because it is not known to be harmless.
	Unknown bool `json:"unknown,omitempty"`
	// Chain leads from the call's command to the part that sends.
	Chain   []string `json:"chain,omitempty"`
	Details []Detail `json:"details,omitempty"`
}

// Detail is a recipient, an amount or the like.
type Detail struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

func (s Store) folder() string { return filepath.Join(s.StateDir, "approvals") }

func (s Store) path(call Call, suffix string) string {
	return filepath.Join(s.folder(), call.fingerprint()+suffix)
}

func write[Record any](path string, record Record) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return system.WriteFile(path, append(data, '\n'), privateMode)
}

func read[Record any](path string) (record Record, err error) {
	// Reading a pipe would hang the hook.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return record, fmt.Errorf("%s is not a regular file", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return record, err
	}
	var header struct{ Version int }
	if err := errors.Join(json.Unmarshal(data, &header), json.Unmarshal(data, &record)); err != nil {
		return record, fmt.Errorf("%s is damaged", path)
	}
	if header.Version != formatVersion {
		return record, fmt.Errorf("%s has format version %d, and this Wicket reads version %d", path, header.Version, formatVersion)
	}
	return record, nil
}

// remove takes a record that is gone already for removed.
func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// list reads the records in a folder whose names end in suffix. pathOf says where a record belongs.
func list[Record any](folder, suffix string, pathOf func(Record) string) (records []Record, problems []error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []error{err}
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if !strings.HasSuffix(path, suffix) {
			continue
		}
		switch record, err := read[Record](path); {
		case errors.Is(err, fs.ErrNotExist): // it was settled meanwhile
		case err != nil:
			problems = append(problems, err)
		case pathOf(record) != path:
			problems = append(problems, fmt.Errorf("%s was changed after it was written", path))
		default:
			records = append(records, record)
		}
	}
	return records, problems
}

// removeOlder removes a folder's files that were written before a time.
func removeOlder(folder string, limit time.Time) {
	entries, _ := os.ReadDir(folder) // if this matters, the next write fails too
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().Before(limit) {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // another hook may have been first
		}
	}
}

func (s Store) forgetOld(now time.Time) { removeOlder(s.folder(), now.Add(-requestLifetime)) }

// Hold records that a call waits for a person.
func (s Store) Hold(request Request) error {
	s.forgetOld(request.Time)
	request.Version = formatVersion
	return write(s.path(request.Call, requestSuffix), request)
}

// Waiting lists the calls that wait, oldest first, and an error for each record that cannot be read.
func (s Store) Waiting(now time.Time) (requests []Request, problems []error) {
	requests, problems = list(s.folder(), requestSuffix, func(r Request) string { return s.path(r.Call, requestSuffix) })
	requests = slices.DeleteFunc(requests, func(r Request) bool { return now.Sub(r.Time) > requestLifetime })
	slices.SortFunc(requests, func(a, b Request) int { return a.Time.Compare(b.Time) })
	return requests, problems
}
