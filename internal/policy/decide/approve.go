package decide

import (
	"cmp"
	"strings"

	"github.com/wicket/wicket/internal/analysis/shell"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// approver settles, for one mode, the effects that nothing restricts.
type approver struct {
	*judge
	mode settings.Mode
	// wholeTool is the rule that allows every use of the tool, if any.
	wholeTool *rule.Rule
	// allowedBy holds the rule that allows each Run effect, by index.
	allowedBy []*rule.Rule
}

func (j *judge) newApprover(mode settings.Mode, rules []*rule.Rule) *approver {
	a := &approver{judge: j, mode: mode, allowedBy: make([]*rule.Rule, len(j.effects))}
	if mode == settings.Bypass {
		return a
	}
	for _, r := range rules {
		if r.Specifier == "" && a.wholeTool == nil && (r.NamesTool(j.call.Tool) || r.Tool == "Bash" && j.tool.class == runsShell) && !a.isSuspended(r) {
			a.wholeTool = r
		}
	}
	for _, run := range j.runs {
		if run != nil && !run.Incidental {
			a.findRule(run, rules)
		}
	}
	return a
}

// findRule notes the first rule that allows a command, also for the commands before it that the rule spells out.
func (a *approver) findRule(run *rule.Run, rules []*rule.Rule) {
	for _, r := range rules {
		allowed := r.Allows(run)
		if len(allowed) == 0 || a.isSuspended(r) || run.Command.NeedsExactRule && !r.IsExact() {
			continue
		}
		for _, e := range allowed {
			a.allowedBy[e.Index] = cmp.Or(a.allowedBy[e.Index], r)
		}
		return
	}
}

// isSuspended reports whether auto mode sets a rule aside because it would leave the reviewer nothing to see.
func (a *approver) isSuspended(r *rule.Rule) bool {
	return a.mode == settings.Auto && (r.GrantsAnyScript() || r.Tool == "Monitor" || r.Tool == "PowerShell" || r.Tool == "Bash" && a.policy.ClassifyAllShell)
}

func allowed(basis Basis, why string) Finding { return Finding{Verdict: Allow, Basis: basis, Why: why} }

func allowedBy(r *rule.Rule) Finding { return Finding{Verdict: Allow, Basis: Rule, Rule: r} }

func unmatched(why string) Finding {
	if why != "" {
		why = " (" + why + ")"
	}
	return Finding{Verdict: Ask, Basis: NothingMatched, Why: "no rule allows it" + why}
}

func (a *approver) approve(e *effect.Effect) Finding {
	switch {
	case e.Kind == effect.Tool:
		return a.approveTool()
	case a.mode == settings.Bypass:
		return allowed(Mode, "the mode is bypassPermissions")
	}
	if isOwnDoing(e) && a.call.Translated == nil {
		if held, ok := a.heldByMode(e); ok {
			return held
		}
	}
	switch {
	case a.wholeTool == nil && a.writesOutside(e):
		return a.approvePath(e)
	case e.Incidental:
		return allowed(Included, "it goes with its command")
	case a.wholeTool != nil && a.wholeToolCovers(e):
		return allowedBy(a.wholeTool)
	case e.Kind == effect.Unknown:
		return unmatched(e.Gap.Why)
	}
	if r := a.launcherRule(e); r != nil {
		return allowedBy(r)
	}
	switch e.Kind {
	case effect.Run:
		return a.approveRun(e)
	case effect.Connect:
		return a.approveHost(e)
	default:
		return a.approvePath(e)
	}
}

// heldByMode finds the changes that no allow rule clears.
func (a *approver) heldByMode(e *effect.Effect) (Finding, bool) {
	changesPath := e.Kind == effect.Write || e.Kind == effect.Delete
	changes := changesPath || e.Kind == effect.Run && (e.Command.Nature == effect.Mutates || e.Command.Nature == effect.EditsFiles)
	switch {
	case changesPath && (a.isClientScratch(e.Path) || a.mode == settings.Plan && a.isPlanFile(e.Path)):
		return unmatched("the client lets a session write only its own notes and plan there"), true
	case changes && a.mode == settings.Plan:
		return Finding{Verdict: Ask, Basis: Mode, Why: "plan mode holds back changes"}, true
	case changesPath:
		if why := a.protection(e); why != "" {
			return Finding{Verdict: Ask, Basis: Protected, Why: why}, true
		}
	}
	return Finding{}, false
}

// wholeToolCovers keeps a bare Edit inside the working directories. In the client, a bare Write or Read goes anywhere.
func (a *approver) wholeToolCovers(e *effect.Effect) bool {
	return a.tool.class != editsFile || a.call.Tool == "Write" || a.isInside(e.Path)
}

// launcherRule returns the rule for a command above e that also allows what that command starts.
func (a *approver) launcherRule(e *effect.Effect) *rule.Rule {
	for parent := e.Parent; parent != nil; parent = parent.Parent {
		r := a.allowedBy[parent.Index]
		isOperand := e.Path != nil && e.Parent == parent && e.Origin == parent.Origin
		if r == nil || isOperand || !parent.Command.Launches && !r.IsExact() {
			continue
		}
		// A rule for one script was not written for the text that the call has put there.
		if !isWritten(e.Origin.Via, parent.Origin.Via) || r.GrantsAnyCode() {
			return r
		}
	}
	return nil
}

func isWritten(step, until *effect.Step) bool {
	for ; step != nil && step != until; step = step.Outer {
		if step.Written {
			return true
		}
	}
	return false
}

func (a *approver) approveRun(e *effect.Effect) Finding {
	switch nature := e.Command.Nature; {
	case a.allowedBy[e.Index] != nil:
		return allowedBy(a.allowedBy[e.Index])
	case nature == effect.ReadOnly:
		return allowed(ReadOnly, "it is read-only")
	case nature == effect.EditsFiles && a.mode == settings.AcceptEdits:
		return allowed(Mode, "the mode is acceptEdits")
	}
	return unmatched(e.Command.Unproven)
}

func (a *approver) approveHost(e *effect.Effect) Finding {
	for _, r := range a.allow {
		if a.fetches() && r.Tool == "WebFetch" && effect.Known(e.Name) && r.MatchesHost(e.Name) {
			return allowedBy(r)
		}
	}
	return unmatched("")
}

func (a *approver) approvePath(e *effect.Effect) Finding {
	p := e.Path
	// Whatever mktemp calls its folder, that is new and lies in the temporary one.
	if rest, isFresh := disk.Beneath(shell.TemporaryPath, p.Name); isFresh && effect.Known(rest) && !strings.Contains(rest, "..") && (p.Tree == nil || !p.Tree.Resplit) {
		if r := allowing(a.areas(rule.Allow), disk.Resolve(a.files, "/", effect.Fill(p.Name, "XXXXXXXXXX")), e.Kind == effect.Read); r != nil {
			return allowedBy(r)
		}
	}
	if p.Real == "" {
		return unmatched("the path is only known at run time")
	}
	finding := a.approvePlace(e, p)
	tree := p.Tree
	if finding.Verdict != Allow || tree == nil || p.CopyOf != "" || !tree.FollowLinks && !tree.OpensLinks && !tree.Resplit {
		return finding
	}
	// The entries are opened by name, so each link and each name that would split must be looked at.
	complete := a.walk(p, nil, func(entry filetree.Entry, target *effect.Path) bool {
		switch relative, _ := disk.Beneath(p.Real, entry.Path); {
		case tree.Resplit && entry.Selected && (strings.ContainsAny(relative, " \t\n'\"\\*?[") || strings.HasPrefix(relative, "-")):
			finding = unmatched("the name " + Shorten(entry.Path) + " would not arrive whole")
		case target != nil && a.approvePlace(e, target).Verdict != Allow:
			finding = unmatched("the link " + Shorten(entry.Path) + " leads elsewhere")
		}
		return finding.Verdict == Allow
	})
	if !complete {
		return unmatched("it reaches too many files to check")
	}
	return finding
}

func (a *approver) approvePlace(e *effect.Effect, p *effect.Path) Finding {
	inside, isRead := a.isInside(p), e.Kind == effect.Read
	isOperand := e.Parent != nil && e.Origin == e.Parent.Origin
	switch {
	case inside && isRead:
		return allowed(ReadOnly, "it reads inside the working directories")
	case inside && isOperand && a.allowedBy[e.Parent.Index] != nil:
		return allowed(Included, "it goes with its command")
	case inside && (a.mode == settings.AcceptEdits || a.mode == settings.Auto && a.edits(e)):
		return allowed(Mode, "the mode is "+string(a.mode))
	}
	if r := allowing(a.areas(rule.Allow), p, isRead); r != nil {
		return allowedBy(r)
	}
	if !inside {
		return unmatched("it is outside the working directories")
	}
	return unmatched("")
}

// allowing returns a rule for the resolved path, if the path as named has one too.
func allowing(areas []rule.Area, p *effect.Path, isRead bool) *rule.Rule {
	find := func(name string) *rule.Rule {
		for _, area := range areas {
			if (area.Rule.Tool == "Edit" || isRead && area.Rule.Tool == "Read") && area.Covers(name, p.IsDir || p.MakesFolder) {
				return area.Rule
			}
		}
		return nil
	}
	if p.Real == "" || find(p.Name) == nil {
		return nil
	}
	return find(p.Real)
}

func (a *approver) approveTool() Finding {
	switch class := a.tool.class; {
	case class == interactive:
		return Finding{Verdict: Ask, Basis: NothingMatched, Why: "it needs a person"}
	case class.hasEffects() && (class != declares || a.call.Declared.Sends == ""):
		return allowed(Included, "it is judged by what it does")
	case a.mode == settings.Bypass:
		return allowed(Mode, "the mode is bypassPermissions")
	case class == free || a.isPlainSkill() || a.call.Tool == "EnterWorktree" && !a.call.Input.Has("path"):
		return allowed(ReadOnly, "it needs no approval")
	case (class == external || class == declares) && a.mode == settings.Plan:
		return unmatched("plan mode does not honour allow rules for it")
	case a.wholeTool != nil && a.call.Tool != "EnterWorktree":
		return allowedBy(a.wholeTool)
	}
	for _, r := range a.allow {
		if r.Tool == a.call.Tool && a.namesSubject(r) {
			return allowedBy(r)
		}
	}
	return unmatched("")
}
