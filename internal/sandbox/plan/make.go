package plan

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

// maxEntries stays well below the kernel's limit on mounts.
const maxEntries = 20_000

// planner gathers mount rules, and then resolves them into the entries of a plan.
type planner struct {
	*Plan
	policy    *settings.Policy
	keys      *settings.Sandbox
	request   Request
	pathRules decide.PathRules
	files     *disk.Cached

	mountRules []mountRule
	// workdirs are the real paths of the project and the other working directories.
	workdirs []string
	// missingCredentials are the well-known places that hold nothing yet.
	missingCredentials []string

	// gitConfig is what git inside must know beyond its own files.
	gitConfig string

	runIdentity identity
	// npmRoots is the file of certificates that npm's settings name.
	npmRoots string

	env      environment
	problems []error
	// invalidDeny is a denied host that could not be parsed.
	invalidDeny error
}

// Make works out the plan for one run. It fails if the settings cannot be read, since their denies are then unknown.
func Make(policy *settings.Policy, request Request) (*Plan, error) {
	if len(policy.Broken) > 0 {
		return nil, fmt.Errorf("the settings cannot be read, so their denies are not known: %s", policy.Broken[0])
	}
	p := &planner{
		Plan:   &Plan{Places: policy.Places, Command: request.Command, Nested: request.Nested, GrantTTL: policy.SendGate.TTL},
		policy: policy, keys: policy.Sandbox(), request: request, files: &disk.Cached{Files: disk.OS{}},
		env: slices.Clone(request.Env),
	}
	p.Dir = p.files.Real(cmp.Or(request.Dir, policy.Places.Project))
	p.pathRules = decide.PathRulesOf(policy, decide.Machine{Files: p.files, Getenv: p.env.get, Executable: func() string { return request.Executable }})
	p.MayShareProc = p.keys.MayShareProc || system.InSandbox()
	agent := findAgent(request.Command)

	p.hideVariables(agent)
	unchanged := slices.Clone(p.env)
	p.IsSession, p.Network.HasNoFlags = request.Session != nil, request.Session != nil
	p.openWorkingDirectories()
	p.addDefaults()
	p.addFlags()
	p.addAgent(agent)
	p.protectOwnFiles(agent)
	p.addAllows()
	repo := p.addRepository()
	p.addRules()
	p.addNetwork()
	p.allowSigning(repo)
	p.showRegistries()
	p.maskListed()
	p.maskAgentKeys(agent)
	p.shareTemporaryFolder()
	p.showNeeded()
	p.resolve()
	p.maskAgentCopies(agent)
	p.finishMasks()
	p.addLateMasks()
	p.keepDeniedWorktreesOut()
	p.hideMasksFromGit(repo)
	p.configureGit(repo)
	p.Env = p.env.with(p.request.Variables)
	p.EnvFor = p.sameChanges(unchanged)

	if len(p.Entries) > maxEntries {
		p.fail("the rules match %d paths, and a sandbox holds at most %d; deny their folder instead", len(p.Entries), maxEntries)
	}
	if p.AccessTo(p.Dir) == Hidden {
		p.fail("the working directory %s is hidden", p.Dir)
	}
	if len(p.problems) > 0 {
		return nil, p.problems[0]
	}
	return p.Plan, nil
}

// Prepare is Make for a run that is about to start: it also creates the folders that the plan needs.
func Prepare(policy *settings.Policy, request Request) (*Plan, error) {
	p, err := Make(policy, request)
	if err != nil || len(p.Creates) == 0 {
		return p, err
	}
	for _, folder := range p.Creates {
		// Where that fails, as in a read-only home, the command cannot create it either, or finds a placeholder.
		_ = os.MkdirAll(folder, 0o700)
	}
	return Make(policy, request)
}

func (p *planner) fail(format string, values ...any) {
	p.problems = append(p.problems, fmt.Errorf(format, values...))
}

