package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/cli/replay"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

type replayOptions struct {
	history
	settings, without []string
	replaces          string
	json              bool
}

// replayView shows the calls as they come, and then the sums.
type replayView interface {
	call(*replay.Judged) error
	finish(*replay.Summary, replay.Skipped) error
}

func newReplayCommand() *cobra.Command {
	var options replayOptions
	cmd := &cobra.Command{
		Use:   "replay [PATH...]",
		Short: "Judge your past tool calls again, under today's or changed settings",
		Long: `Shows every past call that would be denied, how many would be allowed, asked about and denied,
and the commonest causes of questions. Nothing runs.

` + historyHelp + `

With --settings or --without it shows the calls whose decision would change. --settings adds a file
to your settings; with --as it stands in for one of them, so that rules that it lacks are gone.`,
		Example: `  wicket replay
  wicket replay --all --since 7d
  wicket replay --log --json
  wicket replay --settings more-rules.json
  wicket replay --settings edited-copy.json --as project
  wicket replay --without 'Bash(git *)'`,
		RunE: options.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&options.settings, "settings", nil, "compare with the settings plus this `file`, or inline JSON")
	flags.StringVar(&options.replaces, "as", "", "let --settings stand in for the file of this `scope`: user, project or local")
	flags.StringArrayVar(&options.without, "without", nil, "compare with the settings less this `rule`")
	flags.BoolVar(&options.json, "json", false, "print one JSON object")
	completeWith(cmd, "as", ruleScopes[:])
	options.addFlags(cmd)
	return cmd
}

func (o *replayOptions) run(cmd *cobra.Command, paths []string) error {
	r, err := o.open(paths)
	if err != nil {
		return err
	}
	if r.Changed, err = o.changedPolicies(r); err != nil {
		return err
	}
	compares, counter := r.Changed != nil, newProgress(cmd.ErrOrStderr())
	var view replayView = &replayJSON{output: cmd.OutOrStdout(), compares: compares}
	if !o.json {
		view = &replayText{
			printer: newPrinter(cmd.OutOrStdout(), o.places), project: o.places.Project, compares: compares,
			onlyAdds: o.replaces == "" && len(o.without) == 0, nothingFound: o.nothingFound(r.Source, paths),
		}
	}
	var summary replay.Summary
	skipped, err := counter.run(cmd, r, func(j *replay.Judged) error {
		summary.Add(j)
		isListed := compares && j.Before.Verdict != j.Decision.Verdict || !compares && j.Decision.Verdict == decide.Deny
		if !isListed || j.IsRefusal {
			return nil
		}
		counter.clear()
		return view.call(j)
	})
	if err != nil {
		return err
	}
	if compares {
		for _, text := range r.Changed.Unmet() {
			warnMasked(cmd, "no settings hold the rule "+text+"; --without takes it as it is written there")
		}
	}
	warnMasked(cmd, summary.Warnings...)
	return view.finish(&summary, skipped)
}

// changedPolicies returns nil if no change is asked for.
func (o *replayOptions) changedPolicies(r replay.Replay) (*replay.Policies, error) {
	if o.replaces != "" && len(o.settings) != 1 {
		return nil, errors.New("--as goes with one --settings")
	}
	if len(o.settings) == 0 && len(o.without) == 0 {
		return nil, nil //nolint:nilnil // nil stands for no change
	}
	changed := &replay.Policies{Options: r.Current.Options, Without: o.without}
	for _, value := range o.settings {
		if err := o.addSettings(&changed.Options, value); err != nil {
			return nil, err
		}
	}
	current, err := r.Current.Of("")
	if err != nil {
		return nil, err
	}
	policy, err := changed.Of("")
	if err != nil {
		return nil, err
	}
	for _, problem := range policy.Broken {
		if !slices.Contains(current.Broken, problem) {
			if _, isDraft := changed.Options.Drafts[problem.Position.File]; isDraft {
				problem.Position.File = "--settings"
			}
			return nil, errors.New(problem.String())
		}
	}
	return changed, nil
}

func (o *replayOptions) addSettings(options *settings.Options, value string) (err error) {
	isInline := strings.HasPrefix(strings.TrimSpace(value), "{")
	if !isInline {
		// Each project would take a relative path from its own folder.
		if value, err = filepath.Abs(value); err != nil {
			return err
		}
	}
	if o.replaces == "" {
		options.Flags.Settings = append(options.Flags.Settings, value)
		return nil
	}
	if err := checkRuleScope(adapter.Scope(o.replaces)); err != nil {
		return err
	}
	replaced, _, _, err := adapter.Scope(o.replaces).File(o.places)
	if err != nil {
		return err
	}
	draft := []byte(value)
	if !isInline {
		if _, err := os.Stat(value); err != nil {
			return err
		}
		editor, err := settings.Edit(value)
		if err != nil {
			return err
		}
		draft = editor.Before()
	}
	options.Drafts = map[string][]byte{replaced: draft}
	return nil
}

// ruleScopes are the settings files that are a person's own to change.
var ruleScopes = [...]adapter.Scope{adapter.LocalScope, adapter.ProjectScope, adapter.UserScope}

func checkRuleScope(scope adapter.Scope) error {
	if !slices.Contains(ruleScopes[:], scope) {
		return fmt.Errorf("unknown scope %q; the scopes are %v", scope, ruleScopes)
	}
	return nil
}
