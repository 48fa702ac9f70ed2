package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/checkpoint/approval"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/newhost"
	"github.com/wicket/wicket/internal/sandbox/plan"
)

// maxListedHosts holds for each run that goes on, and for all that have ended together.
const maxListedHosts = 5

func settingsOfRun(request approval.HostRequest) settings.Options {
	return settings.Options{Places: settings.Places{Project: request.Project, Config: request.Config, Managed: request.Managed}}
}

// lacksHost asks the run's settings as they are now. The error says why the host cannot be approved.
func lacksHost(policy *settings.Policy, request approval.HostRequest) (bool, error) {
	hostsOf := newhost.FromSettings
	if request.HasEnded {
		hostsOf = plan.HostsOf
	}
	network, err := hostsOf(policy, request.IsSession)
	if err != nil {
		return false, err
	}
	return network.Lacks(request.Host)
}

// stillOffered leaves out what the settings have allowed or forbidden since, and what ended runs repeat.
func stillOffered(requests []approval.HostRequest) (offered []approval.HostRequest) {
	policies, seen := map[settings.Places]*settings.Policy{}, map[[2]string]bool{}
	for _, request := range requests {
		options, same := settingsOfRun(request), [2]string{request.Project, request.Host}
		if policies[options.Places] == nil {
			policies[options.Places], _ = settings.Load(options) // without them, nothing is offered
		}
		if policy := policies[options.Places]; policy != nil && (!request.HasEnded || !seen[same]) {
			if lacks, _ := lacksHost(policy, request); lacks {
				offered, seen[same] = append(offered, request), true
			}
		}
	}
	return offered
}

func (p *printer) waitingHosts(requests []approval.HostRequest, listsAll bool) {
	listed, more := map[string]int{}, 0
	for _, request := range requests {
		group, note := request.Run, ""
		if request.HasEnded {
			group, note = "", ", has ended"
		}
		listed[group]++
		if listed[group] > maxListedHosts && !listsAll {
			more++
			continue
		}
		p.add(bold, request.ID()).add(faint, fmt.Sprintf("  %s ago", span(time.Since(request.Time))))
		p.add(plain, "  host "+request.Host).add(faint, "  ("+request.Project+note+")").newline()
		p.add(plain, "          for "+decide.Shorten(wantedBy(request))).newline()
	}
	if more > 0 {
		p.add(faint, fmt.Sprintf("and %d more, which 'wicket approve --all' lists", more)).newline()
	}
}

// wantedBy prefers the program under wicket run, whose command can be a whole agent.
func wantedBy(request approval.HostRequest) string {
	if request.IsSession || request.Program == "" {
		return request.Command
	}
	return request.Program
}

// approveHost grants a host for its run, or for good if that has ended or the person says so.
func approveHost(p *printer, input io.Reader, store approval.Store, request approval.HostRequest, isForGood bool) error {
	policy, err := settings.Load(settingsOfRun(request))
	if err == nil {
		_, err = lacksHost(policy, request)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be approved: %w", request.Host, err)
	}
	file, kind := policy.Places.UserFile(), "run"
	if request.IsSession {
		kind = "session"
	}
	isForGood = isForGood || request.HasEnded
	p.hostRequest(request)
	if request.HasEnded {
		p.add(plain, "The "+kind+" has ended. ")
	}
	if isForGood {
		p.add(plain, "This allows the host ").add(bold, "for good, in every project").add(plain, ", in "+file+".")
		if warning := policy.Sandbox().NewHostWarning(); warning != "" {
			p.newline().add(yellow, warning)
		}
	} else {
		p.add(plain, "This allows the host ").add(bold, "until this "+kind+" ends").add(plain, ". To allow it for good, add --always.")
	}
	if err := confirm(p.newline(), input, "approve", "Not approved."); err != nil {
		return err
	}
	if !isForGood {
		if err := store.GrantHost(request); err != nil {
			return fmt.Errorf("nothing was approved: %w", err)
		}
		return p.add(green, "Approved.").add(plain, " It holds at once, so the command can be tried again.").newline().flush()
	}
	if err := allowHostForGood(request, file); err != nil {
		return fmt.Errorf("nothing was approved: %w", err)
	}
	// A run may have been told to skip the user's settings. One that has ended takes no grant.
	_, _ = store.GrantHost(request), store.ForgetHost(request)
	return p.add(green, "Approved.").add(plain, " To undo that, edit "+settings.HostsKey+" in "+file+".").newline().flush()
}

func (p *printer) hostRequest(request approval.HostRequest) {
	p.add(yellow, "A sandbox wants to connect to ").add(bold, request.Host)
	if !strings.Contains(request.Host, ":") {
		p.add(yellow, ", on any port")
	}
	p.add(yellow, ".").newline().newline().field("Command", request.Command)
	if request.Program != "" && request.Program != request.Command {
		p.field("Program", request.Program)
	}
	p.field("Project", request.Project)
	p.field("Asked", span(time.Since(request.Time))+" ago")
	p.newline().add(plain, "Every command in the sandbox can then send "+request.Host+" whatever it can read.").newline()
}

// allowHostForGood writes to the user's settings, since a project's count only once it is trusted, and not under every lock.
func allowHostForGood(request approval.HostRequest, file string) error {
	editor, err := settings.Edit(file)
	if err != nil {
		return err
	}
	if err := editor.Add(settings.HostsKey, request.Host); err != nil {
		return err
	}
	options := settingsOfRun(request)
	options.Drafts = map[string][]byte{file: editor.After()}
	policy, err := settings.Load(options)
	if err != nil {
		return err
	}
	switch lacks, err := lacksHost(policy, request); {
	case err != nil:
		return err
	case lacks:
		return fmt.Errorf("a host in %s would not count; 'wicket lint' says why", file)
	}
	return editor.Save(0o600)
}
