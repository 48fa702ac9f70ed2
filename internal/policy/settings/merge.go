package settings

import (
	"cmp"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/wicket/wicket/internal/policy/rule"
)

// merge weighs the files, which come lowest rank first, and the flags against each other.
func (p *Policy) merge(files []*file, flags flagLayer) {
	for _, f := range files {
		p.restrict(f.restrictions)
		p.Warnings = append(p.Warnings, f.warnings...)
		if f.ignored {
			continue
		}
		p.MainAgent = cmp.Or(f.str(f.top("agent")), p.MainAgent)
		if folder := f.str(f.top("plansDirectory")); folder != "" {
			p.PlansDirectory = p.Places.expand(folder)
		}
		p.plugins = append(p.plugins, f.plugins...)
		for _, path := range f.directories {
			p.addDirectory(path, f.layer.inRepository())
		}
	}
	p.restrict(p.Flags.restrictions())
	p.MainAgent = cmp.Or(p.Flags.Agent, p.MainAgent)
	for _, path := range p.Flags.Directories {
		p.addDirectory(path, false)
	}
	p.mergeRules(files, flags)
	p.mergeMode(files, flags.mode)
	p.mergePluginOnly(files)
	p.mergeHooks(files)
	p.mergeGate(files)
	p.mergeSwitches(files)
	p.mergeReviewer(files)
	p.ClassifyAllShell = slices.ContainsFunc(files, (*file).classifiesAllShell)
}

func (p *Policy) addDirectory(path string, fromRepository bool) {
	if path != "" {
		p.Directories = append(p.Directories, Directory{Path: p.Places.expand(path), FromRepository: fromRepository})
	}
}

// mergeRules puts the highest layer first, so that an explanation names the rule that is hardest to change.
func (p *Policy) mergeRules(files []*file, flags flagLayer) {
	// A lock that is mistyped, or in a file that the client ignores, takes away allow rules and nothing else.
	lockedInDoubt := false
	for _, f := range files {
		lock := f.managedValue("allowManagedPermissionRulesOnly")
		switch {
		case lock == nil:
		case f.ignored || kindOf(lock) != booleanKind:
			lockedInDoubt = lockedInDoubt || !f.saysNo(lock)
		default:
			p.AllowManagedRulesOnly = f.positionIf(isTrue(lock), lock)
		}
	}
	locked := p.AllowManagedRulesOnly != nil

	for _, f := range slices.Backward(files) {
		if locked && f.layer != Managed {
			break
		}
		p.Deny, p.Ask = append(p.Deny, f.deny...), append(p.Ask, f.ask...)
		if !f.ignored && (f.layer == Managed || !lockedInDoubt) {
			p.Allow = append(p.Allow, f.allow...)
		}
	}
	p.Deny, p.Ask = append(p.Deny, flags.rules[rule.Deny]...), append(p.Ask, flags.rules[rule.Ask]...)
	if !locked && !lockedInDoubt {
		p.Allow = append(p.Allow, flags.rules[rule.Allow]...)
	}
}

func (p *Policy) mergeMode(files []*file, flag Mode) {
	mode := Default
	for _, f := range files {
		if f.mode != "" && (!f.ignored || f.mode.IsStricterThan(mode)) {
			mode = f.mode
		}
	}
	p.DefaultMode = cmp.Or(flag, mode)
	if p.DefaultMode == Bypass && p.DisableBypass != nil || p.DefaultMode == Auto && p.DisableAuto != nil {
		p.DefaultMode = Default
	}
}

func (p *Policy) mergePluginOnly(files []*file) {
	for _, f := range files {
		value := f.managedValue("strictPluginOnlyCustomization")
		if value == nil || f.ignored {
			continue
		}
		if kindOf(value) == booleanKind {
			p.PluginOnlyHooks = f.positionIf(isTrue(value), value)
			p.PluginOnlyAgents = p.PluginOnlyHooks
		}
		parts := f.strs(value)
		p.PluginOnlyHooks = cmp.Or(f.positionIf(slices.Contains(parts, "hooks"), value), p.PluginOnlyHooks)
		p.PluginOnlyAgents = cmp.Or(f.positionIf(slices.Contains(parts, "agents"), value), p.PluginOnlyAgents)
	}
}

func (p *Policy) mergeHooks(files []*file) {
	for _, f := range files {
		if f.ignored {
			continue
		}
		if value := f.top("disableAllHooks"); kindOf(value) == booleanKind {
			p.DisableAllHooks = f.positionIf(isTrue(value), value)
			p.managedHooksOff = isTrue(value) && f.layer == Managed
		}
		if value := f.managedValue("allowManagedHooksOnly"); value != nil {
			p.AllowManagedHooksOnly = f.positionIf(!isFalse(value), value)
		}
	}
	for _, f := range files {
		_, switchedOff := p.HooksOff(f.layer)
		for _, hook := range f.hooks {
			hook.Inactive = f.ignored || switchedOff != nil
			p.Hooks = append(p.Hooks, hook)
		}
	}
}

// HooksOff names the switch that keeps the client from running a layer's hooks. The position is nil if there is none.
func (p *Policy) HooksOff(layer Layer) (name string, position *rule.Position) {
	switch {
	case layer == Managed && !p.managedHooksOff:
		return "", nil
	case p.DisableAllHooks != nil:
		return "disableAllHooks", p.DisableAllHooks
	case p.AllowManagedHooksOnly != nil:
		return "allowManagedHooksOnly", p.AllowManagedHooksOnly
	case p.PluginOnlyHooks != nil:
		return "strictPluginOnlyCustomization", p.PluginOnlyHooks
	case p.Flags.NoCustomization:
		return "--bare or --safe-mode", &rule.Position{File: "the command line"}
	}
	return "", nil
}

// managedValue returns a lock that counts only in managed settings, or nil.
// A later drop-in can lift a lock, but between merged sources the stricter value holds.
func (f *file) managedValue(key string) *hujson.Value {
	if f.layer != Managed || f.fromServer && isFalse(f.top(key)) {
		return nil
	}
	return f.top(key)
}

func (f *file) positionIf(on bool, value *hujson.Value) *rule.Position {
	if !on {
		return nil
	}
	return new(f.position(value))
}
