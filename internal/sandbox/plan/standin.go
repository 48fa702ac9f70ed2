package plan

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/wicket/wicket/internal/sandbox/egress"
)

// tokenPrefixes are no secret, and some programs tell the kind of a token by them. The longer come first.
const tokenPrefixes = "sk-ant-api03- sk-ant-oat01- sk-ant- sk-proj- sk- ghp_ gho_ ghu_ ghs_ github_pat_ glpat- npm_ pypi- xoxb- xoxp- hf_ AIza"

// minSecretBytes is the length below which nothing is masked unasked. A key such as "none" would be replaced all over the host's replies.
const minSecretBytes = 8

// minDistinctBytes is the length from which a secret is unlikely to stand in a text by chance.
const minDistinctBytes = 16

// identity is what all plans of one run or session share, so that its stand-ins and certificates stay valid.
type identity struct {
	once      sync.Once
	salt      string
	authority *egress.Authority
	err       error
}

func (p *planner) ownIdentity() *identity {
	id := &p.runIdentity
	if p.request.Session != nil {
		id = &p.request.Session.identity
	}
	id.once.Do(func() {
		id.salt = rand.Text()
		id.authority, id.err = egress.NewAuthority()
	})
	return id
}

// standIn has the gateway send a secret as the credential says, and returns what takes its place inside. Beyond the prefix,
// that depends on the secret's name alone.
func (p *planner) standIn(c egress.Credential, secret string) string {
	sameName := 0
	for _, other := range p.Network.Credentials {
		if other.Name == c.Name && other.Secret == secret {
			return other.StandIn
		} else if other.Name == c.Name {
			sameName++
		}
	}
	for prefix := range strings.FieldsSeq(tokenPrefixes) {
		if c.StandIn == "" && strings.HasPrefix(secret, prefix) {
			c.StandIn = prefix
		}
	}
	sum := sha256.Sum256(fmt.Append(nil, p.ownIdentity().salt, sameName, c.Name))
	c.StandIn, c.Secret = fmt.Sprintf("%swicket%x", c.StandIn, sum[:20]), secret
	p.Network.Credentials = append(p.Network.Credentials, c)
	return c.StandIn
}

func (p *planner) credential(name, why string, hosts []string) egress.Credential {
	c := egress.Credential{Name: name}
	for _, host := range hosts {
		p.addHost(&c.Hosts, host, why)
	}
	return c
}

// secretSpans returns where the pattern's first group matches, or all of the text but the space around it.
func secretSpans(text string, pattern *regexp.Regexp) (spans [][]int) {
	if pattern == nil {
		start := len(text) - len(strings.TrimLeftFunc(text, func(c rune) bool { return unicode.IsSpace(c) || c == '\ufeff' }))
		spans = [][]int{{start, len(strings.TrimRightFunc(text, unicode.IsSpace))}}
	} else {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			// In Go, a dot also takes the first half of a CRLF.
			if match[3] > match[2] && text[match[3]-1] == '\r' {
				match[3]--
			}
			spans = append(spans, match[2:4])
		}
	}
	return slices.DeleteFunc(spans, func(span []int) bool { return span[0] >= span[1] })
}

// maskSpans puts stand-ins in the place of the spans, and of each long secret wherever else it stands.
func (p *planner) maskSpans(c egress.Credential, text string, spans [][]int, masksShortDuplicates bool) string {
	var duplicates, standIns []string
	for _, span := range spans {
		secret := text[span[0]:span[1]]
		standIns = append(standIns, p.standIn(c, secret))
		if masksShortDuplicates || len(secret) >= minDistinctBytes {
			duplicates = append(duplicates, secret, standIns[len(standIns)-1])
		}
	}
	masked, done, rest := "", 0, strings.NewReplacer(duplicates...)
	for i, span := range spans {
		masked, done = masked+rest.Replace(text[done:span[0]])+standIns[i], span[1]
	}
	return masked + rest.Replace(text[done:])
}

// withoutCopies replaces each long secret that is masked elsewhere.
func (p *planner) withoutCopies(text string) string {
	for _, c := range p.Network.Credentials {
		if len(c.Secret) >= minDistinctBytes {
			text = strings.ReplaceAll(text, c.Secret, c.StandIn)
		}
	}
	return text
}
