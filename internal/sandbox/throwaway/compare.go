package throwaway

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

const (
	maxDepth      = 512
	holdsConflict = "holds a conflict"
)

// scope is what a path takes over from the folders above it.
type scope struct {
	depth int
	// removed means that the upper folder has nothing here, and hidden that what it lacks was deleted.
	removed, hidden bool
	// replaced means that a folder above takes the place of a file, or the other way round.
	replaced          bool
	leftOut, conflict string
	git               gitPlace
}

// compare lists the changes in an order in which they can be made.
func (o *overlay) compare() error {
	if err := o.open(); err != nil {
		return err
	}
	if err := o.visit(".", scope{}); err != nil {
		return err
	}
	o.sumUpGit()
	return nil
}

func (o *overlay) visit(at string, in scope) (err error) {
	in.depth++
	if in.depth > maxDepth {
		return fmt.Errorf("the changes lie more than %d folders deep; they are in %s", maxDepth, o.Upper)
	}
	c := &Change{Path: o.absolute(at), overlay: o, at: at, base: o.base.of(at), inReplaced: in.replaced}
	if !in.removed {
		var opaque bool
		if c.want, opaque, err = o.written(at); err != nil {
			return err
		}
		in.hidden = in.hidden || opaque
	}
	if c.now, err = o.lower.lstat(at); err != nil {
		in.conflict = cmp.Or(in.conflict, reason(err))
	}
	switch done := o.notes.has(applied, at); {
	case done && !c.want.mode.IsDir():
		return nil // whatever is there now is the person's
	case done:
		c.base = c.want
	case !c.now.exists && o.notes.has(cleared, at):
		c.base = state{}
	}
	c.Old, c.New = c.now.mode, c.want.mode
	c.git = in.git.child(at, c.want.mode.IsDir() || !c.want.exists && c.now.mode.IsDir())
	if c.git.fresh && o.isTemplate(c) {
		c.git.role = gitIgnored
	}
	c.LeftOut, c.Conflict = cmp.Or(in.leftOut, o.whyLeftOut(c)), in.conflict
	switch {
	case c.want.mode.IsDir():
		return o.visitFolder(c, in)
	case c.want.exists || c.now.exists || err != nil:
		return o.visitFile(c, in)
	}
	return nil
}

func (o *overlay) whyLeftOut(c *Change) string {
	for _, protected := range o.run.Protected {
		if disk.Contains(protected, c.Path) {
			return "protected"
		}
		if disk.Contains(c.Path, protected) && (!c.want.mode.IsDir() || c.now.exists && !c.now.mode.IsDir()) {
			return "on the way to a protected path"
		}
	}
	switch {
	case c.git.role == gitSetting || c.git.role != notGit && c.want.isLink():
		return "not git's data"
	case o.isClientFile(filepath.ToSlash(c.Path), c.want.isLink() || c.now.isLink()):
		return "an agent client's own file"
	case c.want.exists && !c.want.isFile() && !c.want.isLink() && !c.want.mode.IsDir():
		return "not a file, folder or link"
	}
	return ""
}

// visitFile handles a path at which the command left anything but a folder, or nothing.
func (o *overlay) visitFile(c *Change, in scope) (err error) {
	if c.want.isLink() {
		if c.Target, err = o.upper.readlink(c.at); err != nil {
			return err
		}
		c.Leaves = o.leaves(c)
	}
	switch {
	case !c.want.exists:
		c.Kind = Deleted
	case !c.now.exists:
		c.Kind = Added
	case !o.sameContent(c):
		c.Kind = Changed
	case c.Old.Perm() != c.New.Perm():
		c.Kind = ModeChanged
	default:
		o.agreed[c.at] = c.git.role == gitState
		// The kernel copies a file up, with its time, as soon as it is opened for writing.
		// Once the project's file has changed, nothing else tells that from an edit that kept the size and time.
		if c.want.mtime == c.base.mtime && o.untouched(c.base, c.now) && !o.notes.has(copiedUp, c.at) {
			_ = o.notes.add(copiedUp, c.at, 0) // without it, a change outside is a conflict
		}
		return nil
	}
	if c.git.isIndex() && o.onlyRefreshed(c) {
		return nil
	}
	if !o.untouched(c.base, c.now) {
		if o.notes.has(copiedUp, c.at) {
			return nil
		}
		c.Conflict = cmp.Or(c.Conflict, outside(c))
	}
	if c.now.mode.IsDir() && c.LeftOut == "" {
		o.removedFolders[c.at] = c
		if err := o.visitRemoved(c, in); err != nil {
			return err
		}
	}
	o.add(c)
	return nil
}

