package settings

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/wicket/wicket/internal/policy/rule"
)

// file is what one settings file says, before it is weighed against the others.
type file struct {
	*document
	layer  Layer
	source *rule.Source

	deny, ask, allow []*rule.Rule
	directories      []string
	mode             Mode
	restrictions     Restrictions
	hooks            []Hook
	plugins          []pluginSwitch
	gate             gateSetting
	snapshots        *hujson.Value
	needsSandbox     *hujson.Value
	sandboxCommands  *hujson.Value
	reviewer         Reviewer
	warnings         []Problem
	malformed        []MalformedRule
	// strayDeny and strayAsk gather the rules under strayKeys, which the client does not read.
	strayDeny, strayAsk []*rule.Rule
	strayKeys           []string
	// withheld holds the allow rules that wait for the folder to be trusted.
	withheld []*rule.Rule

	// fromServer is set for the cache of the server's managed settings.
	fromServer bool
	// ignored is set when the client does not use the file. It then only restricts.
	ignored bool
	// dropped is the first flaw in the file itself that makes the client ignore it.
	dropped *Problem
}

// Restrictions hold once any file or flag sets them. Each is nil when off, and otherwise says where it was set.
type Restrictions struct {
	DisableBypass, DisableAuto, BlockReadsOutside, BlockWritesOutside, DenyInsteadOfPrompting *rule.Position
}

func (r *Restrictions) restrict(more Restrictions) {
	for _, key := range restrictingKeys {
		if position := r.named(key); position != nil {
			*position = cmp.Or(*more.named(key), *position)
		}
	}
}

// named returns the restriction that a key of "permissions" sets, or nil.
func (r *Restrictions) named(key string) **rule.Position {
	switch key {
	case "disableBypassPermissionsMode":
		return &r.DisableBypass
	case "disableAutoMode":
		return &r.DisableAuto
	case "blockReadsOutsideWorkingDirectories":
		return &r.BlockReadsOutside
	case "blockWritesOutsideWorkingDirectories":
		return &r.BlockWritesOutside
	case "denyInsteadOfPrompting":
		return &r.DenyInsteadOfPrompting
	}
	return nil
}

// pluginSwitch is one entry of enabledPlugins.
type pluginSwitch struct {
	id      string
	enabled bool
}

func newFile(d *document, layer Layer, source *rule.Source) *file {
	f := &file{document: d, layer: layer, source: source}
	if d.untidy != nil {
		// The client cannot parse such a file in any layer.
		f.drop(*d.untidy)
	}
	permissions := f.top("permissions")
	for key, value := range d.members(d.root) {
		f.checkKind(key, value, topLevelKind(key))
		switch key {
		case "permissions":
			f.readPermissions(value, value != permissions)
		case "disableAutoMode":
			f.readDisable(key, value, &f.restrictions.DisableAuto)
		case "autoMode":
			f.checkAutoMode(value)
		case "wicket":
			f.readOwnOptions(value)
		default:
			f.readStrayKey("", key, value)
		}
	}
	f.deny, f.ask = append(f.deny, f.strayDeny...), append(f.ask, f.strayAsk...)
	f.readHooks(f.top("hooks"))
	for id, value := range d.members(f.top("enabledPlugins")) {
		f.plugins = append(f.plugins, pluginSwitch{id: id, enabled: isTrue(value) || kindOf(value) == listKind})
	}
	return f
}

// readPermissions reads one "permissions" object. The client sees only the last of a repeated key,
// so an earlier one, which is overridden, counts only where it restricts.
func (f *file) readPermissions(permissions *hujson.Value, overridden bool) {
	if overridden {
		f.warnRepeated("permissions", permissions)
	}
	deny, ask := f.member(permissions, "deny"), f.member(permissions, "ask")
	for key, value := range f.members(permissions) {
		f.checkKind(key, value, permissionsKind(key))
		switch key {
		case "deny":
			f.deny = f.appendRestrictions(f.deny, value, rule.Deny, value != deny)
		case "ask":
			f.ask = f.appendRestrictions(f.ask, value, rule.Ask, value != ask)
		case "disableBypassPermissionsMode", "disableAutoMode":
			f.readDisable(key, value, f.restrictions.named(key))
		case "blockReadsOutsideWorkingDirectories", "blockWritesOutsideWorkingDirectories", "denyInsteadOfPrompting":
			f.readRestriction(value, f.restrictions.named(key))
		default:
			f.readStrayKey("permissions.", key, value)
		}
	}
	if !overridden {
		f.allow = f.appendRules(nil, f.member(permissions, "allow"), rule.Allow, f.source)
		f.readDirectories(f.member(permissions, "additionalDirectories"))
		f.readMode(f.member(permissions, "defaultMode"))
	}
}

func (f *file) appendRestrictions(rules []*rule.Rule, value *hujson.Value, list rule.List, overridden bool) []*rule.Rule {
	if overridden {
		f.warnRepeated(list.String(), value)
	}
	source := f.source
	if len(rules) > 0 {
		// A source of its own keeps a negation in a repeated list from cancelling a rule of the earlier one.
		source = new(*source)
	}
	if kindOf(value) == stringKind {
		return f.appendRule(rules, value, list, source)
	}
	return f.appendRules(rules, value, list, source)
}

