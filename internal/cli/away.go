package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/checkpoint/approval"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/settings"
)

func newAwayCommand() *cobra.Command {
	var stateFlag string
	cmd := &cobra.Command{
		Use:   "away on|off|status",
		Short: "Refuse every send and every question while nobody is watching",
		Long: `While away mode is on, Wicket denies every call that the send gate holds, even an approved one,
and whatever it would otherwise ask about, so that no run waits for an answer.

'off' needs a person at a terminal, and shows what was held back meanwhile.`,
		Example:   "  wicket away on\n  wicket away off",
		ValidArgs: []cobra.Completion{"on", "off", "status"},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || cobra.OnlyValidArgs(cmd, args) != nil {
				return errors.New("say 'wicket away on', 'wicket away off' or 'wicket away status'")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			p := newPrinter(cmd.OutOrStdout(), settings.Places{})
			if args[0] == "off" {
				store, err := openForPerson(cmd, stateFlag)
				if err != nil {
					return err
				}
				return errors.Join(comeBack(p, store), p.flush())
			}
			folder, err := stateFolder(stateFlag)
			if err != nil {
				return err
			}
			if state := checkpoint.OpenState(folder); args[0] == "on" {
				err = goAway(p, state)
			} else {
				p.awayStatus(state.Away())
			}
			return errors.Join(err, p.flush())
		},
	}
	addStateFlag(cmd, &stateFlag)
	return cmd
}

func goAway(p *printer, store checkpoint.State) error {
	if err := store.GoAway(time.Now()); err != nil {
		return fmt.Errorf("away mode is not on: %w", err)
	}
	p.add(plain, "Away mode is on. Wicket denies what it would ask about until you run 'wicket away off'.").newline()
	switch policy, err := loadPolicy(settings.Options{}); {
	case err != nil:
	case adapter.InForce(policy) == nil:
		p.add(yellow, "No hook is in force here, so nothing is held back.").add(plain, " 'wicket doctor' says why.").newline()
	case policy.SendGate.Enabled == nil:
		p.add(yellow, "The send gate is off here, so sends are not held back.").add(plain, " 'wicket install --send-gate' switches it on.").newline()
	}
	return nil
}

func (p *printer) awayStatus(on bool, since time.Time) {
	switch {
	case !on:
		p.add(plain, "Away mode is off.")
	case since.IsZero():
		p.add(plain, "Away mode is on.")
	default:
		p.add(plain, "Away mode is on, and has been for "+span(time.Since(since))+".")
	}
	p.newline()
}

func comeBack(p *printer, store approval.Store) error {
	on, since := store.Away()
	if !on {
		p.awayStatus(on, since)
		return nil
	}
	if err := store.ComeBack(); err != nil {
		return fmt.Errorf("away mode is still on: %w", err)
	}
	p.add(plain, "Away mode is off.").newline()
	held, unreadable := 0, 0
	for record, err := range journal.Read(store.StateDir) {
		switch {
		case err != nil:
			unreadable++
		case record.Away && !record.Observed && record.Answer == "deny" && !record.Time.Before(since.Truncate(time.Millisecond)):
			held++
			if held == 1 {
				p.newline().add(plain, "Held back meanwhile:").newline()
			}
			p.record(record)
		}
	}
	if held == 0 {
		p.add(plain, "The log shows nothing that was held back meanwhile.").newline()
	} else {
		p.newline().add(plain, "'wicket why ID' explains one. None of them ran; ask the agent to try again.").newline()
	}
	if unreadable > 0 {
		p.add(yellow, fmt.Sprintf("%d lines of the log could not be read.", unreadable)).newline()
	}
	return nil
}
