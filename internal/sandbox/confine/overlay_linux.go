package confine

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/sandbox/plan"
)

// overlay puts the changes to a folder in its layer. Scratch that has none, or none that works, gets one in memory.
func (m *mounter) overlay(lower int, mount *plan.Entry) (tree int, err error) {
	if layer, found := m.layerOf(*mount); found {
		if tree, err = newOverlay(lower, layer, mount.IsCache); err == nil {
			return tree, nil
		}
	}
	if mount.Access == plan.Throwaway {
		return noFile, fmt.Errorf("%w; an overlay needs a folder with no mount in it, and Wicket's state on a local disk that is no overlay itself (--state-dir moves it)", err)
	}
	var folder unix.Stat_t
	if err := unix.Fstat(lower, &folder); err != nil {
		return noFile, err
	}
	upper, upperErr := m.newFolder(folder.Mode & 0o777)
	work, workErr := m.newFolder(0o700)
	if err := errors.Join(upperErr, workErr); err != nil {
		return noFile, err
	}
	if mount.IsCache {
		m.temporaryCaches = append(m.temporaryCaches, upper)
	}
	return newOverlay(lower, Layer{Upper: "/dev/" + upper, Work: "/dev/" + work}, false)
}

func newOverlay(lower int, layer Layer, isCache bool) (int, error) {
	var failures error
	// By descriptor, since a comma or a colon in a path would be syntax.
	var opened []int
	open := func(name string) string {
		descriptor, err := unix.Open(name, unix.O_PATH|unix.O_CLOEXEC, 0)
		opened, failures = append(opened, descriptor), errors.Join(failures, err)
		return pathOf(descriptor)
	}
	lowers, options := []string{pathOf(lower)}, []string{"upperdir=" + open(layer.Upper), "workdir=" + open(layer.Work), "userxattr"}
	if isCache {
		// Without volatile, the end of each run would wait for all that the disk has yet to write. The others let layers be merged.
		lowers, options = slices.Insert(lowers, 0, open(layer.Kept)), append(options, "volatile", "xino=off", "index=off")
	}
	for _, descriptor := range opened {
		defer unix.Close(descriptor)
	}
	if failures != nil {
		return noFile, failures
	}
	return newFilesystem("overlay", unix.MOUNT_ATTR_NOSUID|unix.MOUNT_ATTR_NODEV, append(options, "lowerdir="+strings.Join(lowers, ":"))...)
}

// lostCaches returns a warning if the command has stored something in a cache that ends with the run.
func (m *mounter) lostCaches() string {
	for _, upper := range m.temporaryCaches {
		if entries, _ := os.ReadDir(pathOf(m.stage) + "/" + upper); len(entries) > 0 {
			return "what the command stored or installed in caches ends with this run; to keep it, Wicket's state must be on a local disk that is no overlay"
		}
	}
	return ""
}
