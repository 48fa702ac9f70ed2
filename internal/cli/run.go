package cli

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/confine"
	"github.com/wicket/wicket/internal/sandbox/newhost"
	"github.com/wicket/wicket/internal/sandbox/plan"
	"github.com/wicket/wicket/internal/sandbox/throwaway"
)

// exitNoSandbox is run's own failure. As for env and timeout, it is a status that commands rarely use.
const exitNoSandbox exitStatus = 125

type runOptions struct {
	settings.Options
	plan.Request
	stateFlag, backend, resumed string
	printsPlan                  bool
	// kept holds the changes of a throwaway run.
	kept   *throwaway.Run
	places settings.Places
	// hosts is nil inside another sandbox, whose own gateway makes the requests.
	hosts *newhost.Requests
}

func newRunCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND [ARG...]",
		Short: "Run a command or a whole agent in a sandbox that holds your settings",
		Long: `Runs COMMAND with the project and a private /tmp writable, all else read-only, credentials hidden
and no network. Your Read, Edit, WebFetch and Bash deny rules and the sandbox keys shape that,
and flags add to it. It needs Linux, and no root.

The exit status is the command's. It is 125 if there is no sandbox, in which case nothing runs.`,
		Example: `  wicket run -- npm test
  wicket run --host pypi.org --host files.pythonhosted.org -- pip install -r requirements.txt
  wicket run --publish 3000 -- npm run dev
  wicket run --throwaway -- claude --dangerously-skip-permissions
  wicket run --plan`,
		DisableFlagsInUseLine: true,
		RunE:                  func(cmd *cobra.Command, args []string) error { return asRunFailure(o.run(cmd, args)) },
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return asRunFailure(pointToHelp(cmd, err)) })
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.BoolVar(&o.printsPlan, "plan", false, "print what the sandbox would hold and what it cannot, and run nothing")
	flags.BoolVar(&o.Throwaway, "throwaway", false, "keep changes to the project apart, to apply or discard afterwards")
	flags.StringVar(&o.resumed, "resume", "", "go on with the changes of the throwaway run that has this `ID`")
	flags.StringArrayVar(&o.Write, "write", nil, "make this `path` writable")
	flags.StringArrayVar(&o.Read, "read", nil, "show this `path`, which would be hidden as a credential or in /tmp")
	flags.StringArrayVar(&o.Hide, "hide", nil, "hide this `path`")
	flags.StringArrayVar(&o.Hosts, "host", nil, "allow connections to this `host`, such as example.com, *.example.com or example.com:443")
	flags.StringArrayVar(&o.Publish, "publish", nil, "let this machine reach a `port` inside; OUTSIDE:INSIDE if they differ")
	flags.StringArrayVar(&o.Reach, "reach", nil, "let the command reach a `port` of this machine's localhost; OUTSIDE:INSIDE if they differ")
	flags.StringArrayVar(&o.Sockets, "socket", nil, "allow connections to the Unix socket at this `path`")
	flags.StringArrayVar(&o.Variables, "env", nil, "pass on a secret variable by `name`, or set one with NAME=value")
	flags.BoolVar(&o.Nested, "nested", false, "let the command start sandboxes of its own, which weakens this one")
	flags.StringVar(&o.backend, "backend", "namespaces", "")
	_ = flags.MarkHidden("backend") // fails only for a flag that is missing
	flags.StringArrayVar(&o.Flags.Allow, "allow", nil, "add an allow `rule`")
	flags.StringArrayVar(&o.Flags.Deny, "deny", nil, "add a deny `rule`")
	addPolicyFlags(cmd, &o.Options)
	addStateFlag(cmd, &o.stateFlag)
	return cmd
}

// endWith passes on the status of a program that Wicket has run.
func endWith(status int, err error) error {
	if err == nil && status != 0 {
		return exitStatus(status)
	}
	return err
}

func asRunFailure(err error) error {
	if err == nil || errors.As(err, new(exitStatus)) {
		return err
	}
	report(err)
	return exitNoSandbox
}

