package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/checkpoint/hooks"
	"github.com/wicket/wicket/internal/cli/expect"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

type testOptions struct {
	settings.Options
	allLayers bool
}

func newTestCommand() *cobra.Command {
	var options testOptions
	cmd := &cobra.Command{
		Use:   "test [FILE...]",
		Short: "Check a file of expected decisions against the settings",
		Long: `Judges each case of FILE (default .claude/wicket.test; - is the standard input), and explains
those that get another verdict. Nothing runs. A case is a verdict, options and a call:

  # a comment
  deny  git -C . push
  allow --mode acceptEdits mkdir build
  deny  --tool Read .env
  deny  --agent test-runner --mode bypassPermissions npm publish
  deny  --tool mcp__github__merge_pull_request --input {"number": 7}
  deny  <<END
  cd docs
  git push
  END

So that CI and every developer get one result, user and local settings are left out,
and the project counts as trusted.

The exit status is 0 if every case holds, 1 if one fails, and 2 on an error.`,
		Example: `  wicket test
  wicket test --all-layers
  wicket test --settings ci-settings.json ci.test`,
		RunE: options.run,
	}
	cmd.Flags().BoolVar(&options.allLayers, "all-layers", false, "judge as check does: with your user and local settings, and the folder's real trust")
	addPolicyFlags(cmd, &options.Options)
	return cmd
}

func (o *testOptions) run(cmd *cobra.Command, files []string) error {
	if !o.allLayers {
		o.AssumeTrust, o.Flags.SkippedLayers = true, []settings.Layer{settings.User, settings.Local}
	}
	policy, err := loadPolicy(o.Options)
	if err != nil {
		return err
	}
	if len(policy.Broken) > 0 {
		return errors.New(policy.Broken[0].String())
	}
	printWarnings(cmd.ErrOrStderr(), policy)
	if len(files) == 0 {
		files = []string{filepath.Join(policy.Places.Project, ".claude", "wicket.test")}
	}
	var cases []expect.Case
	for _, file := range files {
		more, err := readCases(file, cmd.InOrStdin())
		if err != nil {
			return err
		}
		cases = append(cases, more...)
	}
	return newPrinter(cmd.OutOrStdout(), policy.Places).runCases(policy, cases)
}

func readCases(name string, input io.Reader) ([]expect.Case, error) {
	if name != "-" {
		file, err := os.Open(name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s does not exist; write a case on each line, such as: deny git push", name)
		}
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input = file
	}
	content, err := io.ReadAll(io.LimitReader(input, expect.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return expect.Parse(name, content)
}

func (p *printer) runCases(policy *settings.Policy, cases []expect.Case) error {
	failed := 0
	for _, c := range cases {
		decision, err := decideCase(policy, c)
		if err != nil {
			return fmt.Errorf("%s: %w", c.Position, err)
		}
		if decision.Verdict == c.Want {
			continue
		}
		failed++
		p.add(bold, p.short(c.Position.String())+":").add(red, fmt.Sprintf(" expected %s, got %s", c.Want, decision.Verdict)).newline()
		p.add(faint, "  "+decide.Shorten(c.Text)).newline().newline()
		if err := p.explain(decision, policy); err != nil {
			return err
		}
		p.newline()
	}
	if failed == 0 {
		return p.add(green, counted(len(cases), "case")+" passed").newline().flush()
	}
	if err := p.add(red, fmt.Sprintf("%d of %s failed", failed, counted(len(cases), "case"))).newline().flush(); err != nil {
		return err
	}
	return exitFindings
}

// decideCase fails for a call that cannot be judged, whose deny would pass for the policy's.
func decideCase(policy *settings.Policy, c expect.Case) (decide.Decision, error) {
	if c.Agent != "" {
		agent, known := policy.Agent(c.Agent)
		if !known {
			return decide.Decision{}, fmt.Errorf("there is no agent %q; a personal agent needs --all-layers", c.Agent)
		}
		c.Call.Agents = []decide.Agent{{Agent: agent}}
	}
	pipeline := checkpoint.Pipeline{Machine: thisMachine(), Load: checkpoint.Fixed(policy), IgnoresAway: true}
	decision := pipeline.Run(context.Background(), checkpoint.Request{Call: hooks.Call{Call: c.Call}}).Decision
	if decision.Basis == decide.Error {
		return decision, errors.New(decision.Reason)
	}
	return decision, nil
}
