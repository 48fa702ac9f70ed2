package plan

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/secret"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/signin"
)

// maskAgentKeys gives a client stand-ins for its keys, since its commands can read all that it can. A flag that names one passes it as it is.
func (p *planner) maskAgentKeys(agent *client.Client) {
	if agent == nil {
		return
	}
	why, hasKey := agent.Title+"'s key", false
	var known []string
	for _, key := range agent.Sandbox.Keys {
		known = append(known, key.Variables...)
		hosts, whyNot := p.secretHosts(key.Hosts, key.URLVariable)
		for _, name := range key.Variables {
			size := max(len(p.env.get(name)), len(p.keys.TrustedVariable(name)))
			hasKey = hasKey || size > 0 || p.isPassed(name)
			switch {
			case size < minSecretBytes, p.isListedAsHidden(name), p.isPassed(name):
			case whyNot != "":
				p.noteReadable(name, whyNot)
			default:
				p.maskVariable(settings.Mask{PathValue: settings.PathValue{Value: settings.Value{Text: name}}, Hosts: hosts}, why)
			}
		}
		if file := p.fileOf(agent, key); key.File != "" && !p.isSeeded(file) && !p.isSettledByUser(file) {
			text := p.shownText(file)
			if masked := p.maskStoredKey(key, text); masked != text {
				p.showInstead(file, masked)
			}
		}
	}
	for _, variable := range p.env {
		if name := nameOf(variable); needsVariable(agent, name) && secret.IsName(name) && !slices.Contains(known, name) && !p.isListedAsHidden(name) && !p.isPassed(name) {
			p.noteReadable(name, "its host is not known; mask it with sandbox.credentials.envVars")
		}
	}
	p.maskSignIn(agent, hasKey)
}

func (p *planner) isPassed(name string) bool {
	return slices.ContainsFunc(p.request.Variables, func(variable string) bool { return nameOf(variable) == name })
}

// isSettledByUser reports whether the person hides a file, or asks for the real one.
func (p *planner) isSettledByUser(name string) bool {
	return p.isHiddenByUser(name) || slices.ContainsFunc(p.mountRules, func(m mountRule) bool { return m.isFlag() && m.path == p.files.Real(name) })
}

// secretHosts returns where a secret goes, and why the gateway cannot put it in there, if it cannot.
func (p *planner) secretHosts(usual []string, urlVariable string) (hosts []string, whyNot string) {
	switch host, isPlain := p.hostIn(urlVariable); {
	case isPlain:
		return nil, urlVariable + " is not https, and only TLS can carry a masked secret"
	case host != "":
		usual = []string{host}
	}
	if slices.ContainsFunc(usual, p.isUntouched) {
		return nil, "excludeDomains names its host"
	}
	return usual, ""
}

func (p *planner) fileOf(agent *client.Client, key client.Key) string {
	if inside := agent.InFolder([]string{key.File}); inside != nil {
		return path.Join(p.Places.ClientFolder(agent, p.env.get), inside[0])
	}
	return path.Join(p.Places.Home, key.File)
}

func (p *planner) maskStoredKey(key client.Key, text string) string {
	spans := secretSpans(text, regexp.MustCompile(key.Pattern))
	switch hosts, whyNot := p.secretHosts(key.Hosts, key.URLVariable); {
	case len(spans) == 0, key.SignInMark != "" && strings.Contains(text, key.SignInMark):
	case whyNot != "":
		p.noteReadable("the key in ~/"+key.File, whyNot)
	default:
		return p.maskSpans(p.credential("~/"+key.File, "", hosts), text, spans, false)
	}
	return text
}

// maskAgentCopies masks the keys in the files of which the client gets a copy, and notes the files that it gets as they are.
func (p *planner) maskAgentCopies(agent *client.Client) {
	if agent == nil {
		return
	}
	for _, key := range agent.Sandbox.Keys {
		file := p.fileOf(agent, key)
		at := slices.IndexFunc(p.Seeds, func(seed Seed) bool { return seed.Path == p.files.Real(file) })
		if key.File == "" || at < 0 || p.isSettledByUser(file) {
			continue
		}
		text := p.withoutCopies(p.maskStoredKey(key, string(p.Seeds[at].Content)))
		for _, c := range p.Network.Credentials {
			if size := key.RememberedBytes; size > 0 {
				text = strings.ReplaceAll(text, `"`+c.Secret[max(0, len(c.Secret)-size):]+`"`, `"`+c.StandIn[len(c.StandIn)-size:]+`"`)
			}
		}
		// There the copy would be written over the real file.
		if !p.AccessTo(p.Seeds[at].Path).Persists() {
			p.Seeds[at].Content = []byte(text)
		} else if text != string(p.Seeds[at].Content) {
			p.noteReadable(file, "its folder is writable")
		}
	}
	for _, name := range agent.Sandbox.Credentials {
		if file := p.fileOf(agent, client.Key{File: name}); p.exists(file) && p.AccessTo(p.files.Real(file)) == Writable {
			p.note(Gap{What: file, Why: "every command inside can read it, since " + agent.Title + " needs it as it is"})
		}
	}
}

// maskSignIn keeps both tokens outside. With a key, the client does not need them at the address that a variable names.
func (p *planner) maskSignIn(agent *client.Client, hasKey bool) {
	facts, folder := agent.Sandbox.SignIn, p.Places.ClientFolder(agent, p.env.get)
	file := path.Join(folder, facts.File)
	if facts.File == "" || !p.exists(file) || p.isSettledByUser(file) {
		return
	}
	hosts, whyNot := p.secretHosts(facts.Hosts, facts.URLVariable)
	if hasKey {
		hosts = nil
	} else if whyNot != "" {
		p.noteReadable(agent.Title+"'s sign-in", whyNot)
		return
	}
	stored, c := signin.New(facts, folder), p.credential(agent.Title+"'s sign-in", "", slices.Compact(slices.Concat(facts.Hosts, hosts)))
	c.Current = stored.AccessToken
	p.showInstead(file, stored.Masked(func(token string) string { return p.standIn(c, token) }))
}
