package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/cli/pack"
	"github.com/wicket/wicket/internal/cli/replay"
	"github.com/wicket/wicket/internal/cli/suggest"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

type suggestOptions struct {
	history
	limits           suggest.Limits
	scope            adapter.Scope
	skip             []string
	apply, yes, json bool
}

// suggestions is also the output of suggest --json. Programs rely on its fields.
type suggestions struct {
	suggest.Result
	File     string            `json:"file"`
	Mergers  []suggest.Merger  `json:"mergers"`
	Openings []suggest.Opening `json:"openings"`
	Skipped  replay.Skipped    `json:"skipped"`
}

func newSuggestCommand() *cobra.Command {
	var o suggestOptions
	cmd := &cobra.Command{
		Use:   "suggest [PATH...]",
		Short: "Propose the few rules that would remove the most questions",
		Long: `Proposes narrow allow rules from your past tool calls, each with its count, examples and risk, and
finds the one-off rules in your settings that one rule replaces. It never proposes a rule that
grants any code, holds a secret, or covers what you refused or what your rules hold back.

` + historyHelp,
		Example: `  wicket suggest
  wicket suggest --apply
  wicket suggest --apply --skip 'Bash(git commit *)'
  wicket suggest --all --scope user --since 14d`,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.IntVar(&o.limits.Rules, "limit", 10, "propose at most this `number` of rules")
	flags.IntVar(&o.limits.MinCalls, "min", 2, "propose a rule only for at least this `number` of calls")
	flags.StringArrayVar(&o.skip, "skip", nil, "do not propose this `rule`")
	flags.StringVar((*string)(&o.scope), "scope", string(adapter.LocalScope), "the `scope` of the file to change: local, project or user")
	flags.BoolVar(&o.apply, "apply", false, "show the change to the file, ask, and make it")
	flags.BoolVarP(&o.yes, "yes", "y", false, "with --apply, do not ask")
	flags.BoolVar(&o.json, "json", false, "print one JSON object")
	cmd.MarkFlagsMutuallyExclusive("apply", "json")
	completeWith(cmd, "scope", ruleScopes[:])
	o.addFlags(cmd)
	return cmd
}

func (o *suggestOptions) run(cmd *cobra.Command, paths []string) error {
	switch err := checkRuleScope(o.scope); {
	case err != nil:
		return err
	case o.limits.Rules < 0 || o.limits.MinCalls < 1:
		return errors.New("--limit must be at least 0, and --min at least 1")
	case o.yes && !o.apply:
		return errors.New("--yes goes with --apply")
	}
	r, err := o.open(paths)
	if err != nil {
		return err
	}
	policy, err := r.Current.Of("")
	if err != nil {
		return err
	}
	found, err := o.find(cmd, r, policy)
	if err != nil {
		return err
	}
	if o.json {
		return writeJSON(cmd.OutOrStdout(), found.masked())
	}
	p := newPrinter(cmd.OutOrStdout(), o.places)
	if found.Calls == 0 {
		p.paragraph(plain, "", "", o.nothingFound(r.Source, paths))
	}
	p.suggestions(found.masked(), o.scope)
	switch {
	case len(found.Suggestions)+len(found.Mergers) == 0:
		return p.flush()
	case o.apply:
		return o.change(cmd, p, found, policy)
	}
	return p.newline().paragraph(faint, "", "", "--apply makes this change in "+p.short(found.File)+", and --skip RULE leaves a rule out.").flush()
}

func (o *suggestOptions) find(cmd *cobra.Command, r replay.Replay, policy *settings.Policy) (found suggestions, err error) {
	var layer settings.Layer
	if found.File, layer, _, err = o.scope.File(o.places); err != nil {
		return found, err
	}
	suggester, err := suggest.New(policy, layer, r.Machine)
	if err != nil {
		return found, err
	}
	suggester.Skipped = o.skip
	var summary replay.Summary
	found.Skipped, err = newProgress(cmd.ErrOrStderr()).run(cmd, r, func(j *replay.Judged) error {
		summary.Add(j)
		return suggester.Add(j)
	})
	if err != nil {
		return found, err
	}
	warnMasked(cmd, summary.Warnings...)
	if found.Result, err = suggester.Result(o.limits, r.Current); err != nil {
		return found, err
	}
	var retries suggest.Retries
	for record, err := range journal.Read(cmp.Or(r.Source.StateDir, adapter.StateFolder(policy))) {
		if err == nil && !record.Time.Before(r.Source.Since) && (r.Source.Project == "" || record.Project == r.Source.Project) {
			retries.Add(record)
		}
	}
	found.Openings = retries.Best(o.limits)
	var contents settings.Contents
	if _, err := os.Stat(found.File); !errors.Is(err, fs.ErrNotExist) {
		if contents, err = settings.InspectFile(found.File, layer, o.places); err != nil {
			return found, err
		}
	}
	found.Mergers, err = suggester.Mergers(contents.Allow, found.Suggestions)
	return found, err
}

// masked hides the secrets in the rules that came from the file.
func (s suggestions) masked() suggestions {
	s.Mergers = slices.Clone(s.Mergers)
	for i := range s.Mergers {
		merger := &s.Mergers[i]
		merger.Rule, merger.Replaces = replay.Mask(merger.Rule), slices.Clone(merger.Replaces)
		for j, text := range merger.Replaces {
			merger.Replaces[j] = replay.Mask(text)
		}
	}
	return s
}

func (s suggestions) edit(editor *settings.Editor) error {
	var allow, ask, replaced []string
	for _, suggestion := range s.Suggestions {
		allow, ask = append(allow, suggestion.Rule), append(ask, suggestion.Fences...)
	}
	for _, merger := range s.Mergers {
		allow, ask, replaced = append(allow, merger.Rule), append(ask, merger.Fences...), append(replaced, merger.Replaces...)
	}
	isReplaced := func(text string) bool { return slices.Contains(replaced, text) }
	return errors.Join(editor.AddRules(rule.Allow, allow), editor.AddRules(rule.Ask, ask), editor.Remove("permissions.allow", isReplaced))
}

func (o *suggestOptions) change(cmd *cobra.Command, p *printer, found suggestions, policy *settings.Policy) error {
	if o.scope != adapter.UserScope && disk.SameFile(o.places.Project, o.places.Home) {
		return errors.New("this is your home folder; run it in a project, or add --scope user for rules that hold everywhere")
	}
	path, layer, newMode, err := o.scope.File(o.places)
	if err != nil {
		return err
	}
	editor, err := settings.Edit(path)
	if err != nil {
		return err
	}
	if err := found.edit(editor); err != nil {
		return err
	}
	change := adapter.Change{File: p.short(path), Before: editor.Before(), After: editor.After()}
	p.newline().settingsDiff(replay.Mask(changeDiff(change))) // the lines around a change may hold secrets
	for _, warning := range pack.Warnings(editor, layer, policy) {
		p.warning(warning)
	}
	if o.yes {
		err = p.flush()
	} else {
		err = confirmChange(cmd, p, "--skip RULE leaves a rule out.")
	}
	if err != nil {
		return err
	}
	if err := editor.Save(newMode); err != nil {
		return err
	}
	p.add(green, "Changed "+p.short(path)).newline().gitWarning(path)
	return p.flush()
}
