package plan

import (
	"cmp"
	"path"
	"slices"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/system"
)

// pathState is the outcome of the mount rules at and above a path.
type pathState struct {
	path string
	// access is what the command could do without the mask.
	access Access
	// maskedAs is Hidden or Private if isMasked.
	maskedAs Access
	isMasked bool
	// isMaskedByUser is set while the mask is one that the person asked for.
	isMaskedByUser bool
	// Each of these is the reason of the rule of that name that holds here, or "".
	protectedBy, keptReadOnlyBy, keptMaskedBy string
	// entry is the index of the nearest entry, or -1.
	entry int
}

func (s pathState) effective() Access {
	if s.isMasked {
		return s.maskedAs
	}
	return s.access
}

// comparePaths puts all that lies beneath a folder right after it.
func comparePaths(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}

// resolve turns the mount rules into entries, from the root down.
func (p *planner) resolve() {
	p.dropRedirected()
	slices.SortStableFunc(p.mountRules, func(a, b mountRule) int { return cmp.Or(comparePaths(a.path, b.path), a.action.compare(b.action)) })
	stack := []pathState{{path: "/", access: ReadOnly, entry: -1}}
	for rest := p.mountRules; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].path == rest[0].path {
			count++
		}
		for !disk.Contains(stack[len(stack)-1].path, rest[0].path) {
			stack = stack[:len(stack)-1]
		}
		stack, rest = append(stack, p.resolvePath(stack[len(stack)-1], rest[:count])), rest[count:]
	}
	for _, m := range p.mountRules {
		for _, link := range m.links {
			if !m.opens() && m.action != showInPrivate {
				p.pin(p.IndexAt(link), link)
			}
		}
	}
	for i := range p.Entries {
		slices.SortFunc(p.Entries[i].Pins, comparePaths)
		p.Entries[i].Pins = slices.Compact(p.Entries[i].Pins)
	}
	slices.Sort(p.Protected)
	p.Protected = slices.Compact(p.Protected)
}

// addLateMasks lists the paths to hide that do not exist yet. A placeholder would be in the way of the person who makes one.
func (p *planner) addLateMasks() {
	var shown []string
	for _, m := range p.mountRules {
		if !m.exists && m.opens() {
			shown = append(shown, m.path)
		}
	}
	for _, name := range p.missingCredentials {
		// What the command makes itself, such as an agent's sign-in, is no secret from it.
		if p.AccessTo(name) == ReadOnly && !slices.Contains(shown, name) {
			p.LateMasks = append(p.LateMasks, name)
		}
	}
	for _, m := range p.mountRules {
		if m.masks() && !m.exists && !m.isReserved && !p.AccessTo(m.path).Masks() {
			p.LateMasks = append(p.LateMasks, m.path)
			p.note(Gap{What: m.why, Why: "it does not exist yet, and is hidden a moment after it is made"})
		}
	}
}

// dropRedirected takes out what a setting opens through a link that an earlier run could have planted.
func (p *planner) dropRedirected() {
	var writable []string
	for _, m := range p.mountRules {
		if m.action == giveAccess && m.access.Persists() {
			writable = append(writable, m.path)
		}
	}
	isWritable := func(name string) bool {
		return slices.ContainsFunc(writable, func(dir string) bool { return disk.Contains(dir, name) })
	}
	p.mountRules = slices.DeleteFunc(p.mountRules, func(m mountRule) bool {
		at := slices.IndexFunc(m.links, isWritable)
		if at < 0 || !m.opens() || m.isFlag() {
			return false
		}
		p.note(Gap{What: m.why, Why: m.links[at] + " is a link that the command can change; name " + m.path + " itself", Warns: true})
		return true
	})
}

