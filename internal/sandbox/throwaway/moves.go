package throwaway

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

// holdMoves makes a conflict of each change that would destroy content which the command moved, as it was,
// to a place that is not applied. That keeps the file where the person expects it; what is missed here, Originals has.
func (all *Changes) holdMoves() {
	// What is held may itself be where another file went.
	for held := true; held; {
		held = all.holdStashes() || all.holdSources()
	}
}

func (all *Changes) holdSources() (held bool) {
	targets := map[int64][]*Change{}
	for _, o := range all.overlays {
		for _, c := range slices.Concat(filter(o.changes, (*Change).isWithheld), o.needless) {
			if c.want.isFile() && !c.isGitState() {
				targets[c.want.size] = append(targets[c.want.size], c)
			}
		}
	}
	byBlob := map[blobID]*Change{}
	for _, c := range slices.Concat(all.pending(replacing), all.pending(deleting)) {
		if !c.destroys() || !c.now.isFile() || c.now.size == 0 {
			continue
		}
		// Files are read only if there is one of their size to compare them with.
		for _, target := range targets[c.now.size] {
			if id := target.blobAfter(); id != (blobID{}) {
				byBlob[id] = target
			}
			targets[c.now.size] = []*Change{}
		}
		place := ""
		if _, sameSize := targets[c.now.size]; sameSize && byBlob[c.blobBefore()] != nil {
			place = byBlob[c.blobBefore()].Path
		} else if i := slices.IndexFunc(all.Repositories, func(r *Repository) bool { return r.Conflict != "" && r.gained(c.blobBefore()) }); i >= 0 {
			place = all.Repositories[i].Path
		}
		if place != "" {
			c.overlay.block(c, "its content went to "+strings.TrimPrefix(place, all.run.Project+"/")+", which is not applied")
			held = true
		}
	}
	return held
}

// holdStashes keeps the person's stash while a file that it may have been popped into is not applied.
func (all *Changes) holdStashes() (held bool) {
	if !slices.ContainsFunc(all.Files, (*Change).isWithheld) {
		return false
	}
	for _, r := range all.Repositories {
		if r.Conflict == "" && slices.ContainsFunc(r.changes, (*Change).dropsStash) {
			r.Conflict, held = "a stash may have gone into a file that is not applied", true
		}
	}
	return held
}

func (c *Change) dropsStash() bool {
	if !matchesAny("logs/refs/stash MERGE_AUTOSTASH", c.git.name) || c.made || !c.destroys() {
		return false
	}
	before, after, err := c.Texts()
	return err != nil || !bytes.HasPrefix(after, before)
}

// block gives a change a Conflict, and with it the changes that cannot be made without it.
func (o *overlay) block(c *Change, why string) {
	c.Conflict = why
	if c.New.IsDir() && c.Kind != ModeChanged {
		for _, inner := range o.changes {
			if inner.isPending() && disk.Contains(c.at, inner.at) {
				inner.Conflict = "its folder is a conflict"
			}
		}
	}
	for at := path.Dir(c.at); o.removedFolders[at] != nil; at = path.Dir(at) {
		if folder := o.removedFolders[at]; folder.isPending() {
			folder.Conflict = holdsConflict
		}
	}
}

// blobID is what git calls a file's content, in both of its formats. It is zero for a file that cannot be read.
type blobID struct{ sha1, sha256 string }

func (c *Change) blobBefore() blobID {
	if c.oldBlob == nil {
		c.oldBlob = new(blobIn(c.overlay.lower, c.at, c.now.size))
	}
	return *c.oldBlob
}

func (c *Change) blobAfter() blobID {
	if c.newBlob == nil {
		c.newBlob = new(blobIn(c.overlay.upper, c.at, c.want.size))
	}
	return *c.newBlob
}

func blobIn(side *tree, at string, size int64) blobID {
	file, err := side.open(at)
	if err != nil {
		return blobID{}
	}
	defer file.Close()
	short, long := sha1.New(), sha256.New()
	if _, err := io.Copy(io.MultiWriter(short, long), io.MultiReader(strings.NewReader(fmt.Sprintf("blob %d\x00", size)), file)); err != nil {
		return blobID{}
	}
	return blobID{hex.EncodeToString(short.Sum(nil)), hex.EncodeToString(long.Sum(nil))}
}

// gained reports whether the command stored this content in the repository, by staging, stashing or committing it.
func (r *Repository) gained(id blobID) bool {
	return id != blobID{} && slices.ContainsFunc([]string{id.sha1, id.sha256}, func(name string) bool {
		at := path.Join(r.at, "objects", name[:2], name[2:])
		object, err := r.overlay.upper.lstat(at)
		return err == nil && object.isFile() && !r.overlay.base.of(at).exists
	})
}
