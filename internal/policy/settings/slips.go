package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/rule"
)

// restrictingKeys are the keys of "permissions" that can only restrict, and so count when they are misspelt or misplaced.
var restrictingKeys = []string{
	"deny", "ask", "disableBypassPermissionsMode", "disableAutoMode",
	"blockReadsOutsideWorkingDirectories", "blockWritesOutsideWorkingDirectories", "denyInsteadOfPrompting",
}

// meantKey returns the one of the known keys that a name spells or misspells, or "".
func meantKey(name string, known []string) string {
	if slices.Contains(known, name) {
		return name
	}
	return effect.Nearest(name, known)
}

// readStrayKey keeps what a key restricts that the client does not read: a misspelt one, or one outside "permissions".
func (f *file) readStrayKey(parent, key string, value *hujson.Value) {
	meant := meantKey(key, restrictingKeys)
	if key == "denied" || key == "disallow" || key == "disallowedTools" {
		meant = "deny"
	}
	// A source of its own keeps a negation here from cancelling a rule that the client reads.
	switch {
	case meant == "deny" && kindOf(value) == listKind:
		f.strayDeny = f.appendRules(f.strayDeny, value, rule.Deny, new(*f.source))
	case meant == "ask" && kindOf(value) == listKind:
		f.strayAsk = f.appendRules(f.strayAsk, value, rule.Ask, new(*f.source))
	case f.restrictions.named(meant) != nil && !f.saysNo(value):
		f.readRestriction(value, f.restrictions.named(meant))
	default:
		if parent == "" && kindOf(value) == objectKind && effect.Nearest(key, []string{"permissions"}) != "" {
			for name, value := range f.members(value) {
				f.readStrayKey(key+".", name, value)
			}
		}
		return
	}
	f.strayKeys = append(f.strayKeys, parent+key)
	f.warn(value, MistakenKey, fmt.Sprintf(`Claude Code does not read %.60q; Wicket takes it for %q in "permissions"`, parent+key, meant))
}

// meantMode returns the mode that a mistyped name means, if that mode lets nothing run unasked.
func meantMode(name string) Mode {
	meant := meantKey(name, []string{string(Default), "manual", string(Plan), string(DontAsk)})
	mode, _ := ParseMode(meant)
	return mode
}

func slipWarning(text string, list rule.List, slip *rule.Slip) string {
	return fmt.Sprintf("the %s rule %.80q is mistyped: %s; only Wicket takes it for %.200s", list, text, slip.Cause, strings.Join(slip.Meant, " and "))
}
