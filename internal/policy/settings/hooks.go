package settings

import (
	"fmt"
	"time"

	"github.com/tailscale/hujson"

	"github.com/wicket/wicket/internal/base/effect"
)

func (f *file) readHooks(hooks *hujson.Value) {
	if kindOf(hooks) == listKind && len(hooks.Value.(*hujson.Array).Elements) > 0 {
		f.reject(hooks, `"hooks" must be an object with a list for each event`)
	}
	for event, groups := range f.members(hooks) {
		if groups != f.member(hooks, event) {
			continue
		}
		if kindOf(groups) != listKind && kindOf(groups) != noKind {
			f.badHook(event, groups)
		}
		for group := range elements(groups) {
			f.readHookGroup(event, group)
		}
	}
}

func (f *file) readHookGroup(event string, group *hujson.Value) {
	matcher, handlers := f.member(group, "matcher"), f.member(group, "hooks")
	if kindOf(handlers) != listKind || matcher != nil && kindOf(matcher) != stringKind {
		f.badHook(event, group)
	}
	for handler := range elements(handlers) {
		if !f.isValidHandler(handler) {
			f.badHook(event, handler)
		}
		hook := f.hook(event, group, handler)
		hook.Layer = f.layer
		f.hooks = append(f.hooks, hook)
	}
}

func (d *document) isValidHandler(handler *hujson.Value) bool {
	if timeout := d.member(handler, "timeout"); timeout != nil && kindOf(timeout) != numberKind {
		return false
	}
	switch d.str(d.member(handler, "type")) {
	case "command":
		return kindOf(d.member(handler, "command")) == stringKind
	case "http", "mcp_tool", "prompt", "agent":
		return true
	}
	return false
}

// badHook reports a malformed hook. The client skips it, or the whole file if the hook could have refused a call.
func (f *file) badHook(event string, value *hujson.Value) {
	message := fmt.Sprintf(`a %.40s hook must have the form [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]`, event)
	if event == "PreToolUse" || event == permissionRequest {
		f.reject(value, message)
	} else {
		f.warn(value, BadValue, message+"; this one is skipped")
	}
}

func (d *document) hook(event string, group, handler *hujson.Value) Hook {
	hook := Hook{
		Event:           event,
		Matcher:         d.str(d.member(group, "matcher")),
		Type:            HookType(d.str(d.member(handler, "type"))),
		Position:        d.position(handler),
		BlocksOnFailure: d.str(d.member(handler, "onFailure")) == "block",
		If:              d.str(d.member(handler, "if")),
		Async:           isTrue(d.member(handler, "async")) || isTrue(d.member(handler, "asyncRewake")),
	}
	if matcher := d.member(group, "matcher"); matcher != nil {
		hook.MatcherLine = d.lineAt(matcher.StartOffset)
	}
	if timeout := d.member(handler, "timeout"); kindOf(timeout) == numberKind {
		const longest = 365 * 24 * 60 * 60 // far below where a Duration overflows
		hook.Timeout = time.Duration(max(0, min(timeout.Value.(hujson.Literal).Float(), longest)) * float64(time.Second))
	}
	if hook.Type == HTTPHook {
		hook.HTTP = &HookRequest{URL: d.str(d.member(handler, "url")), Headers: map[string]string{}, AllowedEnvVars: d.strs(d.member(handler, "allowedEnvVars"))}
		for name, value := range d.members(d.member(handler, "headers")) {
			hook.HTTP.Headers[name] = d.str(value)
		}
	}
	if hook.Type != CommandHook && hook.Type != "" {
		return hook
	}
	hook.Command, hook.Shell = d.str(d.member(handler, "command")), d.str(d.member(handler, "shell"))
	if args := d.member(handler, "args"); kindOf(args) == listKind {
		hook.Args = append([]string{}, d.strs(args)...)
	}
	return hook
}

// ShellText writes a command hook for a shell.
func (h Hook) ShellText() string {
	if h.Args == nil {
		return h.Command
	}
	return effect.Quote(h.Words()...)
}
