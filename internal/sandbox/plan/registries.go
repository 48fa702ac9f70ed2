package plan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/sandbox/registry"
)

// showRegistries shows the package managers' settings without their secrets. Were they hidden, a private registry would
// silently become the public one. A login for an allowed host gets a stand-in.
func (p *planner) showRegistries() {
	given := environment(p.request.Env)
	masker := registry.Masker{Getenv: given.get, StandIn: p.registryStandIn}
	for i, variable := range p.env {
		if name, public, _ := strings.Cut(variable, "="); registry.IsVariable(name) && !p.isPassed(name) {
			p.env[i] = name + "=" + masker.Addresses(given.get(name), public)
		}
	}
	for _, file := range append(registry.Find(p.files, p.Places.Home, given), masker.LoginFiles(p.files, p.Places.Home, given)...) {
		p.npmRoots = cmp.Or(p.npmRoots, given.get("npm_config_cafile"), given.get("NPM_CONFIG_CAFILE"), disk.FromHome(p.Places.Home, file.Roots()))
		name := p.files.Real(file.Path)
		// A rule that names such a file is there for the logins in it.
		givesWay := func(m mountRule) bool {
			return m.path == name && (m.action == maskByDefault || m.masks() && file.HoldsLogins && !m.isFlag())
		}
		hides := func(m mountRule) bool { return (m.action == maskByDefault || m.masks()) && disk.Contains(m.path, name) }
		opens := func(m mountRule) bool { return m.path == name && m.opens() }
		staysHidden := slices.IndexFunc(p.mountRules, func(m mountRule) bool { return hides(m) && !givesWay(m) })
		switch {
		case slices.ContainsFunc(p.mountRules, opens) && !slices.ContainsFunc(p.mountRules, func(m mountRule) bool { return hides(m) && m.masks() }):
		case staysHidden >= 0 && strings.Contains(file.Public, "://"):
			p.note(Gap{What: p.mountRules[staysHidden].why, Why: "it hides " + file.Path + ", so " + file.Manager + " may turn to the public registry", Warns: true})
		case staysHidden >= 0, file.Public == file.Text && !slices.ContainsFunc(p.mountRules, hides):
		default:
			p.mountRules = slices.DeleteFunc(p.mountRules, givesWay)
			// A command could have written a file in the project, and so have any variable sent to a host.
			if !p.isWorkedIn(name) {
				file.Public = masker.File(file)
			}
			p.add(mountRule{path: file.Path, action: replaceContent, content: append([]byte{}, file.Public...), why: "shown without its secrets", cause: asCopy})
		}
	}
}

// registryStandIn serves only for reads, so that no command can publish with it.
func (p *planner) registryStandIn(host, secret string) string {
	// An agent goes on while the person approves a host, and must then find the login in place.
	mayBeApproved := (p.IsSession || findAgent(p.request.Command) != nil) && !p.Network.ManagedOnly
	if !p.Network.Allows(host) && !mayBeApproved || p.isUntouched(host) || len(secret) < minSecretBytes || strings.ContainsFunc(secret, unicode.IsControl) {
		return ""
	}
	c := p.credential("the login for "+host, "", []string{host})
	c.ReadsOnly = true
	return p.standIn(c, secret)
}
