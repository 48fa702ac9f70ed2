package plan

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/rule"
)

// Session says whose commands a sandbox runs.
type Session struct {
	ID string
	// SharesTemp opens the real /tmp. The client writes there under names that can be guessed, so it needs a sandbox that can guard names.
	SharesTemp bool

	identity identity
}

// isClosed reports whether a path starts with one of the ClosedPrefixes.
func (p *Plan) isClosed(name string) bool {
	return slices.ContainsFunc(p.ClosedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (p *planner) shares(folder string) bool {
	return p.IsSession && p.request.Session.SharesTemp && folder == temporaryFolder
}

// shareTemporaryFolder opens /tmp, except for what the client keeps there and what programs outside rely on.
func (p *planner) shareTemporaryFolder() {
	if !p.IsSession {
		return
	}
	if shared := p.files.Real(temporaryFolder); p.shares(temporaryFolder) {
		for _, name := range p.neededPaths() {
			rest, beneath := disk.Beneath(shared, p.files.Real(disk.Join(p.Dir, name)))
			first, _, _ := strings.Cut(rest, "/")
			top := disk.Child(shared, first)
			isOpened := func(m mountRule) bool { return m.path == top && m.action == giveAccess }
			if beneath && first != "" && p.exists(top) && !slices.ContainsFunc(p.mountRules, isOpened) {
				p.add(mountRule{path: top, action: giveAccess, access: ReadOnly, why: "programs outside rely on it", cause: asReliedOn})
			}
		}
		p.add(mountRule{path: shared, action: giveAccess, access: Writable, why: "shared with the client's tools"})
	}
	given, temporary := environment(p.request.Env), client.Claude.Temporary
	base := p.files.Real(cmp.Or(given.get(temporary.Variable), given.get("TMPDIR"), temporaryFolder))
	for _, prefix := range temporary.Prefixes {
		p.ClosedPrefixes = append(p.ClosedPrefixes, path.Join(base, prefix), path.Join(p.files.Real(temporaryFolder), prefix))
	}
	p.ClosedPrefixes = slices.Compact(p.ClosedPrefixes)
	const why = "Claude Code's own files"
	own := path.Join(base, temporary.Prefixes[0]+strconv.Itoa(os.Geteuid()))
	p.addIfExists(mountRule{path: own, action: mask, why: why})
	// The model is told to read its tasks' output there, and to keep its drafts there.
	sessions, _ := filepath.Glob(path.Join(own, "*", "*"))
	for _, folder := range sessions {
		if path.Base(folder) == p.request.Session.ID {
			p.add(mountRule{path: folder, action: giveAccess, access: ReadOnly, why: why})
			p.addIfExists(mountRule{path: path.Join(folder, temporary.Drafts), action: giveAccess, access: Writable, why: "the session's drafts"})
		}
	}
}

// restricting lists the rules that the sandbox holds by refusing.
func (p *planner) restricting() (rules []*rule.Rule, areas []rule.Area) {
	if !p.IsSession {
		return p.policy.Deny, p.pathRules.Areas[rule.Deny]
	}
	return slices.Concat(p.policy.Deny, p.policy.Ask), slices.Concat(p.pathRules.Areas[rule.Deny], p.pathRules.Areas[rule.Ask])
}

// HasSameMounts reports whether a running sandbox can go over to another plan.
func (p *Plan) HasSameMounts(other *Plan) bool {
	sameEntry := func(a, b Entry) bool {
		a.Why, b.Why, a.Cause, b.Cause = "", "", 0, 0 // a rule may have moved to another line
		return reflect.DeepEqual(a, b)
	}
	return slices.EqualFunc(p.Entries, other.Entries, sameEntry) && slices.Equal(p.LateMasks, other.LateMasks) && reflect.DeepEqual(p.Seeds, other.Seeds) &&
		slices.EqualFunc(p.Sockets, other.Sockets, func(a, b Socket) bool { return a.Path == b.Path }) && p.AllSockets == other.AllSockets
}
