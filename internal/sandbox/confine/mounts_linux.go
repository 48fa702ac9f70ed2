package confine

import (
	"errors"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/sandbox/plan"
)

var errNoNamespaces = errors.New("a user namespace gives no rights")

// What the stage holds for all mounts to share.
const (
	stageHiddenFile   = "hidden-file"
	stageHiddenFolder = "hidden-folder"
	stageEmptyFolder  = "empty"
	stagePlaceholder  = "reserved"
)

// mounter turns a copy of the machine's mounts into those of a spec.
type mounter struct {
	*spec
	// stage is a tmpfs that holds all that exists only in the sandbox. No path leads to it.
	stage int
	// sources holds, for some mounts, a tree that was cloned before the root became read-only.
	sources []int
	// maskFolders names, for a mount that masks its real folder, the folder of the stage that it shows instead.
	maskFolders []string
	devFolder   string
	staged      int

	// lock is held while the mounts or the names beneath them are changed, and shared while they are relied on.
	lock sync.RWMutex
	// uncovered holds, for an entry with an exception, the real path beneath its read-only mount.
	uncovered  map[int]int
	reads      readWatcher
	hasOwnProc bool
	// temporaryCaches are the upper folders, in the stage, of the caches that could not have a lasting one.
	temporaryCaches []string
}

func buildMounts(s *spec, input *reopenedStreams) (*mounter, error) {
	if err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &unix.MountAttr{Propagation: unix.MS_PRIVATE}); err != nil {
		return nil, fmt.Errorf("%w: %w", errNoNamespaces, err)
	}
	m := &mounter{spec: s, sources: make([]int, len(s.Mounts)), maskFolders: make([]string, len(s.Mounts)), uncovered: map[int]int{}}
	devices, err := cloneDevices()
	if err != nil {
		return nil, err
	}
	for _, step := range [...]func() error{
		m.openSources, m.makeStage, m.cloneSources, m.makeRootReadOnly, input.reopen,
		func() error { return m.makeDev(devices) }, m.attachAll, m.writeSeeds, m.mountProc,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m *mounter) each(act func(i int, mount *plan.Entry) error) error {
	for i := range m.Mounts {
		if err := act(i, &m.Mounts[i]); err != nil {
			return fmt.Errorf("making %s %s: %w", m.Mounts[i].Path, m.Mounts[i].Access, err)
		}
	}
	return nil
}

// openSources opens what other mounts will cover, or what must not come from the read-only root.
func (m *mounter) openSources() error {
	return m.each(func(i int, mount *plan.Entry) (err error) {
		isCovered := m.Mounts.Around(*mount).Masks() || mount.Parent < 0 && strings.HasPrefix(mount.Path, "/dev/")
		m.sources[i] = noFile
		if mount.Path != plan.OwnCaches && (mount.Access.TakesChanges() || mount.Access == plan.ReadOnly && mount.Content == nil && isCovered) {
			m.sources[i], err = openPath(mount.Path)
		}
		return err
	})
}

func (m *mounter) makeStage() (err error) {
	if m.stage, err = newFilesystem("tmpfs", unix.MOUNT_ATTR_NOSUID|unix.MOUNT_ATTR_NODEV, "mode=700"); err != nil {
		return err
	}
	// Only an attached mount can be cloned. The sandbox's own /dev will cover it.
	if err := unix.MoveMount(m.stage, "", unix.AT_FDCWD, "/dev", unix.MOVE_MOUNT_F_EMPTY_PATH); err != nil {
		return os.NewSyscallError("move_mount", err)
	}
	return errors.Join(writeAt(m.stage, stageHiddenFile, nil, 0), mkdirAt(m.stage, stageHiddenFolder, 0),
		mkdirAt(m.stage, stageEmptyFolder, 0o755), mkdirAt(m.stage, stagePlaceholder, 0o755),
		// Git then neither lists a placeholder nor tries to clean it away.
		writeAt(m.stage, stagePlaceholder+"/.gitignore", []byte("*\n"), 0o644))
}

func (m *mounter) newName() string {
	m.staged++
	return strconv.Itoa(m.staged)
}

func (m *mounter) newFolder(mode uint32) (string, error) {
	name := m.newName()
	return name, mkdirAt(m.stage, name, mode)
}

func (m *mounter) cloneSources() error {
	return m.each(func(i int, mount *plan.Entry) (err error) {
		source := m.sources[i]
		if mount.Path == plan.OwnCaches {
			if source, err = unix.Openat(m.stage, stageEmptyFolder, unix.O_PATH|unix.O_CLOEXEC, 0); err != nil {
				return err
			}
		}
		if source == noFile {
			return nil
		}
		defer unix.Close(source)
		if mount.Access == plan.Throwaway || mount.Access == plan.Scratch {
			if m.sources[i], err = m.overlay(source, mount); err == nil || mount.Access == plan.Throwaway {
				return err
			}
			mount.Access = mount.Fallback
			if mount.Access == plan.Private {
				m.sources[i] = noFile
				return nil
			}
		}
		m.sources[i], err = cloneTree(source, "", mount.Access == plan.ReadOnly)
		return err
	})
}

func (m *mounter) makeRootReadOnly() error {
	return errors.Join(
		unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NODEV}),
		unix.MountSetattr(m.stage, "", unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY}))
}

