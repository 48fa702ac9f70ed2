package confine

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// wanted is what git believes a protected path to be. Its zero value is nothing.
type wanted struct {
	content *os.File
	link    string
	// isUntracked is set for what git only wanted to clean away.
	isUntracked bool
}

type wantedBy struct {
	job  channel
	path string
}

// checkouts are the commands of git that change the work tree.
const checkouts = "checkout switch merge rebase pull reset restore clone cherry-pick revert am apply read-tree checkout-index bisect rm sparse-checkout"

// refuseOrDefer lets git believe that it has changed a protected file, and notes what it wanted. Git would otherwise stop
// in the middle of the tree, or go on in silence. Nothing is gained by passing for git, since nothing is written.
func (b *broker) refuseOrDefer(r fileRequest, name string) response {
	args := r.caller.command("git")
	checksOut := slices.ContainsFunc(args, func(arg string) bool { return effect.InList(checkouts, arg) })
	cleans := slices.Contains(args, "clean")
	isInWorkTree := !strings.Contains(name, "/.git/") && b.isBeneathWritable(name)
	if !isInWorkTree || !checksOut && !cleans && !slices.Contains(args, "stash") || r.operation == makingHardLink || r.operation == makingNode {
		return b.refuse(r, name)
	}
	want := wanted{isUntracked: cleans}
	switch {
	case r.operation == makingFolder, r.operation == removing && r.flags&unix.AT_REMOVEDIR != 0:
		return done(nil)
	case r.operation == makingLink:
		want.link = r.oldName
	case r.operation == opening:
		var err error
		if want.content, err = memoryFile(nil); err != nil {
			return done(err)
		}
		_ = want.content.Chmod(os.FileMode(r.mode & 0o755)) // it is ours
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	_ = b.wanted[wantedBy{r.caller.job, name}].content.Close() // there may be none
	b.wanted[wantedBy{r.caller.job, name}] = want
	if want.content == nil {
		return done(nil)
	}
	file, err := unix.FcntlInt(want.content.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return done(err)
	}
	return b.answerWithFile(r, file)
}

func (b *broker) isBeneathWritable(name string) bool {
	e := b.Mounts.EntryAt(name)
	for !e.Access.Persists() && e.Parent >= 0 {
		e = b.Mounts[e.Parent]
	}
	return e.Access.Persists()
}

func (b *broker) isDeferred(r fileRequest, name string) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	_, isDeferred := b.wanted[wantedBy{r.caller.job, name}]
	return isDeferred
}

// inMissingFolder answers a call whose folder does not exist. Git may have been told that it made that folder.
func (b *broker) inMissingFolder(r fileRequest) response {
	if r.operation == removing || r.operation == opening && r.flags&unix.O_CREAT == 0 || strings.HasPrefix(r.name, "/proc/") {
		return proceed
	}
	isCheckout := r.folder == currentFolder && r.operation != renaming && (r.operation != opening || r.flags&unix.O_EXCL != 0) && r.caller.command("git") != nil
	if name := disk.Join(r.caller.dir(), r.name); isCheckout && !b.mayChange(name) && b.isBeneathWritable(name) {
		return b.refuseOrDefer(r, name)
	}
	// The folder may be there by now, and Landlock would then refuse a call that proceeds.
	return done(unix.ENOENT)
}

// reportLeft tells the supervisor where the files differ from what git believes.
func (b *broker) reportLeft(to caller) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for key, want := range b.wanted {
		if key.job != to.job && key.job.File != nil {
			continue
		}
		if q, differs := want.compare(key.path); differs {
			b.ask(to, q)
		}
		_ = want.content.Close() // there may be none
		delete(b.wanted, key)
	}
}

func (w wanted) compare(name string) (q question, differs bool) {
	q = question{Act: leavesStale, Path: name, After: []byte(w.link), IsLink: w.link != ""}
	info, err := os.Lstat(name)
	switch {
	case q.IsLink:
		target, _ := os.Readlink(name)
		return q, target != w.link
	case w.content == nil && w.isUntracked:
		q.Act = leavesUncleaned
		return q, err == nil
	case w.content == nil:
		q.Act = leavesUndeleted
		return q, err == nil
	}
	mode, _ := w.content.Stat()
	q.IsProgram = mode.Mode()&0o100 != 0
	q.After, _ = io.ReadAll(io.NewSectionReader(w.content, 0, mode.Size()))
	present, _ := os.ReadFile(name)
	return q, err != nil || !bytes.Equal(present, q.After) || q.IsProgram != (info.Mode()&0o100 != 0)
}