func (o *runOptions) run(cmd *cobra.Command, args []string) error {
	if err := confine.Supported(); err != nil {
		return err
	}
	if o.backend != "namespaces" {
		return errors.New("there is only one backend now, so drop --backend; if no sandbox starts then, 'wicket doctor' says what to do")
	}
	if len(args) == 0 && !o.printsPlan {
		return errors.New("give a command to run, as in: wicket run -- npm test")
	}
	o.Throwaway = o.Throwaway || o.resumed != ""
	if o.Throwaway && system.InSandbox() {
		return errors.New("a throwaway run cannot start inside another sandbox, which hides the folder where its changes are kept")
	}
	o.Command = args
	if o.printsPlan {
		p, err := o.plan(plan.Make)
		if err == nil {
			_, err = io.WriteString(cmd.OutOrStdout(), p.String())
		}
		return err
	}
	notices := &notices{output: os.Stderr}
	status, err := confine.Run(cmd.Context(), confine.Command{
		Prepare: o.prepare, Streams: [3]*os.File{os.Stdin, os.Stdout, os.Stderr},
		StandsIn: true, Report: func(notice confine.Notice) {
			notices.show(notice)
			logRefusal(o.places, "", strings.Join(args, " "), notice)
		},
	})
	notices.flush(o.hosts)
	if o.hosts != nil {
		o.hosts.Close()
	}
	if o.kept != nil {
		o.kept.End()
		err = errors.Join(err, reviewChanges(cmd, o.kept, err != nil))
	}
	return endWith(status, err)
}

func (o *runOptions) plan(makePlan func(*settings.Policy, plan.Request) (*plan.Plan, error)) (*plan.Plan, error) {
	policy, err := o.loadPolicy()
	if err != nil {
		return nil, err
	}
	printWarnings(os.Stderr, policy)
	o.Env, o.Executable = os.Environ(), thisMachine().Executable()
	if o.Dir, err = os.Getwd(); err != nil {
		return nil, err
	}
	return makePlan(policy, o.Request)
}

// loadPolicy gives the policy the state folder of the installed hook, which is the one to hide and to serve.
func (o *runOptions) loadPolicy() (policy *settings.Policy, err error) {
	if o.stateFlag != "" {
		if o.Places.State, err = filepath.Abs(o.stateFlag); err != nil {
			return nil, err
		}
		return loadPolicy(o.Options)
	}
	if policy, err = loadPolicy(o.Options); err != nil || adapter.StateFolder(policy) == policy.Places.State {
		return policy, err
	}
	o.Places.State = adapter.StateFolder(policy)
	return loadPolicy(o.Options)
}

func (o *runOptions) prepare() (setup confine.Setup, err error) {
	if setup.Plan, err = o.plan(plan.Prepare); err != nil {
		return setup, err
	}
	o.places = setup.Places
	if !system.InSandbox() {
		o.hosts = &newhost.Requests{Run: strings.ToLower(rand.Text()), Policy: followSettings(settings.Options{Places: o.places, Flags: o.Flags})}
		setup.Hosts = o.hosts
	}
	warn(os.Stderr, setup.Warnings()...)
	if !o.Throwaway {
		return setup, nil
	}
	if o.kept, err = o.beginThrowaway(setup.Plan); err != nil {
		return setup, err
	}
	for _, layer := range o.kept.Layers() {
		setup.Layers = append(setup.Layers, confine.Layer{Folder: layer.Folder, Upper: layer.Upper, Work: layer.Work})
	}
	return setup, nil
}

// followSettings reads the settings again only once they are asked for, which most runs never do.
func followSettings(options settings.Options) func() (*settings.Policy, error) {
	open := sync.OnceValues(func() (*settings.Live, error) { return settings.NewLive(options) })
	return func() (*settings.Policy, error) {
		live, err := open()
		if err != nil {
			return nil, err
		}
		return live.Policy()
	}
}

func (o *runOptions) beginThrowaway(p *plan.Plan) (*throwaway.Run, error) {
	if o.resumed == "" {
		return throwaway.Begin(p.Places.State, o.Command, p.ThrowawayFolders(), p.Protected)
	}
	kept, _ := throwaway.List(p.Places.State)
	run, err := keptRuns{runs: kept}.choose([]string{o.resumed})
	if err == nil {
		err = run.Resume(p.ThrowawayFolders(), p.Protected)
	}
	if err != nil {
		return nil, err
	}
	return run, nil
}
