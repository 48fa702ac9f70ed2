package adapter

import (
	"fmt"
	"slices"

	"github.com/wicket/wicket/internal/policy/settings"
)

// CheckChange returns an error if the settings as they now are on disk would switch Wicket off.
// Claude Code then keeps the change out of the running session; the file stays changed.
func CheckChange(policy *settings.Policy, payload Payload) error {
	if payload.ChangedSource == "skills" || InForce(policy) != nil {
		return nil
	}
	cause := "no PreToolUse hook for every tool runs wicket any more"
	for _, hook := range policy.Hooks {
		if name, position := policy.HooksOff(hook.Layer); hook.IsWicket() && position != nil {
			cause = fmt.Sprintf("%s is set (%s)", name, position)
		}
	}
	return fmt.Errorf("this change of settings is kept out of the running session, because %s; start a new session to apply it", cause)
}

// InForce returns the hook by which Claude Code runs Wicket before every tool call, or nil.
func InForce(policy *settings.Policy) *settings.Hook { return enforcing(policy, PreToolUse) }

// enforcing returns a hook of Wicket's own that decides every event of a kind, or nil.
func enforcing(policy *settings.Policy, event string) *settings.Hook {
	enforces := func(hook settings.Hook) bool {
		return hook.Event == event && !hook.Inactive && Gap(hook) == "" && hook.IsWicket() && !Observes(hook)
	}
	if i := slices.IndexFunc(policy.Hooks, enforces); i >= 0 {
		return &policy.Hooks[i]
	}
	for _, planned := range policy.PlanHooks(event, nil).Hooks {
		if planned.Plugin != nil && planned.Off == "" && enforces(planned.Hook) {
			return &planned.Hook
		}
	}
	return nil
}

// claudeInstalled finds Wicket's hooks in the policy's files and in the enabled plugins.
func claudeInstalled(a *Adapter, policy *settings.Policy) (entries []Installed) {
	for _, hook := range policy.Hooks {
		if hook.Event == PreToolUse && hook.IsWicket() {
			entries = append(entries, Installed{Handler: settings.Handler{Hook: hook}, Fix: a.reinstall(hook.Layer), Skipped: whyClaudeSkips(policy, hook)})
		}
	}
	for _, planned := range policy.PlanHooks(PreToolUse, nil).Hooks {
		if planned.Plugin == nil || !planned.IsWicket() {
			continue
		}
		// A repository can enable a plugin, so its program is trusted no more than a project's.
		planned.Layer = settings.Project
		entry := Installed{Handler: settings.Handler{Hook: planned.Hook}, Fix: "put wicket on PATH, or disable the plugin and run 'wicket install'"}
		entry.isFromPlugin = true
		if planned.Off != "" {
			entry.Skipped = &Failure{"is switched off: " + planned.Off, "remove that key, or have an administrator run " + managedInstall}
		}
		entries = append(entries, entry)
	}
	return entries
}

func whyClaudeSkips(policy *settings.Policy, hook settings.Hook) *Failure {
	switch name, position := policy.HooksOff(hook.Layer); {
	case position != nil && name == "disableAllHooks":
		return &Failure{fmt.Sprintf("is switched off by %s (%s)", name, position), "remove that key"}
	case position != nil:
		return &Failure{fmt.Sprintf("is switched off by %s (%s)", name, position), "have an administrator run " + managedInstall}
	case hook.Inactive && hook.Layer == settings.Managed && policy.OutranksManagedFiles != "":
		return &Failure{"never runs: Claude Code uses " + policy.OutranksManagedFiles + " in place of the managed files", "have an administrator add the hook there"}
	case hook.Inactive:
		return &Failure{"never runs, because Claude Code ignores its file", "correct the file; 'wicket lint' names the line"}
	}
	return nil
}

func checkClaudeRisks(d *Diagnosis) {
	if d.InForce() {
		checkClaudeDurability(d)
	}
	for _, problem := range d.Policy.Broken {
		d.Add(Warn, problem.String()+"; Claude Code runs none of this file's hooks, and Wicket allows no call", "correct the file")
	}
	for _, problem := range d.Policy.Warnings {
		if problem.Flaw == settings.DropsFile {
			d.Add(Warn, problem.String(), "correct that line")
		}
	}
	for _, source := range d.Policy.OutOfSight {
		d.Add(Warn, "Wicket cannot read "+source+", which may switch hooks off", "ask your administrator")
	}
	if folder := d.Policy.TrustFolder(); d.Policy.IsTrusted() {
		d.Add(OK, "this folder is trusted", "")
	} else {
		d.Add(Warn, "this folder is not trusted; until it is, an interactive session runs no hook, and the project's allow rules do not count",
			"start Claude Code in "+folder+" and accept its trust dialog")
	}
	if position := d.Policy.DisableBypass; position != nil {
		d.Add(OK, fmt.Sprintf("bypassPermissions is disabled (%s)", position), "")
	} else {
		d.Add(Note, "bypassPermissions is available; there, whatever no deny, ask, guard or agent limit holds back runs unasked",
			`set "disableBypassPermissionsMode": "disable" under "permissions"`)
	}
}

// checkClaudeDurability looks at whether a working hook would stay so.
func checkClaudeDurability(d *Diagnosis) {
	fix := d.Client.reinstall(d.Working[0].Layer)
	if !slices.ContainsFunc(d.Working, func(hook settings.Hook) bool { return hook.BlocksOnFailure }) {
		d.Add(Warn, `the hook lacks "onFailure": "block", so a call can go ahead when the hook fails or times out`, fix)
	}
	if enforcing(d.Policy, ConfigChange) != nil {
		d.Add(OK, "a ConfigChange hook keeps an edit that switches Wicket off out of a running session", "")
	} else {
		d.Add(Warn, "no ConfigChange hook watches all settings, so an edit can switch Wicket off in a running session", fix)
	}
	if !slices.ContainsFunc(d.Working, func(hook settings.Hook) bool { return hook.Layer == settings.Managed }) {
		d.Add(Note, "a session can start without the hook, by --bare, --safe-mode, --setting-sources, or disableAllHooks in "+
			"--settings or a project; and without managed settings, a mod can overturn its answers", "only a managed install closes these: "+managedInstall)
	}
}
