package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/egress"
)

const (
	maxSecretFileBytes = 1 << 20
	withStandInsWhy    = "shown with stand-ins for its secrets"
)

// maskListed follows the entries of sandbox.credentials that ask for a stand-in.
func (p *planner) maskListed() {
	for _, m := range p.keys.MaskedVariables {
		if !slices.ContainsFunc(p.keys.HiddenVariables, func(v settings.Value) bool { return v.Text == m.Text }) {
			p.maskVariable(m, keyAt("credentials.envVars", m.Value))
		}
	}
	for _, m := range p.keys.MaskedFiles {
		const key = "credentials.files"
		why := keyAt(key, m.Value)
		text, isText := disk.Text(p.files, m.Base, maxSecretFileBytes)
		switch {
		case m.Pattern != "" || !isText && p.exists(m.Base):
			p.note(Gap{What: why, Why: m.Text + " is hidden, not masked: it is not one small file of text", Warns: true})
		case isText && p.isHiddenByUser(m.Base):
			p.note(Gap{What: why, Why: m.Text + " is hidden, not masked: a rule, a key or a flag hides it", Warns: true})
		case isText:
			if masked, ok := p.maskText(m, why, text); ok {
				p.showInstead(m.Base, masked)
				continue
			}
		}
		p.addTargets(p.addDeniedPaths(nil, []settings.PathValue{m.PathValue}, mask, key))
	}
}

func (p *planner) isUntouched(host string) bool {
	return egress.Policy{Allow: p.Network.Untouched}.Allows(host)
}

// maskVariable masks the value in the environment, and the one in the "env" of the user's settings, which a client inside would set.
func (p *planner) maskVariable(m settings.Mask, why string) {
	value := cmp.Or(environment(p.request.Variables).get(m.Text), environment(p.request.Env).get(m.Text))
	p.request.Variables = slices.DeleteFunc(slices.Clone(p.request.Variables), func(variable string) bool { return nameOf(variable) == m.Text })
	if value != "" {
		p.env.unset(m.Text)
		if masked, ok := p.maskText(m, why, value); ok {
			p.env.set(m.Text + "=" + masked)
			p.HiddenVariables = slices.DeleteFunc(p.HiddenVariables, func(name string) bool { return name == m.Text })
		}
	}
	if stored := p.keys.TrustedVariable(m.Text); stored != "" {
		file := path.Join(p.Places.Config, "settings.json")
		text := p.shownText(file)
		if quoted := `"` + stored + `"`; strings.Contains(text, quoted) {
			masked, _ := p.maskText(m, why, stored) // what cannot be masked is left empty
			p.showInstead(file, strings.ReplaceAll(text, quoted, `"`+masked+`"`))
		} else {
			p.noteReadable(m.Text, `it stands in the "env" of managed settings, or with escapes`)
		}
	}
}

// maskText says why if it fails.
func (p *planner) maskText(m settings.Mask, why, text string) (masked string, ok bool) {
	var whyNot string
	spans := secretSpans(text, m.Extract)
	switch {
	case len(spans) == 0 && m.Extract != nil:
		whyNot = `"extract" matches nothing`
		if m.MustMatch {
			p.fail("%s: %s in %s", why, whyNot, m.Text)
		}
	case slices.ContainsFunc(spans, func(span []int) bool { return strings.ContainsFunc(text[span[0]:span[1]], unicode.IsControl) }):
		whyNot = `a header cannot hold several lines; find the secret with "extract"`
	case len(m.Hosts) == 0:
		whyNot = `no host would get it; list them in "injectHosts"`
	default:
		return p.maskSpans(p.credential(m.Text, why, m.Hosts), text, spans, m.MasksDuplicates), true
	}
	p.note(Gap{What: why, Why: m.Text + " is hidden, not masked: " + whyNot, Warns: true})
	return "", false
}

func (p *planner) noteReadable(what, why string) {
	p.note(Gap{What: what, Why: "every command inside can read it, since " + why, Warns: true})
}

func (p *planner) isHiddenByUser(name string) bool {
	return slices.ContainsFunc(p.mountRules, func(m mountRule) bool { return m.masks() && disk.Contains(m.path, p.files.Real(name)) })
}

// replacementOf returns the index of the mount rule that gives a file another content, or -1.
func (p *planner) replacementOf(name string) int {
	return slices.IndexFunc(p.mountRules, func(m mountRule) bool { return m.action == replaceContent && m.path == p.files.Real(name) })
}

// shownText returns a file's text with the stand-ins that it has so far.
func (p *planner) shownText(name string) string {
	if at := p.replacementOf(name); at >= 0 {
		return string(p.mountRules[at].content)
	}
	text, _ := disk.Text(p.files, name, maxSecretFileBytes)
	return text
}

// showInstead gives a file another content, read-only, also where it is hidden by default.
func (p *planner) showInstead(name, content string) {
	if at := p.replacementOf(name); at >= 0 {
		p.mountRules = slices.Delete(p.mountRules, at, at+1)
	}
	if slices.ContainsFunc(p.mountRules, func(m mountRule) bool { return m.action == maskByDefault && disk.Contains(m.path, p.files.Real(name)) }) {
		p.add(mountRule{path: name, action: unmask, why: withStandInsWhy, cause: asCopy, builtIn: true})
	}
	p.add(mountRule{path: name, action: replaceContent, content: append([]byte{}, content...), why: withStandInsWhy, cause: asCopy})
}

// finishMasks does what is needed only if something is masked.
func (p *planner) finishMasks() {
	if len(p.Network.Credentials) == 0 {
		return
	}
	for i, variable := range p.env {
		name, value, _ := strings.Cut(variable, "=")
		if !slices.Contains(p.request.Variables, name) {
			p.env[i] = name + "=" + p.withoutCopies(value)
		}
	}
	id := p.ownIdentity()
	if id.err != nil {
		p.problems = append(p.problems, id.err)
		return
	}
	p.Network.Authority = id.authority
	p.trust(id.authority.PEM())
}
