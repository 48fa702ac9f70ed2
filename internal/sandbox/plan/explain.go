package plan

import (
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/wicket/wicket/internal/base/disk"
)

// Short writes a path from the working directory, or from the home folder.
func (p *Plan) Short(name string) string {
	if rest, ok := disk.Beneath(p.Dir, name); ok && rest != "" && p.Dir != "/" {
		return rest
	}
	return p.outsideName(name)
}

// IsDenied reports whether the person's own rule, key or flag takes access to a path away.
func (p *Plan) IsDenied(name string) bool {
	e := p.behind(name)
	return e.Cause == byDeny || e.Cause == byFlag && e.Access == Hidden
}

// behind returns the entry that explains the access to a path.
func (p *Plan) behind(name string) Entry {
	e := p.EntryAt(name)
	at := slices.IndexFunc(p.keptReadOnly, func(kept Entry) bool { return disk.Contains(kept.Path, name) })
	if at >= 0 && e.Access == ReadOnly && !p.Protects(e) {
		return p.keptReadOnly[at]
	}
	return e
}

// HowToAllow advises a flag and the key under "sandbox" that does the same for good.
func (p *Plan) HowToAllow(flag, key, value string) string {
	if p.IsSession {
		return fmt.Sprintf("to allow it, add %s to sandbox.%s", value, key)
	}
	return fmt.Sprintf("to allow it, pass %s %s, or add that to sandbox.%s", flag, value, key)
}

// WhyUnwritable explains a refused change to a path. If opening a folder would allow it, it returns that too.
func (p *Plan) WhyUnwritable(name string) (text, folder string) {
	text = "the sandbox refused to change " + p.Short(name)
	switch e := p.behind(name); {
	case p.isClosed(name) && e.Access == Writable && e.Path == path.Dir(name):
		return text + ", since the client uses such names; choose another", ""
	case p.IsDenied(name) || e.Cause == byAsk:
		return text + ": " + e.Why, ""
	case p.Protects(e) && e.Cause != asReliedOn:
		return text + ", which is protected (" + e.Why + "); make that change outside the sandbox", ""
	}
	folder = path.Dir(name)
	if folder == p.Places.Home || folder == "/" {
		// Opening all of that would be bad advice.
		folder = name
		if !exists(name) {
			return text + ", which is outside the project; create it first, and then " + p.HowToAllow("--write", "filesystem.allowWrite", p.outsideName(name)), folder
		}
	}
	return text + ", which is outside the project; " + p.HowToAllow("--write", "filesystem.allowWrite", p.outsideName(folder)), folder
}

// WhyUnseen explains why the command cannot read a path that exists outside, or returns "".
func (p *Plan) WhyUnseen(name string) string {
	switch e := p.EntryAt(name); {
	case slices.Contains(p.LateMasks, name) && e.Access.Persists():
		return fmt.Sprintf("the sandbox hid %s once it was made, so it read as empty", p.Short(name))
	case !e.Access.Masks() || name == e.Path && e.Access == Private || !exists(name):
		return ""
	case e.Access == Private:
		return fmt.Sprintf("the sandbox has its own %s, so %s is not there; %s", e.Path, name, p.HowToAllow("--read", "filesystem.allowRead", name))
	case e.ReadsEmpty:
		return fmt.Sprintf("the sandbox hid %s, so it read as empty: %s", p.Short(e.Path), e.Why)
	case e.Cause != asCredentials:
		return fmt.Sprintf("the sandbox hid %s: %s", p.Short(name), e.Why)
	}
	return fmt.Sprintf("the sandbox hid %s, which may hold credentials; %s", p.Short(name), p.HowToAllow("--read", "filesystem.allowRead", p.outsideName(name)))
}

// outsideName means the same in a flag and in any settings file.
func (p *Plan) outsideName(name string) string {
	if rest, ok := disk.Beneath(p.Places.Home, name); ok {
		return path.Join("~", rest)
	}
	return name
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
