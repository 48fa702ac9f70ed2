package plan

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/secret"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/egress"
	"github.com/wicket/wicket/internal/sandbox/registry"
)

// environment is a list of NAME=value.
type environment []string

// outsideVariables lead to services that a sandbox cannot reach, or only say where credentials are.
const outsideVariables = "SSH_AUTH_SOCK SSH_AGENT_PID GPG_AGENT_INFO DBUS_SESSION_BUS_ADDRESS AWS_ACCESS_KEY_ID GIT_ASKPASS SSH_ASKPASS"

func (e environment) get(name string) string { return system.Getenv(e, name) }

func (e *environment) unset(names ...string) {
	*e = slices.DeleteFunc(*e, func(variable string) bool { return slices.Contains(names, nameOf(variable)) })
}

func (e *environment) set(variable string) {
	e.unset(nameOf(variable))
	*e = append(*e, variable)
}

// with sets those of the variables that have a value.
func (e environment) with(variables []string) environment {
	for _, variable := range variables {
		if strings.Contains(variable, "=") {
			e.set(variable)
		}
	}
	return e
}

func nameOf(variable string) string {
	name, _, _ := strings.Cut(variable, "=")
	return name
}

// hideVariables leaves out what looks like a secret by its name or its value, unless the request or the agent needs it.
func (p *planner) hideVariables(agent *client.Client) {
	for i, variable := range p.env {
		// Without it, the tool would turn to the public registry.
		if name, value, _ := strings.Cut(variable, "="); registry.IsVariable(name) && !slices.Contains(p.request.Variables, name) {
			p.env[i] = name + "=" + registry.WithoutLogins(value)
		}
	}
	p.env = slices.DeleteFunc(p.env, func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		isListed := p.isListedAsHidden(name)
		if !isListed && (slices.Contains(p.request.Variables, name) || needsVariable(agent, name)) {
			return false
		}
		hides := isListed || effect.InList(outsideVariables, name) || secret.IsName(name) || holdsSecret(value)
		if hides {
			p.HiddenVariables = append(p.HiddenVariables, name)
		}
		return hides
	})
	slices.Sort(p.HiddenVariables)
}

// isListedAsHidden also holds for a masked variable, whose stand-in is set later.
func (p *planner) isListedAsHidden(name string) bool {
	return slices.ContainsFunc(p.keys.MaskedVariables, func(m settings.Mask) bool { return m.Text == name }) ||
		slices.ContainsFunc(p.keys.HiddenVariables, func(v settings.Value) bool { return v.Text == name })
}

// holdsSecret spares lists of paths, in which a long random name is a version's hash.
func holdsSecret(value string) bool {
	return !strings.HasPrefix(value, "/") && len(secret.Find(value)) > 0
}

// sameChanges returns a function that does to another environment what the plan has done to the request's.
func (p *planner) sameChanges(unchanged environment) func(outside []string) []string {
	set := slices.DeleteFunc(slices.Clone(p.env), func(variable string) bool { return slices.Contains(unchanged, variable) })
	keys := p.keys
	return func(outside []string) []string {
		other := &planner{Plan: &Plan{}, keys: keys, env: slices.Clone(outside)}
		other.hideVariables(nil)
		other.env.unset(temporaryVariables...)
		return other.env.with(slices.Concat(egress.Environment(), []string{"TMPDIR=" + temporaryFolder}, set))
	}
}
