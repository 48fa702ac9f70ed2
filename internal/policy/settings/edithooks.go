package settings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// hookSite is a hook with the values that lead to it: the root, "hooks", the event's list,
// the group, the group's list and the handler. In a flat file, the handler stands in place of the group.
type hookSite struct {
	hook Hook
	path []*hujson.Value
}

const groupDepth = 3

func (d *document) hookSites() []hookSite {
	var sites []hookSite
	hooks := d.top("hooks")
	for event, groups := range d.members(hooks) {
		if groups != d.member(hooks, event) {
			continue
		}
		for group := range elements(groups) {
			handlers := d.member(group, "hooks")
			if hook, isFlat := d.flatHook(event, group); isFlat {
				sites = append(sites, hookSite{hook, []*hujson.Value{d.root, hooks, groups, group}})
			}
			for handler := range elements(handlers) {
				sites = append(sites, hookSite{d.hook(event, group, handler), []*hujson.Value{d.root, hooks, groups, group, handlers, handler}})
			}
		}
	}
	return sites
}

// flatHook reads a handler that has no group. It has a program in "exec" or shell text in "bash" or "command".
func (d *document) flatHook(event string, handler *hujson.Value) (Hook, bool) {
	hook := d.hook(event, handler, handler)
	hook.BlocksOnFailure = isTrue(d.member(handler, "failClosed"))
	hook.Command = d.str(d.member(handler, "exec"))
	if hook.Command == "" {
		hook.Command, hook.Args = cmp.Or(d.str(d.member(handler, "bash")), d.str(d.member(handler, "command"))), nil
	}
	return hook, hook.Command != "" && d.member(handler, "hooks") == nil
}

// SetHooks makes the wanted entries the only hooks that owned accepts. With none wanted, it only removes.
func (e *Editor) SetHooks(wanted []Entry, owned func(Hook) bool) error {
	// Adding comes first, so that a key which is about to be emptied keeps its place.
	for _, entry := range wanted {
		if err := e.putHook(entry, owned); err != nil {
			return err
		}
	}
	for {
		site, found := e.d.surplusHook(wanted, owned)
		if !found {
			return nil
		}
		if err := e.replace(e.d.withoutHook(site)); err != nil {
			return err
		}
	}
}

// is reports whether the site holds just this hook. One more key, such as "if" or "async", could disarm it.
func (s hookSite) is(hook Entry) bool {
	return s.hook.Event == hook.Event && s.hook.Matcher == hook.Matcher && string(plainJSON(s.path[len(s.path)-1])) == hook.Handler
}

func (d *document) surplusHook(wanted []Entry, owned func(Hook) bool) (hookSite, bool) {
	missing := slices.Clone(wanted)
	for _, site := range d.hookSites() {
		if !owned(site.hook) {
			continue
		}
		i := slices.IndexFunc(missing, site.is)
		if i < 0 {
			return site, true
		}
		missing = slices.Delete(missing, i, i+1)
	}
	return hookSite{}, false
}

// putHook adds an entry that is missing. It replaces an earlier one where that stands, since a client may trust each hook by its place.
func (e *Editor) putHook(entry Entry, owned func(Hook) bool) error {
	if entry.Flat && e.d.top("version") == nil {
		if err := e.Set("version", "1"); err != nil {
			return err
		}
	}
	d, sites := e.d, e.d.hookSites()
	if slices.ContainsFunc(sites, func(site hookSite) bool { return site.is(entry) }) {
		return nil
	}
	for _, site := range sites {
		old, isFlat := site.path[len(site.path)-1], len(site.path)-1 == groupDepth
		if owned(site.hook) && site.hook.Event == entry.Event && site.hook.Matcher == entry.Matcher && isFlat == entry.Flat {
			return e.replace(d.text[:old.StartOffset] + d.layout().render("", entry.Handler, d.indentAt(old.StartOffset)) + d.text[old.EndOffset:])
		}
	}
	return e.addHook(entry)
}

func (e *Editor) addHook(hook Entry) error {
	group := fmt.Sprintf(`{"matcher":%s,"hooks":[%s]}`, quoteJSON(hook.Matcher), hook.Handler)
	if hook.Flat {
		group = hook.Handler
	} else if hook.Matcher == "" {
		group = `{"hooks":[` + hook.Handler + `]}`
	}
	return e.appendTo("hooks."+hook.Event, group)
}

func quoteJSON(text string) string { return string(hujson.String(text)) }

// withoutHook returns the text without the handler and without the containers that only it fills.
func (d *document) withoutHook(site hookSite) string {
	depth := len(site.path) - 1
	for ; depth > 1; depth-- {
		container := site.path[depth-1]
		// A group's matcher means nothing without its handlers.
		holdsMore := depth-1 != groupDepth && len(itemsOf(container)) > 1
		if holdsMore || d.hasCommentsBeside(container) || d.overrides(site.path[depth-2], container) {
			break
		}
	}
	if depth-1 == groupDepth {
		// A group that stays must keep its list, or the client drops the file.
		depth++
	}
	return d.removed(site.path[depth-1], site.path[depth])
}

// overrides reports whether the value hides an earlier member of the same name, which its removal would bring back.
func (d *document) overrides(object, value *hujson.Value) bool {
	var earlier []string
	for name, member := range d.members(object) {
		if member == value {
			return slices.Contains(earlier, name)
		}
		earlier = append(earlier, name)
	}
	return false
}
