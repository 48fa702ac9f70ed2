package plan

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/sandbox/registry"
)

// findAgent returns the client that a command starts, or nil.
func findAgent(command []string) *client.Client {
	for _, c := range client.All {
		if len(command) > 0 && c.Program != "" && c.Program == effect.ProgramName(command[0]) {
			return c
		}
	}
	return nil
}

func needsVariable(agent *client.Client, name string) bool {
	return agent != nil && slices.ContainsFunc(agent.Sandbox.VariablePrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// addAgent gives a client its hosts and variables, and its user folder as scratch.
func (p *planner) addAgent(agent *client.Client) {
	if agent == nil {
		return
	}
	why, needs, folder := agent.Title+" needs it", agent.Sandbox, p.Places.ClientFolder(agent, p.env.get)
	p.addAgentHosts(agent, why)
	p.addOrCreate(mountRule{path: folder, action: giveAccess, access: Scratch, fallback: ReadOnly, why: why, builtIn: true})
	if agent.Native {
		p.prepareNative(agent, why)
	}
	for _, name := range needs.Scratch {
		p.addOrCreate(mountRule{path: path.Join(p.Places.Home, name), action: giveAccess, access: Scratch, fallback: ReadOnly, why: why, builtIn: true})
		for _, file := range needs.Credentials {
			if path.Dir(file) == name {
				p.addIfExists(mountRule{path: path.Join(p.Places.Home, file), action: giveAccess, access: Writable, why: why, builtIn: true})
			}
		}
	}
	for _, name := range needs.Lasting {
		p.addIfExists(mountRule{path: path.Join(folder, name), action: giveAccess, access: Writable, why: why, builtIn: true})
	}
	for _, name := range needs.Private {
		p.addIfExists(mountRule{path: path.Join(folder, name), action: giveAccess, access: Private, why: why})
	}
	for _, name := range needs.Copied {
		file := path.Join(p.files.Real(folder), name)
		p.seed(file, file)
	}
	p.env = p.env.with(needs.Set)
	p.env.unset(needs.Unset...)
}

func (p *planner) addAgentHosts(agent *client.Client, why string) {
	hosts := slices.Clone(agent.Sandbox.Hosts)
	for _, variable := range agent.Sandbox.URLVariables {
		if host, _ := p.hostIn(variable); host != "" {
			hosts = append(hosts, host)
		}
	}
	if lock := p.keys.ManagedDomainsOnly; lock != nil {
		p.note(Gap{What: agent.Title + "'s API", Why: "only the hosts in managed settings can be reached (" + lock.String() + ")"})
		hosts = nil
	}
	for _, host := range hosts {
		p.addHost(&p.Network.Allow, host, why)
	}
}

// hostIn returns the host and port of the URL in a variable, or "".
func (p *planner) hostIn(variable string) (host string, isPlain bool) {
	address, err := url.Parse(cmp.Or(environment(p.request.Variables).get(variable), p.env.get(variable), p.keys.TrustedVariable(variable)))
	if err != nil || address.Host == "" {
		return "", false
	}
	return registry.HostPort(address), address.Scheme == "http"
}

func (p *planner) addOrCreate(m mountRule) {
	if p.exists(m.path) {
		p.add(m)
	} else {
		p.Creates = append(p.Creates, m.path)
	}
}

// seed puts a copy of a file into an agent's scratch folder.
func (p *planner) seed(name, original string) {
	content, _ := os.ReadFile(original) // without one, the client starts as for a new user
	p.Seeds = append(p.Seeds, Seed{Path: name, Content: content})
	p.mountRules = slices.DeleteFunc(p.mountRules, func(m mountRule) bool { return m.action == maskByDefault && m.path == name })
}

// prepareNative does what depends on the policy's own places and keys: the project's transcripts last,
// the record of trusted folders is copied, and the client's own sandbox gives way.
func (p *planner) prepareNative(agent *client.Client, why string) {
	config := p.Places.Config
	if slug, isWhole := client.Slug(p.Dir); isWhole {
		p.addOrCreate(mountRule{path: path.Join(config, "projects", slug), action: giveAccess, access: Writable, why: why, builtIn: true})
	}
	// The client replaces ~/.claude.json by a rename, so it gets a copy in a folder where it can.
	p.seed(path.Join(p.files.Real(config), ".claude.json"), p.Places.TrustFile())
	p.env.set(agent.FolderVariable + "=" + config)
	p.replaceClientSandbox()
}

// replaceClientSandbox switches off the client's own, which cannot start in this one and would fail every command.
func (p *planner) replaceClientSandbox() {
	if p.keys.ClientSandbox == nil {
		return
	}
	gap := Gap{What: "sandbox.enabled (" + p.keys.ClientSandbox.String() + ")", Why: "Claude Code's own sandbox cannot start in this one, so its shell commands will fail", Warns: true}
	// The client takes only one --settings.
	hasSettings := slices.ContainsFunc(p.Command, func(arg string) bool { return nameOf(arg) == "--settings" })
	if !hasSettings && !p.keys.ClientSandboxIsManaged {
		p.Command = slices.Insert(slices.Clone(p.Command), 1, "--settings", `{"sandbox":{"enabled":false}}`)
		gap.Why = "this sandbox takes the place of Claude Code's own"
	}
	p.note(gap)
}
