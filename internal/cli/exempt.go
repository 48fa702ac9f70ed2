package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint/approval"
	"github.com/wicket/wicket/internal/policy/settings"
)

func newExemptCommand() *cobra.Command {
	var stateFlag string
	cmd := &cobra.Command{
		Use:   "exempt [SERVER]",
		Short: "Settle the MCP tools that the send gate does not know, once and for good",
		Long: `Goes through the MCP tools that have waited in the last seven days as "not known to be harmless",
server by server. Those that you pick are added to wicket.sendGate.exempt in your user settings.
They no longer wait, unless a call's arguments show a send.

It needs a terminal, and an agent's own attempt to run it is refused.`,
		Example: "  wicket exempt\n  wicket exempt heroku",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			store, err := openForPerson(cmd, stateFlag)
			if err != nil {
				return err
			}
			return settleHeld(newPrinter(cmd.OutOrStdout(), settings.Places{}), bufio.NewReader(cmd.InOrStdin()), store, args)
		},
	}
	addStateFlag(cmd, &stateFlag)
	return cmd
}

// settleHeld asks about the held tools of the servers, or of all if none is given.
func settleHeld(p *printer, input *bufio.Reader, store approval.Store, servers []string) error {
	tools, problems := store.HeldTools(time.Now())
	p.skipped(problems)
	byServer := map[string][]approval.HeldTool{}
	for _, tool := range tools {
		if server, _, _ := approval.SplitTool(tool.Name); len(servers) == 0 || slices.Contains(servers, server) {
			byServer[server] = append(byServer[server], tool)
		}
	}
	if len(byServer) == 0 {
		return p.add(plain, "No "+strings.Join(append(servers, "tool"), " ")+" has waited as not known to be harmless.").newline().flush()
	}
	p.add(plain, "Pick only tools that never notify people, publish or spend money.").newline()
	var picked []string
	for _, server := range slices.Sorted(maps.Keys(byServer)) {
		names, err := pickTools(p, input, server, byServer[server])
		if err != nil {
			return errors.Join(err, p.newline().add(plain, "Nothing was exempted.").newline().flush())
		}
		picked = append(picked, names...)
	}
	if len(picked) == 0 {
		return p.newline().add(plain, "Nothing was exempted.").newline().flush()
	}
	p.newline()
	for _, name := range picked {
		p.add(plain, "  "+name).newline()
	}
	if err := confirm(p, input, "let these through from now on", "Nothing was exempted."); err != nil {
		return err
	}
	return exemptTools(p, store, picked)
}

// pickTools asks until it understands the answer.
func pickTools(p *printer, input *bufio.Reader, server string, tools []approval.HeldTool) ([]string, error) {
	p.newline().add(bold, server).newline()
	for i, held := range tools {
		_, tool, _ := approval.SplitTool(held.Name)
		p.add(plain, fmt.Sprintf("%3d  %s", i+1, tool)).add(faint, "  "+span(time.Since(held.Time))+" ago").newline()
	}
	for {
		if err := p.add(plain, "Which are harmless? Numbers, all, or Enter for none: ").flush(); err != nil {
			return nil, err
		}
		line, err := input.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil, exitDeclined
		}
		if names, ok := pickedTools(line, tools); ok || err != nil {
			return names, err
		}
		p.add(yellow, fmt.Sprintf("Give numbers from 1 to %d.", len(tools))).newline()
	}
}

func pickedTools(answer string, tools []approval.HeldTool) (names []string, ok bool) {
	words := strings.Fields(strings.ReplaceAll(strings.ToLower(answer), ",", " "))
	isAll := slices.Equal(words, []string{"all"})
	for i, tool := range tools {
		number := strconv.Itoa(i + 1)
		if isAll || slices.Contains(words, number) {
			names = append(names, tool.Name)
		}
		words = slices.DeleteFunc(words, func(word string) bool { return word == number })
	}
	return names, isAll || len(words) == 0
}

// exemptTools writes to the user's settings, since a project's cannot loosen the gate.
func exemptTools(p *printer, store approval.Store, names []string) error {
	places, err := currentPlaces(settings.Places{})
	if err != nil {
		return err
	}
	err = settings.Update(places.UserFile(), 0o600, func(editor *settings.Editor) (err error) {
		for _, name := range names {
			err = cmp.Or(err, editor.ExemptTool(name))
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("nothing was exempted: %w", err)
	}
	for _, name := range names {
		err = errors.Join(err, store.ForgetTool(name))
	}
	return errors.Join(err, p.add(green, "Exempted.").add(plain, " To undo that, edit wicket.sendGate.exempt in "+places.UserFile()+".").newline().flush())
}
