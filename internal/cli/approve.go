package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint/approval"
	"github.com/wicket/wicket/internal/checkpoint/prompt"
	"github.com/wicket/wicket/internal/policy/settings"
)

// exitDeclined is the status when the person did not agree.
const exitDeclined exitStatus = 1

func newApproveCommand() *cobra.Command {
	var stateFlag string
	var isForGood, listsAll bool
	cmd := &cobra.Command{
		Use:   "approve [ID]",
		Short: "Let a waiting call through once, or let a sandbox reach a new host",
		Long: `Shows a call that waits, and asks you to type a code. The agent can then make exactly that call,
once, for a few minutes. Without ID, it lists the calls that wait: sends that need typed approval,
and questions that a client cannot put to you. For an MCP tool that the send gate does not know,
it then offers to exempt the tool for good.

A host that a sandbox has refused waits too. It is allowed at once, until that run or session ends.
With --always, or if the run has ended, it is added to your user settings.

It needs a terminal, and an agent's own attempt to run it is refused.`,
		Example: "  wicket approve\n  wicket approve 3f9c01ab\n  wicket approve --always 3f9c01ab",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			store, err := openForPerson(cmd, stateFlag)
			if err != nil {
				return err
			}
			requests, problems := store.Waiting(time.Now())
			hosts, hostProblems := store.WaitingHosts(time.Now())
			p := newPrinter(cmd.OutOrStdout(), settings.Places{})
			p.skipped(slices.Concat(problems, hostProblems))
			if len(args) == 0 {
				return p.waiting(requests, stillOffered(hosts), listsAll)
			}
			if err := p.flush(); err != nil {
				return err
			}
			id, input := strings.ToLower(args[0]), bufio.NewReader(cmd.InOrStdin())
			requests = slices.DeleteFunc(requests, func(r approval.Request) bool { return r.Call.ID() != id })
			hosts = slices.DeleteFunc(hosts, func(r approval.HostRequest) bool { return r.ID() != id })
			switch count := len(requests) + len(hosts); {
			case count == 0:
				return fmt.Errorf("no call with the ID %q waits, and no host; 'wicket approve' lists those that do", args[0])
			case count > 1:
				return fmt.Errorf("several calls have the ID %q, so none of them can be approved", args[0])
			case len(hosts) == 1:
				return approveHost(p, input, store, hosts[0], isForGood)
			case isForGood:
				return errors.New("--always is for a host; a call is approved once")
			}
			return approve(p, input, store, requests[0])
		},
	}
	cmd.Flags().BoolVar(&isForGood, "always", false, "allow the host for good, in your user settings")
	cmd.Flags().BoolVar(&listsAll, "all", false, "list every host that waits, not only the newest")
	addStateFlag(cmd, &stateFlag)
	return cmd
}

// openForPerson opens the store for a command that can approve. That needs a terminal, which an agent's shell lacks.
func openForPerson(cmd *cobra.Command, stateFlag string) (approval.Store, error) {
	if !isTerminal(cmd.InOrStdin()) || !isTerminal(cmd.OutOrStdout()) {
		return approval.Store{}, fmt.Errorf("%s needs a person at a terminal", strings.Join(append([]string{cmd.CommandPath()}, cmd.Flags().Args()...), " "))
	}
	folder, err := stateFolder(stateFlag)
	return approval.Store{StateDir: folder}, err
}

func approve(p *printer, input *bufio.Reader, store approval.Store, request approval.Request) error {
	if away, _ := store.Away(); away {
		return errors.New("away mode refuses the call even once it is approved; run 'wicket away off' first")
	}
	for _, file := range request.Call.Files {
		if now, err := approval.ReadFile(file.Path); !request.Call.Sandboxed && (err != nil || now != file) {
			return fmt.Errorf("%s has changed since the call was made; have the agent try again, and approve the new ID", file.Path)
		}
	}
	p.request(request)
	if err := confirm(p.newline(), input, "approve", "Not approved."); err != nil {
		return err
	}
	if err := store.Grant(request, time.Now()); err != nil {
		return fmt.Errorf("nothing was approved: %w", err)
	}
	p.add(green, "Approved.").add(plain, fmt.Sprintf(" Tell the agent to retry the same call within %s.", span(time.Duration(request.TTLSeconds)*time.Second))).newline()
	return offerExemption(p, input, store, request)
}

// offerExemption lets the person settle a tool that waited only because the gate does not know it.
func offerExemption(p *printer, input *bufio.Reader, store approval.Store, request approval.Request) error {
	tool := request.Call.Tool
	if _, _, ok := approval.SplitTool(tool); !ok || !slices.ContainsFunc(request.Sends, func(s approval.Send) bool { return s.Unknown }) {
		return p.flush()
	}
	p.newline().add(plain, "If "+tool+" never notifies people, publishes or spends money, it need not wait again.").newline()
	if err := p.add(plain, `Answer "always" to exempt it, or Enter to keep it waiting: `).flush(); err != nil {
		return err
	}
	if line, _ := input.ReadString('\n'); !strings.EqualFold(strings.TrimSpace(line), "always") { // no answer is a no
		return nil
	}
	return exemptTools(p, store, []string{tool})
}

// confirm asks for a code that exists only on this screen, so that neither a habit nor typed-ahead text can answer.
// It returns nil only if that was typed, and otherwise prints declined.
func confirm(p *printer, input io.Reader, action, declined string) error {
	code := prompt.Code()
	if err := p.add(plain, "Type ").add(bold, code).add(plain, " to "+action+": ").flush(); err != nil {
		return err
	}
	line, err := bufio.NewReader(input).ReadString('\n')
	if err == nil && strings.EqualFold(strings.TrimSpace(line), code) {
		return nil
	}
	if errors.Is(err, io.EOF) {
		err = p.newline().flush()
	}
	return errors.Join(err, p.add(plain, declined).newline().flush(), exitDeclined)
}

// span words a duration roughly.
func span(d time.Duration) string {
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{24 * time.Hour, "days"}, {time.Hour, "hours"}, {time.Minute, "minutes"}} {
		if d >= 2*unit.length {
			return fmt.Sprint(int(d/unit.length), " ", unit.name)
		}
	}
	if d/time.Second == 1 {
		return "1 second"
	}
	return fmt.Sprint(int(d/time.Second), " seconds")
}