func (m *mounter) attachAll() error {
	hasChildren := make([]bool, len(m.Mounts))
	for _, mount := range m.Mounts {
		if mount.Parent >= 0 {
			hasChildren[mount.Parent] = true
		}
	}
	return m.each(func(i int, mount *plan.Entry) (err error) {
		switch {
		case m.isGuardedByName(*mount):
			return nil
		case mount.Access == plan.Private:
			m.maskFolders[i], err = m.newFolder(0o1777)
		case mount.Access == plan.Hidden && hasChildren[i]:
			m.maskFolders[i], err = m.newFolder(0o555)
		}
		if err == nil {
			err = m.makeMountPoint(mount)
		}
		if err == nil {
			err = m.attach(i)
		}
		// What is not there needs no hiding, and nothing can be made in an empty mask or a read-only folder.
		isNeedless := mount.Access == plan.Hidden || m.sources[i] == noFile && !m.Mounts.Around(*mount).TakesChanges()
		if isNeedless && (errors.Is(err, unix.ENOENT) || errors.Is(err, unix.EROFS) || errors.Is(err, unix.EACCES)) {
			return nil
		}
		if err != nil {
			return err
		}
		return m.pinBeneath(mount)
	})
}

// makeMountPoint creates a mount's path where only the sandbox sees it. On the real disk, the supervisor has done that.
func (m *mounter) makeMountPoint(mount *plan.Entry) error {
	name := mount.Path
	switch around := m.Mounts.Around(*mount); {
	case mount.Parent >= 0 && m.maskFolders[mount.Parent] != "":
		return createAt(m.stage, m.maskFolders[mount.Parent]+name[len(m.Mounts[mount.Parent].Path):], mount.IsDir)
	case mount.Parent < 0 && strings.HasPrefix(name, "/dev/"):
		return createAt(m.stage, m.devFolder+name[len("/dev"):], mount.IsDir)
	case mount.Missing && around != plan.Writable:
		return createAt(unix.AT_FDCWD, name, mount.IsDir)
	}
	return nil
}

// attach puts a mount in its place. For one that protects, it can be called again.
func (m *mounter) attach(i int) error {
	mount := m.Mounts[i]
	target, err := openPath(mount.Path)
	if err != nil {
		return err
	}
	if mount.Exception != plan.NoException && !mount.Missing {
		return m.attachWithException(i, target)
	}
	defer unix.Close(target)
	tree, staged := m.sources[i], m.maskFolders[i]
	switch {
	case tree != noFile:
		return moveTree(tree, target)
	case staged != "":
	case mount.Missing && mount.Content == nil:
		staged = stagePlaceholder
	case mount.Content != nil, mount.ReadsEmpty:
		if staged, err = m.stageContent(mount); err != nil {
			return err
		}
	case mount.Access == plan.Hidden && mount.IsDir:
		staged = stageHiddenFolder
	case mount.Access == plan.Hidden:
		staged = stageHiddenFile
	default:
		return bind(target, "", target, true)
	}
	return bind(m.stage, staged, target, mount.Access != plan.Private)
}

// stageContent makes what the command finds in an entry's place.
func (m *mounter) stageContent(mount plan.Entry) (name string, err error) {
	name = m.newName()
	switch {
	case mount.IsDir && mount.Content == nil:
		err = mkdirAt(m.stage, name, 0o555)
	case mount.IsExecutable:
		err = writeAt(m.stage, name, mount.Content, 0o555)
	default:
		err = writeAt(m.stage, name, mount.Content, 0o444)
	}
	if mount.ReadsEmpty && m.HasBroker {
		m.reads.add(pathOf(m.stage)+"/"+name, mount.Path)
	}
	return name, err
}

// attachWithException makes a path read-only, and keeps the way to what lies beneath. It takes over target.
func (m *mounter) attachWithException(i, target int) error {
	if old, known := m.uncovered[i]; known {
		_ = unix.Close(old)
	}
	m.uncovered[i] = target
	if err := bind(target, "", target, true); err != nil || m.Mounts[i].Exception != plan.HoldsWorktrees {
		return err
	}
	_ = m.openWorktrees(i) // there may be none yet
	return nil
}

func (m *mounter) openWorktrees(i int) error {
	folder, err := openWithoutLinks(m.uncovered[i], plan.WorktreesFolder, unix.O_DIRECTORY)
	if err != nil {
		return err
	}
	defer unix.Close(folder)
	return bindTo(folder, "", path.Join(m.Mounts[i].Path, plan.WorktreesFolder), false)
}

// pinBeneath makes each pin a mount point, which cannot be moved or removed. The pins then go beneath a second copy
// of the mount, since a file cannot be renamed or linked from one mount to another.
// A nested sandbox could leave such pins behind, so there they stay on top.
func (m *mounter) pinBeneath(mount *plan.Entry) error {
	if len(mount.Pins) == 0 || !mount.Access.TakesChanges() {
		return nil
	}
	root, err := openPath(mount.Path)
	if err != nil {
		return err
	}
	defer unix.Close(root)
	top, err := cloneTree(root, "", false)
	if err != nil {
		return err
	}
	for _, pin := range mount.Pins {
		if mount.Access == plan.Scratch || mount.Access == plan.Throwaway && !m.GuardsNames {
			_ = os.Mkdir(pin, 0o755) // the parent of a placeholder may be missing as well
		}
		target, err := openEntry(pin)
		if err == nil {
			err = errors.Join(bind(target, "", target, false), unix.Close(target))
		}
		if err != nil && !errors.Is(err, unix.ENOENT) {
			return fmt.Errorf("pinning %s: %w", pin, err)
		}
	}
	if m.Nested {
		return unix.Close(top)
	}
	return moveTree(top, root)
}

func (m *mounter) writeSeeds() error {
	for _, seed := range m.Seeds {
		folder, name := unix.AT_FDCWD, seed.Path
		if path.Dir(name) == system.SandboxFolder {
			folder, name = m.stage, m.devFolder+name[len("/dev"):]
		}
		if err := writeAt(folder, name, seed.Content, 0o600); err != nil {
			return fmt.Errorf("%s needs an overlay: %w", seed.Path, err)
		}
	}
	return nil
}
