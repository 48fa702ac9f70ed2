package egress

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
)

// A Credential is a secret that stays outside. Programs inside know only its stand-in, which the gateway
// replaces in the headers of their HTTPS requests to Hosts. The policy must allow those hosts too.
type Credential struct {
	Name    string
	StandIn string
	Secret  string `json:"-"`
	// Current, if set, is asked for the secret by each request that needs it. With an error, it may still return one.
	Current func() (string, error) `json:"-"`
	Hosts   []Host
	// ReadsOnly limits the secret to GET and HEAD requests that ask for no other method in a header.
	ReadsOnly bool
}

// Format prints the name alone under every verb, so that no log gets the secret.
func (c Credential) Format(to fmt.State, _ rune) { _, _ = io.WriteString(to, c.Name) }

func (e *exchange) takeCurrentSecrets(r *http.Request) {
	for i, c := range e.credentials {
		if c.Current == nil || !mentions(r.Header, c.StandIn) {
			continue
		}
		// A renewal spends the old tokens, so the run must not end before the new ones are stored.
		renewal := &struct{ io.Closer }{io.NopCloser(nil)}
		if e.hold(renewal) != nil {
			return
		}
		secret, err := c.Current()
		e.release(renewal)
		e.credentials[i].Secret = cmp.Or(secret, c.Secret)
		if err != nil {
			e.tell(fmt.Errorf("%s: %w", c.Name, err))
		}
	}
}

// roots returns those that vouch for a credential's host. Nil stands for the machine's.
func (g *Gateway) roots() *x509.CertPool {
	extra := g.policy().ExtraRoots
	if extra == nil {
		return g.outside.roots
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	pool.AppendCertsFromPEM(extra)
	return pool
}