// visitRemoved deletes what a folder holds, one path at a time. The folder stays if any of them does.
func (o *overlay) visitRemoved(c *Change, in scope) error {
	names, err := o.lower.names(c.at)
	if err != nil {
		c.Conflict = cmp.Or(c.Conflict, reason(err))
	}
	if isGitName(c.at) || looksLikeGit(names) {
		c.LeftOut = "a git repository is never removed"
	}
	if !c.Applicable() {
		return nil
	}
	in.removed, in.git, in.replaced = true, c.git, in.replaced || c.Kind == Changed
	inner, err := o.visitAll(c.at, names, in)
	for _, child := range inner {
		if child.LeftOut != "" {
			c.LeftOut = "holds what is left out"
		} else if child.Conflict != "" {
			c.Conflict = holdsConflict
		}
	}
	return err
}

func (o *overlay) visitFolder(c *Change, in scope) error {
	wasFolder, perm := c.base.mode.IsDir(), c.New.Perm()
	switch {
	case c.now.mode.IsDir():
		// A new folder gets a mode that shuts its owner out last, so an interrupted apply may still owe it.
		owed := !wasFolder && c.Old.Perm() == perm|0o700
		if c.Old.Perm() != perm && (owed || wasFolder && c.base.mode.Perm() != perm) {
			c.Kind = ModeChanged
			if !owed && c.base.mode != c.Old {
				c.Conflict = outside(c)
			}
		}
	case !c.base.stillIs(c.now):
		in.conflict = cmp.Or(in.conflict, "its folder was "+outside(c))
		if !wasFolder || c.base.mode.Perm() != perm {
			c.Kind, c.Conflict = Added, cmp.Or(c.Conflict, outside(c))
		}
	case c.now.exists:
		c.Kind = Changed
	default:
		c.Kind = Added
	}
	written, err := o.upper.names(c.at)
	if err != nil {
		return err
	}
	var present []string
	if c.now.mode.IsDir() {
		present, _ = o.lower.names(c.at) // each path in a folder that cannot be read is a conflict
	}
	before := slices.Collect(maps.Keys(o.base[c.at]))
	config, withheld := o.enterGit(c, before, slices.Concat(written, present, before))
	start := len(o.changes)
	if c.Kind != "" {
		o.add(c)
	}
	first := len(o.changes)
	if config != nil {
		config.Conflict = in.conflict
		o.add(config)
	}
	names := written
	if in.hidden && o.base.of(c.at).mode.IsDir() {
		names = slices.Concat(written, present)
	}
	in.leftOut, in.git, in.git.withheld = c.LeftOut, c.git, withheld
	in.replaced = in.replaced || c.Kind == Changed
	if _, err := o.visitAll(c.at, names, in); err != nil {
		return err
	}
	// A new folder is neither made nor named for the sake of what is left out.
	inner := o.changes[first:]
	onlyLeftOut := len(inner) > 0 && !slices.ContainsFunc(inner, func(child *Change) bool { return child.LeftOut == "" })
	if c.Kind == Added && !c.now.exists && (c.git.role == notGit && onlyLeftOut || c.git.role != notGit && c.LeftOut != "") {
		o.changes = slices.Delete(o.changes, start, first)
	}
	return nil
}

func (o *overlay) visitAll(folder string, names []string, in scope) ([]*Change, error) {
	first := len(o.changes)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if err := o.visit(path.Join(folder, name), in); err != nil {
			return nil, err
		}
	}
	return o.changes[first:], nil
}

func (o *overlay) add(c *Change) {
	if c.LeftOut != "" {
		c.Conflict = ""
	}
	if c.needlessToGit() {
		o.needless = append(o.needless, c)
	} else {
		o.changes = append(o.changes, c)
	}
}

func outside(c *Change) string {
	switch {
	case !c.base.exists:
		return "made outside meanwhile"
	case !c.now.exists:
		return "deleted outside meanwhile"
	}
	return errOutside.Error()
}

// leaves errs towards yes: after a name, which may be a link, ".." can lead anywhere.
func (o *overlay) leaves(c *Change) bool {
	target := filepath.Clean(c.Target)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(c.Path), target)
	}
	target = resolve(target)
	return strings.Contains(strings.TrimLeft(c.Target, "./")+"/", "/../") ||
		!slices.ContainsFunc(o.run.Folders, func(folder string) bool { return disk.Contains(folder, target) })
}
