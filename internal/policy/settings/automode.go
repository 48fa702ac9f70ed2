package settings

import (
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// Defaults is the entry of an AutoMode list that stands for a reviewer's own entries.
const Defaults = "$defaults"

// AutoMode is the prose of the autoMode setting. A list that no file sets holds only Defaults.
type AutoMode struct {
	Environment, Allow, SoftDeny, HardDeny []string
}

// AutoMode joins the lists of the user's settings, --settings and the managed settings.
func (p *Policy) AutoMode() AutoMode {
	return AutoMode{
		Environment: p.prose("environment", false), Allow: p.prose("allow", false),
		SoftDeny: p.prose("soft_deny", true), HardDeny: p.prose("hard_deny", true),
	}
}

// prose joins one list. What the client would not read counts only if it restricts, and never displaces the defaults.
func (p *Policy) prose(key string, restricts bool) []string {
	var entries, salvaged []string
	for _, f := range p.files {
		inForce := f.top("autoMode", key)
		for _, value := range f.autoModeValues(key) {
			switch {
			case !f.ignored && value == inForce && kindOf(value) == listKind:
				entries = append(entries, f.strs(value)...)
			case restricts:
				salvaged = append(salvaged, f.strs(value)...)
			}
		}
	}
	if len(entries) == 0 {
		entries = []string{Defaults}
	}
	return append(entries, salvaged...)
}

// autoModeValues lists what the file gives a key of autoMode, repeats included. A repository has no say.
func (f *file) autoModeValues(key string) []*hujson.Value {
	var values []*hujson.Value
	for name, options := range f.members(f.root) {
		if name != "autoMode" || f.layer.inRepository() {
			continue
		}
		for name, value := range f.members(options) {
			if name == key {
				values = append(values, value)
			}
		}
	}
	return values
}

func (f *file) classifiesAllShell() bool {
	return slices.ContainsFunc(f.autoModeValues("classifyAllShell"), func(value *hujson.Value) bool { return !f.saysNo(value) })
}

// checkAutoMode warns of values of the wrong type. An unknown key may be a newer client's.
func (f *file) checkAutoMode(options *hujson.Value) {
	if f.layer.inRepository() {
		return
	}
	if kindOf(options) != objectKind {
		f.warn(options, BadValue, `"autoMode" is skipped because it is not an object`)
	}
	for key, value := range f.members(options) {
		switch key {
		case "environment", "allow", "soft_deny", "hard_deny":
			f.warnUnless(listKind, key, value)
			for entry := range elements(value) {
				if kindOf(entry) != stringKind {
					f.warn(entry, BadValue, fmt.Sprintf("an entry of %q is skipped because it is not a string", key))
				}
			}
		case "classifyAllShell":
			f.warnUnless(booleanKind, key, value)
		}
	}
}
