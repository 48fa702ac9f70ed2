package confine

import (
	"errors"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/sandbox/plan"
)

func (b *broker) rename(r fileRequest, to place) response {
	from, err := r.caller.locate(r.oldFolder, r.oldName)
	if errors.Is(err, unix.ENOENT) {
		return done(err)
	} else if err != nil {
		return proceed
	}
	defer from.close()
	switch i := b.Mounts.IndexAt(to.path); {
	case from.kind() == 0:
		return done(unix.ENOENT)
	case i >= 0 && b.Mounts[i].Exception == plan.GitConfig && !b.Mounts[i].Missing && from.path == b.Mounts[i].Path+".lock" && b.mayChange(from.path):
		return done(b.changeGitConfig(r, i, from))
	case !b.mayChange(to.path) || b.bringsReserved(from, to):
		return b.refuse(r, to.path)
	case !b.mayChange(from.path) || r.flags&unix.RENAME_EXCHANGE != 0 && b.bringsReserved(to, from):
		return b.refuse(r, from.path)
	case r.flags&^(unix.RENAME_NOREPLACE|unix.RENAME_EXCHANGE) != 0:
		return done(unix.EINVAL)
	}
	err = unix.Renameat2(from.folder, from.name, to.folder, to.name, uint(r.flags))
	if errors.Is(err, unix.EXDEV) && r.flags&unix.RENAME_EXCHANGE == 0 && from.kind() == unix.S_IFDIR && b.isInOneOverlay(from.path, to.path) {
		err = moveFolder(pathOf(from.folder)+"/"+from.name, pathOf(to.folder)+"/"+to.name)
	}
	if errors.Is(err, unix.EBUSY) && b.firstEntryBeneath(from.path) != "" {
		b.ask(r.caller, question{Act: writesReadOnly, Path: b.firstEntryBeneath(from.path)})
	}
	return done(err)
}

// bringsReserved reports whether moving something to a place would create a reserved path beneath that, or a link on the way to one.
func (b *broker) bringsReserved(from, to place) bool {
	return slices.ContainsFunc(b.reservedBeneath(to.path), func(rest string) bool {
		found, err := openWithoutLinks(from.folder, from.name+"/"+rest, unix.O_NOFOLLOW)
		if err == nil {
			_ = unix.Close(found)
		}
		return !errors.Is(err, unix.ENOENT)
	})
}

func (b *broker) firstEntryBeneath(folder string) string {
	if i := slices.IndexFunc(b.Mounts, func(e plan.Entry) bool { return !e.Missing && disk.Contains(folder, e.Path) }); i >= 0 {
		return b.Mounts[i].Path
	}
	return ""
}

// isInOneOverlay reports whether only the overlay keeps a folder from being renamed.
func (b *broker) isInOneOverlay(from, to string) bool {
	e := b.Mounts.EntryAt(from)
	return (e.Access == plan.Throwaway || e.Access == plan.Scratch) && e.Path == b.Mounts.EntryAt(to).Path && b.firstEntryBeneath(from) == ""
}

// moveFolder renames each file, since an overlay in a user namespace cannot rename a folder of its lower layer. A failure moves them back.
func moveFolder(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	// As for a rename, an empty folder gives way.
	if err := unix.Rmdir(to); err != nil && !errors.Is(err, unix.ENOENT) {
		return err
	}
	entries, err := os.ReadDir(from)
	if err == nil {
		err = os.Mkdir(to, 0o700)
	}
	if err != nil {
		return err
	}
	for i, entry := range entries {
		source, target := from+"/"+entry.Name(), to+"/"+entry.Name()
		if err = unix.Rename(source, target); errors.Is(err, unix.EXDEV) && entry.IsDir() {
			err = moveFolder(source, target)
		}
		if err != nil {
			for _, moved := range entries[:i] {
				_ = unix.Rename(to+"/"+moved.Name(), from+"/"+moved.Name())
			}
			return errors.Join(err, unix.Rmdir(to))
		}
	}
	return errors.Join(os.Chmod(to, info.Mode()), unix.Rmdir(from))
}