func (p *planner) note(gap Gap) {
	if !slices.Contains(p.Unenforced, gap) {
		p.Unenforced = append(p.Unenforced, gap)
	}
}

// workAccess is the access to what the command is there to change.
func (p *planner) workAccess() Access {
	if p.request.Throwaway {
		return Throwaway
	}
	return Writable
}

func (p *planner) openWorkingDirectories() {
	project, home := p.files.Real(p.Places.Project), p.files.Real(p.Places.Home)
	p.workdirs = []string{project}
	switch {
	case !disk.Contains(project, home):
		p.add(mountRule{path: project, action: giveAccess, access: p.workAccess(), why: "the project", builtIn: true})
	case p.request.Throwaway:
		p.fail("the project %s holds the home folder; start a throwaway run in a project's own folder", project)
	case !slices.ContainsFunc(p.request.Write, func(name string) bool { return disk.Contains(p.files.Real(name), project) }):
		// Whatever is written there runs at the next login.
		p.note(Gap{What: "the project " + project, Why: "it holds the home folder, so it stays read-only; --write opens it", Warns: true})
	}
	for _, dir := range p.policy.Directories {
		p.workdirs = append(p.workdirs, p.files.Real(dir.Path))
		if !dir.FromRepository || !p.keys.LocksRepository {
			p.add(mountRule{path: dir.Path, action: giveAccess, access: p.workAccess(), why: "additionalDirectories"})
		}
	}
}

func (p *planner) addFlags() {
	for _, flag := range [...]struct {
		name   string
		paths  []string
		action action
	}{{"--write", p.request.Write, giveAccess}, {"--read", p.request.Read, unmask}, {"--hide", p.request.Hide, mask}} {
		for _, name := range flag.paths {
			name = disk.Join(p.Dir, name)
			if _, err := os.Stat(name); err != nil {
				p.fail("%s: %w", flag.name, err)
			}
			p.add(mountRule{path: name, action: flag.action, access: Writable, why: flag.name, cause: byFlag})
		}
	}
	for _, name := range p.request.Sockets {
		p.addSocket(disk.Join(p.Dir, name), "--socket", byFlag)
	}
	if lock := p.keys.ManagedReadsOnly; lock != nil && len(p.request.Read) > 0 {
		p.fail("--read is not allowed: allowManagedReadPathsOnly is set (%s)", lock)
	}
	if lock := p.keys.ManagedDomainsOnly; lock != nil && len(p.request.Hosts)+len(p.request.Reach) > 0 {
		p.fail("--host and --reach are not allowed: allowManagedDomainsOnly is set (%s)", lock)
	}
}

func keyAt(key string, value settings.Value) string {
	return "sandbox." + key + " (" + value.Position.String() + ")"
}

func (p *planner) neededPaths() []string {
	return slices.Concat(p.workdirs, p.pathRules.OwnFiles, strings.Split(p.env.get("PATH"), ":"),
		[]string{p.Dir, p.Places.Home}, p.request.Command[:min(len(p.request.Command), 1)])
}

// showNeeded shows, read-only, those entries of a private folder such as /tmp that the run needs.
func (p *planner) showNeeded() {
	needed := p.neededPaths()
	var private []string
	for _, m := range p.mountRules {
		switch {
		case m.action == giveAccess && m.access == Private:
			private = append(private, m.path)
		case m.opens():
			needed = append(append(needed, m.path), m.links...)
		}
	}
	var shown []string
	for _, name := range needed {
		forms := [...]string{name, p.files.Real(disk.Join(p.Dir, name))}
		for _, folder := range private {
			for _, form := range forms {
				rest, beneath := disk.Beneath(folder, form)
				first, _, _ := strings.Cut(rest, "/")
				if top := disk.Child(folder, first); beneath && first != "" && !slices.Contains(shown, top) {
					shown = append(shown, top)
					p.add(mountRule{path: top, action: showInPrivate, why: "the run needs it"})
				}
			}
		}
	}
}
