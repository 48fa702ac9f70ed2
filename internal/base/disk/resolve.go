package disk

import (
	"io/fs"
	"path"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

const (
	// maxLinks is Linux's limit on the links in one path.
	maxLinks = 40
	// maxPathBytes is more than any kernel accepts. Longer paths are not resolved.
	maxPathBytes = 8192
	// On macOS, each of firmLinks in dataVolume is the very folder of that name in the root, though neither is a link.
	dataVolume = "/System/Volumes/Data"
	firmLinks  = "users applications library volumes opt private"
)

// Resolve follows the links in name, taken from dir, as the kernel does: before any "..".
// Dir is also where /proc/self/cwd leads. The result has no Real name if its links form a loop.
func Resolve(files Files, dir, name string) *effect.Path {
	return resolve(files, dir, name, true)
}

// ResolveEntry is like Resolve for an act on a folder's entry, such as rm, which leaves a final link alone.
func ResolveEntry(files Files, dir, name string) *effect.Path {
	return resolve(files, dir, name, false)
}

// Real returns name with its links resolved, or name itself if that fails.
func Real(files Files, name string) string {
	if resolved := Resolve(files, "/", name).Real; resolved != "" {
		return resolved
	}
	return name
}

func resolve(files Files, dir, name string, followLast bool) *effect.Path {
	result := &effect.Path{Name: Join(dir, name), Given: name, IsDir: true}
	rest := name
	if !path.IsAbs(name) {
		rest = dir + "/" + name
	}
	current, links, isTooLong := "/", 0, len(rest) > maxPathBytes
	for rest != "" {
		if links > maxLinks || isTooLong || len(current) > maxPathBytes {
			result.Guesses = append([]string{result.Name}, result.Hops...)
			return result
		}
		part, after, more := strings.Cut(rest, "/")
		rest = after
		if part == "" || part == "." {
			continue
		}
		if part == ".." {
			current, result.IsDir = path.Dir(current), true
			continue
		}
		next := Child(current, part)
		mode, _ := files.Type(next)
		target, isLink := "", mode&fs.ModeSymlink != 0 && (more || followLast) && !isPerProcess(next)
		if isLink {
			target, isLink = files.Link(next)
		}
		if own, ok := processLink(next, dir); ok && (more || followLast) {
			target, isLink = own, true
		}
		if mode.IsDir() && strings.EqualFold(current, dataVolume) && effect.InList(firmLinks, strings.ToLower(part)) {
			target, isLink = "/"+part, true
		}
		if !isLink {
			current, result.IsDir = next, mode.IsDir()
			continue
		}
		links++
		result.Hops = append(result.Hops, path.Join(next, rest))
		if path.IsAbs(target) {
			current = "/"
		}
		rest = target + "/" + rest
	}
	result.Real = current
	return result
}

// isPerProcess reports whether a link leads elsewhere for the command than for Wicket.
func isPerProcess(link string) bool {
	return Contains("/proc/self", link) || Contains("/proc/thread-self", link) || Contains("/dev/fd", link) || strings.HasPrefix(link, "/dev/std")
}

// processLink returns the target of a link in /proc for a process that works in dir.
func processLink(link, dir string) (string, bool) {
	switch link {
	case "/proc/self/cwd", "/proc/thread-self/cwd":
		return dir, true
	case "/proc/self/root", "/proc/thread-self/root":
		return "/", true
	}
	return "", false
}

// Child names an entry of a clean folder path.
func Child(dir, name string) string {
	if dir == "/" {
		return dir + name
	}
	return dir + "/" + name
}

// Cached remembers file types, since one call's paths share most of their folders.
// It is for one decision and one goroutine.
type Cached struct {
	Files
	// Opened lists the files whose content was read.
	Opened []string
	types  map[string]cachedType
	real   map[string]string
}

// Real is like the function [Real], for the few folders that a decision asks about again and again.
func (c *Cached) Real(name string) string {
	resolved, ok := c.real[name]
	if !ok {
		resolved = Real(c, name)
		if c.real == nil {
			c.real = map[string]string{}
		}
		c.real[name] = resolved
	}
	return resolved
}

// Head implements [Files].
func (c *Cached) Head(name string, limit int) (string, bool) {
	text, ok := c.Files.Head(name, limit)
	if ok {
		c.Opened = append(c.Opened, name)
	}
	return text, ok
}

type cachedType struct {
	mode   fs.FileMode
	exists bool
}

// Type implements [Files].
func (c *Cached) Type(name string) (fs.FileMode, bool) {
	known, ok := c.types[name]
	if !ok {
		// Nothing lies beneath what is known to be missing.
		if parent, isKnown := c.types[name[:max(strings.LastIndexByte(name, '/'), 0)]]; parent.exists || !isKnown || path.Dir(name) == "/" {
			known.mode, known.exists = c.Files.Type(name)
		}
		if c.types == nil {
			c.types = map[string]cachedType{}
		}
		c.types[name] = known
	}
	return known.mode, known.exists
}
