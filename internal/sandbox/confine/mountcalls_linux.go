package confine

import (
	"errors"
	"os"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// openPath refuses a path with a link in it. A plan has none, so one means that the disk has changed since.
func openPath(name string) (int, error) { return openWithoutLinks(unix.AT_FDCWD, name, 0) }

// openEntry is like openPath, but the last part may be a link, which is not followed.
func openEntry(name string) (int, error) {
	return openWithoutLinks(unix.AT_FDCWD, name, unix.O_NOFOLLOW)
}

func openWithoutLinks(folder int, name string, flags uint64) (int, error) {
	descriptor, err := unix.Openat2(folder, name, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC | flags, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if err != nil {
		return noFile, os.NewSyscallError("openat2", err)
	}
	return descriptor, nil
}

func pathOf(descriptor int) string { return "/proc/self/fd/" + strconv.Itoa(descriptor) }

// cloneTree returns a detached copy of the mounts at and beneath a path.
func cloneTree(folder int, name string, readOnly bool) (int, error) {
	const whole = unix.AT_RECURSIVE | unix.AT_EMPTY_PATH
	tree, err := unix.OpenTree(folder, name, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|whole)
	if err != nil {
		return noFile, os.NewSyscallError("open_tree", err)
	}
	if readOnly {
		if err := unix.MountSetattr(tree, "", whole, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NODEV}); err != nil {
			return noFile, errors.Join(os.NewSyscallError("mount_setattr", err), unix.Close(tree))
		}
	}
	return tree, nil
}

// moveTree attaches a detached tree, and closes it.
func moveTree(tree, target int) error {
	defer unix.Close(tree)
	return os.NewSyscallError("move_mount", unix.MoveMount(tree, "", target, "", unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_EMPTY_PATH))
}

func moveTreeTo(tree int, name string) error {
	target, err := openPath(name)
	if err != nil {
		return err
	}
	defer unix.Close(target)
	return moveTree(tree, target)
}

func bind(folder int, name string, target int, readOnly bool) error {
	tree, err := cloneTree(folder, name, readOnly)
	if err != nil {
		return err
	}
	return moveTree(tree, target)
}

func bindTo(folder int, name, target string, readOnly bool) error {
	tree, err := cloneTree(folder, name, readOnly)
	if err != nil {
		return err
	}
	return moveTreeTo(tree, target)
}

// newFilesystem returns a detached mount of a new file system. Each option is a flag or key=value.
func newFilesystem(kind string, attributes int, options ...string) (tree int, err error) {
	context, err := unix.Fsopen(kind, unix.FSOPEN_CLOEXEC)
	if err != nil {
		return noFile, os.NewSyscallError("fsopen "+kind, err)
	}
	defer unix.Close(context)
	for _, option := range options {
		if key, value, hasValue := strings.Cut(option, "="); hasValue {
			err = errors.Join(err, unix.FsconfigSetString(context, key, value))
		} else {
			err = errors.Join(err, unix.FsconfigSetFlag(context, key))
		}
	}
	if err == nil {
		err = unix.FsconfigCreate(context)
	}
	if err == nil {
		tree, err = unix.Fsmount(context, unix.FSMOUNT_CLOEXEC, attributes)
	}
	if err != nil {
		return noFile, os.NewSyscallError("mounting "+kind, err)
	}
	return tree, nil
}

// mkdirAt gives the folder its mode whatever the umask is, which the command must inherit unchanged.
func mkdirAt(folder int, name string, mode uint32) error {
	if err := unix.Mkdirat(folder, name, mode); err != nil {
		return err
	}
	return unix.Fchmodat(folder, name, mode, 0)
}

func writeAt(folder int, name string, content []byte, mode uint32) error {
	descriptor, err := unix.Openat(folder, name, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC|unix.O_NOFOLLOW|unix.O_CLOEXEC, mode)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(descriptor), name)
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// createAt makes an empty file or folder, with its parents, unless there is one.
func createAt(folder int, name string, isDir bool) error {
	create := func() error { return unix.Mknodat(folder, name, unix.S_IFREG|0o644, 0) }
	if isDir {
		create = func() error { return unix.Mkdirat(folder, name, 0o755) }
	}
	err := create()
	if parent := path.Dir(name); errors.Is(err, unix.ENOENT) && parent != name {
		if err = createAt(folder, parent, true); err == nil {
			err = create()
		}
	}
	if errors.Is(err, unix.EEXIST) {
		return nil
	}
	return err
}
