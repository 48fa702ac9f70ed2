package git

import (
	"errors"
	"io"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

// BranchPrefix begins the full name of a branch.
const BranchPrefix = "refs/heads/"

// Refs is where HEAD, the branches and the stashes stand.
type Refs struct {
	// Branch is the one that is checked out, or "". Head is its commit or the detached one, or "" before the first.
	Branch   string            `json:"branch,omitempty"`
	Head     string            `json:"head,omitempty"`
	Branches map[string]string `json:"branches,omitempty"`
	// Stashes has the oldest first.
	Stashes []Stash `json:"stashes,omitempty"`
}

// Stash is an entry of git stash list.
type Stash struct {
	Commit  string `json:"commit"`
	Message string `json:"message"`
}

// Refs fails for a repository that keeps them in a reftable.
func (d *Database) Refs() (Refs, error) {
	if len(d.list("reftable")) > 0 {
		return Refs{}, errors.New("the refs are in a reftable")
	}
	refs := Refs{Branches: map[string]string{}}
	add := func(name, id string) {
		if branch, ok := strings.CutPrefix(name, BranchPrefix); ok && isID(id) && !strings.HasPrefix(branch, "-") && !strings.HasSuffix(branch, ".lock") {
			refs.Branches[branch] = id
		}
	}
	for line := range strings.Lines(d.text("packed-refs")) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		add(name, id)
	}
	for folders := []string{BranchPrefix}; len(folders) > 0; folders = folders[1:] {
		for _, entry := range d.list(folders[0]) {
			if name := folders[0] + entry.Name(); entry.IsDir() {
				folders = append(folders, name+"/")
			} else {
				add(name, strings.TrimSpace(d.text(name)))
			}
		}
	}
	head, _ := disk.OS{}.Head(disk.Child(d.dir, "HEAD"), maxPointerBytes)
	head = strings.TrimSpace(head)
	if branch, ok := strings.CutPrefix(head, "ref: "+BranchPrefix); ok {
		refs.Branch, refs.Head = branch, refs.Branches[branch]
	} else if isID(head) {
		refs.Head = head
	}
	for line := range strings.Lines(d.text("logs/refs/stash")) {
		who, message, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if fields := strings.Fields(who); len(fields) > 1 && isID(fields[1]) {
			refs.Stashes = append(refs.Stashes, Stash{fields[1], message})
		}
	}
	return refs, nil
}

// text is empty for a file that cannot be read.
func (d *Database) text(name string) string {
	file, err := d.open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, int64(d.limit)))
	return string(content)
}