// resolvePath applies the mount rules for one path, and adds an entry if they change anything.
func (p *planner) resolvePath(above pathState, mountRules []mountRule) pathState {
	here := above
	here.path = mountRules[0].path
	entry := Entry{Path: here.path, Parent: above.entry}
	flag := "" // the one that opened this path
	for _, m := range mountRules {
		if !m.exists && (!m.isReserved || !above.effective().TakesChanges()) {
			continue
		}
		// A cache is opened only by default, so inside a folder that the person hides it starts empty.
		if m.access == Scratch && !m.builtIn && here.isMaskedByUser && !slices.ContainsFunc(mountRules, func(m mountRule) bool { return m.action == unmask }) {
			m.access = Private
		}
		before := here.effective()
		p.apply(&here, m)
		if flag != "" && here.effective().isWeakerThan(before) {
			p.note(Gap{What: flag, Why: here.path + " stays " + here.effective().String() + ": " + m.why, Warns: true})
		}
		if m.isFlag() && !m.restricts() {
			flag = m.why
		}
		if here.effective() != before || m.action == replaceContent && !here.isMasked {
			entry.Why, entry.IsDir, entry.Missing, entry.Content, entry.Fallback = m.why, m.isDir, !m.exists, nil, m.fallback
			entry.Cause, entry.IsCache = m.cause, m.isCache && m.access == Scratch
			if !m.exists || m.action == replaceContent {
				entry.Content = m.content
			}
		}
	}
	entry.Access = here.effective()
	entry.ReadsEmpty = entry.Access == Hidden && p.isWorkedIn(here.path) && above.effective().Persists()
	if entry.Access == ReadOnly && here.keptReadOnlyBy == "" {
		entry.Exception = exceptionOf(mountRules)
	}
	if entry.Access == above.effective() && entry.Content == nil {
		return here
	}
	if here.path == "/" || here.path == "/dev" || disk.Contains("/proc", here.path) || disk.Contains(system.SandboxFolder, here.path) {
		p.fail("%s: %s cannot be made %s", entry.Why, here.path, entry.Access)
	}
	p.pin(above.entry, path.Dir(here.path))
	here.entry, p.Entries = len(p.Entries), append(p.Entries, entry)
	return here
}

func exceptionOf(mountRules []mountRule) (exception Exception) {
	for _, m := range mountRules {
		exception = cmp.Or(exception, m.exception)
	}
	return exception
}

func (p *planner) apply(s *pathState, m mountRule) {
	if s.keptMaskedBy != "" {
		if m.opens() {
			p.note(Gap{What: m.why, Why: m.path + " stays hidden: " + s.keptMaskedBy, Warns: !m.builtIn})
		}
		return
	}
	switch m.action {
	case giveAccess:
		p.applyAccess(s, m)
	case showInPrivate, unmask:
		if m.action == unmask || s.maskedAs == Private && !s.isMaskedByUser {
			s.removeMask()
		}
	case protect:
		s.access, s.protectedBy = ReadOnly, m.why
	case keepReadOnly:
		s.access, s.keptReadOnlyBy = ReadOnly, m.why
		p.keptReadOnly = append(p.keptReadOnly, Entry{Path: m.path, Access: ReadOnly, Why: m.why, Cause: m.cause, Parent: -1})
	case replaceContent:
		s.access = ReadOnly
	case maskByDefault, mask, keepMasked:
		// Nothing in a private folder needs hiding.
		if !s.isMasked {
			s.maskedAs, s.isMasked = Hidden, true
		}
		s.isMaskedByUser = s.isMaskedByUser || m.action == mask
		if m.action == keepMasked {
			s.keptMaskedBy = m.why
		}
	}
}

// removeMask shows the real file, so an overlay's access does not come with it.
func (s *pathState) removeMask() {
	if !s.isMasked {
		return
	}
	s.isMasked, s.isMaskedByUser = false, false
	if s.access != Writable {
		s.access = ReadOnly
	}
}

func (p *planner) applyAccess(s *pathState, m mountRule) {
	readOnlyBy := s.keptReadOnlyBy
	if !m.builtIn {
		readOnlyBy = cmp.Or(readOnlyBy, s.protectedBy)
	}
	switch {
	case m.access == Private:
		s.maskedAs, s.isMasked = Private, true
	case m.access == Scratch && s.access.Persists():
	case readOnlyBy != "":
		s.removeMask()
		p.note(Gap{What: m.why, Why: m.path + " stays read-only: " + readOnlyBy, Warns: m.isFlag()})
	case s.access == Throwaway && m.access == Writable:
		// A throwaway run changes nothing in the project, whatever else is allowed.
		s.removeMask()
	default:
		s.access, s.isMasked, s.isMaskedByUser, s.protectedBy = m.access, false, false, ""
	}
}

// pin keeps a path, and its parents beneath an entry, from being moved or removed.
func (p *planner) pin(entry int, name string) {
	if entry < 0 || !p.Entries[entry].Access.TakesChanges() {
		return
	}
	e := &p.Entries[entry]
	for ; len(name) > len(e.Path) && (len(e.Pins) == 0 || e.Pins[len(e.Pins)-1] != name); name = path.Dir(name) {
		e.Pins = append(e.Pins, name)
	}
}
