package plan

import (
	"cmp"
	"fmt"
	"net/netip"
	"os"
	"path"
	"slices"

	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/egress"
)

func (p *planner) addSocket(name, why string, cause Cause) {
	if _, err := os.Stat(name); err != nil {
		p.note(Gap{What: why, Why: name + " does not exist", Warns: true})
		return
	}
	p.Sockets = append(p.Sockets, Socket{Path: p.files.Real(name), Why: why})
	p.add(mountRule{path: name, action: unmask, why: why, cause: cause})
}

func (p *planner) addNetwork() {
	p.Network.Publish, p.Network.Reach = p.forwards("--publish", p.request.Publish), p.forwards("--reach", p.request.Reach)
	for _, text := range p.request.Hosts {
		host, err := egress.ParseHost(text, "--host")
		if err != nil {
			p.fail("--host: %w", err)
		}
		p.Network.Allow = append(p.Network.Allow, host)
	}
	p.addHosts()
	for _, domain := range p.keys.UntouchedDomains {
		p.addHost(&p.Network.Untouched, domain.Text, keyAt("network.tlsTerminate.excludeDomains", domain))
	}
	for _, socket := range p.keys.Sockets {
		p.addSocket(path.Join(socket.Base, socket.Pattern), keyAt("network.allowUnixSockets", socket.Value), 0)
	}
	if p.invalidDeny != nil && len(p.Network.Allow) > 0 {
		p.fail("no host is allowed while a deny cannot be read: %w", p.invalidDeny)
	}
	p.AllSockets = p.keys.AllSockets != nil
	for _, variable := range egress.Environment() {
		p.env.set(variable)
	}
	for name, content := range egress.Files() {
		p.add(mountRule{path: name, action: replaceContent, content: []byte(content), why: "the sandbox's resolver"})
	}
}

// HostsOf returns the hosts that the settings allow and deny, without looking at any file. With an error, some deny is not known.
func HostsOf(policy *settings.Policy, isSession bool) (egress.Policy, error) {
	p := &planner{Plan: &Plan{IsSession: isSession}, policy: policy, keys: policy.Sandbox()}
	p.addHosts()
	if len(policy.Broken) > 0 {
		return p.Network, fmt.Errorf("the settings cannot be read: %s", policy.Broken[0])
	}
	return p.Network, p.invalidDeny
}

// addHosts follows the rules and the keys.
func (p *planner) addHosts() {
	p.Network.ManagedOnly = p.keys.ManagedDomainsOnly != nil
	restricting, _ := p.restricting()
	for _, r := range slices.Concat(p.keys.Allow, restricting) {
		if host, ok := domainOf(r); ok && r.List == rule.Allow {
			p.addHost(&p.Network.Allow, host, describe(r))
		} else if ok {
			p.addHost(&p.Network.Deny, host, describe(r))
		}
	}
	for _, value := range p.keys.AllowedDomains {
		p.addHost(&p.Network.Allow, value.Text, keyAt("network.allowedDomains", value))
	}
	for _, value := range p.keys.DeniedDomains {
		p.addHost(&p.Network.Deny, value.Text, keyAt("network.deniedDomains", value))
	}
}

func (p *planner) forwards(flag string, texts []string) (forwards []egress.Forward) {
	for _, text := range texts {
		forward, err := egress.ParseForward(text)
		if err != nil {
			p.fail("%s: %w", flag, err)
		} else if forward.Inside == netip.MustParseAddrPort(system.StateAddress).Port() {
			p.fail("%s: inside, port %d is Wicket's own", flag, forward.Inside)
		}
		forwards = append(forwards, forward)
	}
	return forwards
}

func (p *planner) addHost(list *[]egress.Host, text, why string) {
	switch host, err := egress.ParseHost(text, why); {
	case err == nil:
		*list = append(*list, host)
	case list == &p.Network.Deny:
		p.invalidDeny = cmp.Or(p.invalidDeny, fmt.Errorf("%s: %w", why, err))
		fallthrough
	default:
		p.note(Gap{What: why, Why: err.Error(), Warns: true})
	}
}
