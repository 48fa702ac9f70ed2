package settings

import (
	"cmp"
	"fmt"

	"github.com/tailscale/hujson"

	"github.com/wicket/wicket/internal/policy/rule"
)

// mayLoosen reports whether Wicket's own options in this file can loosen what another sets.
func (f *file) mayLoosen() bool { return (f.layer == User || f.layer == Managed) && !f.ignored }

// loosens reports whether the file's layer may loosen, and warns if not.
func (f *file) loosens(value *hujson.Value, what string) bool {
	if f.layer != User && f.layer != Managed {
		f.warn(value, WrongLayer, what+" counts only in user or managed settings")
		return false
	}
	return true
}

// readOwnOptions reads the "wicket" key. A value that is not understood never loosens anything.
func (f *file) readOwnOptions(options *hujson.Value) {
	if kindOf(options) != objectKind {
		f.warn(options, BadValue, `"wicket" is skipped because it is not an object`)
	}
	for key, value := range f.members(options) {
		switch key {
		case "bypassNeedsSandbox":
			f.warnUnless(booleanKind, key, value)
			if !f.saysNo(value) || isFalse(value) && f.loosens(value, `switching "bypassNeedsSandbox" off`) {
				f.needsSandbox = value
			}
		case "snapshots": // a project cannot switch them on either, since a person may have a reason to keep no copies
			if kindOf(value) != booleanKind {
				f.warn(value, BadValue, `"snapshots" is skipped because it is not true or false`)
			} else if f.loosens(value, `"snapshots"`) {
				f.snapshots = value
			}
		case "sandboxCommands": // on, it removes questions, and off, it removes the sandbox
			f.warnUnless(booleanKind, key, value)
			if kindOf(value) == booleanKind && f.loosens(value, `"sandboxCommands"`) {
				f.sandboxCommands = value
			}
		case "reviewer":
			f.readReviewer(value)
		case "sendGate":
			f.readGate(value)
		default:
			f.warn(value, BadValue, fmt.Sprintf(`"wicket" has no option %.40q`, key))
		}
	}
}

// mergeSwitches takes the user's and then the administrator's choice. Every other file can only switch bypassNeedsSandbox on.
func (p *Policy) mergeSwitches(files []*file) {
	var tightened *rule.Position
	for _, f := range files {
		if f.snapshots != nil && f.mayLoosen() {
			p.NoSnapshots = f.positionIf(isFalse(f.snapshots), f.snapshots)
		}
		if f.sandboxCommands != nil {
			p.SandboxCommands = f.positionIf(isTrue(f.sandboxCommands), f.sandboxCommands)
		}
		switch value := f.needsSandbox; {
		case value == nil:
		case f.mayLoosen():
			p.BypassNeedsSandbox = f.positionIf(!isFalse(value), value)
		case !isFalse(value):
			tightened = new(f.position(value))
		}
	}
	p.BypassNeedsSandbox = cmp.Or(p.BypassNeedsSandbox, tightened)
}
