package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/git"
	"github.com/wicket/wicket/internal/base/system"
)

// allowSigning passes on the SSH agent's socket if that is opened, and shows the public files that git signs and verifies with.
func (p *planner) allowSigning(repo git.Repository) {
	const variable, why = "SSH_AUTH_SOCK", "git signs with it"
	agent := environment(p.request.Env).get(variable)
	isOpened := func(socket Socket) bool { return disk.Contains(socket.Path, p.files.Real(agent)) }
	if !path.IsAbs(agent) || !p.AllSockets && !slices.ContainsFunc(p.Sockets, isOpened) || p.isListedAsHidden(variable) {
		return
	}
	p.env.set(variable + "=" + agent)
	p.HiddenVariables = slices.DeleteFunc(p.HiddenVariables, func(name string) bool { return name == variable })
	p.add(mountRule{path: agent, action: showInPrivate, why: why})
	// They get copies, since their folder is usually denied as a whole.
	for _, setting := range [...]struct{ section, header, key string }{{"user", "[user]", "signingkey"}, {"gpg.ssh", `[gpg "ssh"]`, "allowedsignersfile"}} {
		name := p.configuredPath(repo, p.Dir, setting.section, setting.key)
		for _, name := range [...]string{name, name + ".pub"} {
			if text := p.text(name); holdsOnlyPublicKeys(text) {
				copied := path.Join(system.SandboxFolder, "git-"+setting.key)
				p.Seeds = append(p.Seeds, Seed{Path: copied, Content: []byte(text)})
				p.gitConfig += setting.header + "\n\t" + setting.key + " = " + copied + "\n"
				break
			}
		}
	}
}

func holdsOnlyPublicKeys(text string) bool {
	isKey := func(word string) bool { return strings.HasPrefix(word, "AAAA") }
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 && words[0][0] != '#' && !slices.ContainsFunc(words[1:], isKey) {
			return false
		}
	}
	return text != ""
}