func (f *file) appendRules(rules []*rule.Rule, value *hujson.Value, list rule.List, source *rule.Source) []*rule.Rule {
	if kindOf(value) == listKind {
		rules = slices.Grow(rules, len(value.Value.(*hujson.Array).Elements))
	}
	for entry := range elements(value) {
		rules = f.appendRule(rules, entry, list, source)
	}
	return rules
}

func (f *file) appendRule(rules []*rule.Rule, entry *hujson.Value, list rule.List, source *rule.Source) []*rule.Rule {
	if kindOf(entry) == listKind && list != rule.Allow {
		f.warn(entry, BadValue, fmt.Sprintf("Claude Code skips a list inside %q; Wicket keeps its rules", list))
		return f.appendRules(rules, entry, list, source)
	}
	if kindOf(entry) != stringKind {
		f.warn(entry, BadValue, fmt.Sprintf("an entry of %q is skipped because it is not a string", list))
		return rules
	}
	text := f.str(entry)
	rules, slip, err := rule.Append(rules, text, list, source, f.lineAt(entry.StartOffset))
	switch {
	case !utf8.ValidString(text) && err == nil:
		f.warn(entry, BadValue, fmt.Sprintf("this %s rule is not UTF-8 and may never match; save the file as UTF-8", list))
	case slip != nil:
		f.warn(entry, BadRule, slipWarning(text, list, slip))
	case err != nil:
		f.warn(entry, BadRule, fmt.Sprintf("the %s rule %.80q is skipped: %v", list, text, err))
	}
	if err != nil {
		f.malformed = append(f.malformed, MalformedRule{Text: text, List: list, Position: f.position(entry), Cause: err, Slip: slip})
	}
	return rules
}

func (f *file) readDirectories(value *hujson.Value) {
	for entry := range elements(value) {
		if kindOf(entry) != stringKind {
			f.reject(entry, `each entry of "additionalDirectories" must be a string`)
		} else if path := f.str(entry); path != "" {
			f.directories = append(f.directories, path)
		}
	}
}

func (f *file) readMode(value *hujson.Value) {
	if value == nil {
		return
	}
	mode, err := ParseMode(f.str(value))
	switch {
	case err != nil:
		f.reject(value, fmt.Sprintf(`"defaultMode" must be one of %v`, Modes()))
		f.mode = meantMode(f.str(value))
	case f.layer.inRepository() && (mode == Auto || mode == Bypass):
		f.warn(value, WrongLayer, fmt.Sprintf(`"defaultMode": %q does not count in %s settings; the mode is default`, mode, f.layer))
		f.mode = Default
	default:
		f.mode = mode
	}
}

// readDisable reads a restriction whose only valid value is "disable".
func (f *file) readDisable(key string, value *hujson.Value, restriction **rule.Position) {
	if f.str(value) != "disable" {
		f.reject(value, fmt.Sprintf(`%q must be "disable" or left out`, key))
	}
	f.readRestriction(value, restriction)
}

// readRestriction sets it unless the value plainly says no: a mistyped yes must not leave it off.
func (f *file) readRestriction(value *hujson.Value, restriction **rule.Position) {
	if !f.saysNo(value) {
		*restriction = new(f.position(value))
	}
}

func (f *file) saysNo(value *hujson.Value) bool {
	switch f.str(value) {
	case "false", "enable", "allow":
		return true
	}
	return kindOf(value) == noKind || isFalse(value)
}

func (f *file) checkKind(key string, value *hujson.Value, want kind) {
	if want != noKind && kindOf(value) != want {
		f.reject(value, fmt.Sprintf("%q must be %s", key, want))
	}
}

// reject reports a value that breaks the client's schema, which costs any file but a managed one all its keys.
func (f *file) reject(value *hujson.Value, message string) {
	if f.layer == Managed {
		f.warn(value, BadValue, message)
		return
	}
	f.drop(*f.problem(value.StartOffset, message))
}

func (f *file) drop(cause Problem) {
	f.dropped = cmp.Or(f.dropped, new(cause))
	cause.Message += "; Claude Code ignores this whole file, and Wicket keeps only what it restricts"
	f.warnings = append(f.warnings, cause.as(DropsFile))
	f.ignored = true
}

func (f *file) warn(value *hujson.Value, flaw Flaw, message string) {
	f.warnings = append(f.warnings, f.problem(value.StartOffset, message).as(flaw))
}

func (f *file) warnUnless(want kind, key string, value *hujson.Value) {
	if kindOf(value) != want {
		f.warn(value, BadValue, fmt.Sprintf("%q must be %s", key, want))
	}
}

func (f *file) warnRepeated(key string, value *hujson.Value) {
	f.warn(value, RepeatedKey, fmt.Sprintf("%q is repeated below; Claude Code reads only the last, and Wicket keeps what this one restricts", key))
}

// grants reports whether the file holds something that needs the folder to be trusted.
func (f *file) grants() bool { return !f.ignored && (len(f.allow) > 0 || len(f.directories) > 0) }
