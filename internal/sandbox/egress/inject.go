package egress

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// credentialsFor returns the credentials that belong to t.
func (p Policy) credentialsFor(t target) (own []Credential) {
	if outer, ok := p.reached(t); ok {
		t = outer
	}
	if matchesAny(p.Untouched, t) {
		return nil
	}
	for _, c := range p.Credentials {
		isComplete := p.Authority != nil && c.StandIn != "" && strings.TrimSpace(c.Secret) != ""
		if isComplete && matchesAny(c.Hosts, t) {
			own = append(own, c)
		}
	}
	// One stand-in may begin with another.
	slices.SortStableFunc(own, func(a, b Credential) int { return len(b.StandIn) - len(a.StandIn) })
	return own
}

// inject puts the secrets in the place of their stand-ins in r's header, and returns the masks for the reply.
func (e *exchange) inject(r *http.Request) (masks masks, carriesSecret bool, err error) {
	var exact, trimmed []string
	for _, c := range e.credentials {
		masks.addSecret(c.Secret, c.StandIn)
		switch why := c.whyNotFor(r); {
		case !mentions(r.Header, c.StandIn):
		case why != "":
			e.tell(fmt.Errorf("the sandbox sent a request to %s without the real %s, %s", e.to, c.Name, why))
		default:
			exact, trimmed = append(exact, c.StandIn, c.Secret), append(trimmed, c.StandIn, strings.TrimSpace(c.Secret))
		}
	}
	inLogin, inText := strings.NewReplacer(exact...), strings.NewReplacer(trimmed...)
	for name, values := range r.Header {
		if isDescriptive(name) {
			continue
		}
		for i, value := range values {
			values[i] = inText.Replace(value)
			if encoded, login := basicLogin(value); values[i] == value && inLogin.Replace(login) != login {
				filled := base64.StdEncoding.EncodeToString([]byte(inLogin.Replace(login)))
				// With text of the program's choice at its end, a mask could take the start of a secret that follows.
				if slices.ContainsFunc(e.credentials, func(c Credential) bool { return strings.HasSuffix(strings.TrimSuffix(login, ":"), c.StandIn) }) {
					masks.add(filled, encoded)
				}
				values[i] = "Basic " + filled
			}
			if strings.ContainsFunc(values[i], func(c rune) bool { return c < ' ' && c != '\t' || c == 0x7f }) {
				return nil, false, e.refuse("the secret for its header " + name + " has a line break or another control character")
			}
			carriesSecret = carriesSecret || values[i] != value
		}
	}
	return masks, carriesSecret, nil
}

// whyNotFor says why a request to the credential's own host must go without it, if it must.
func (c Credential) whyNotFor(r *http.Request) string {
	switch {
	case strings.EqualFold(r.Method, "TRACE"), strings.EqualFold(r.Method, "TRACK"):
		return "which TRACE would echo"
	case c.ReadsOnly && !onlyReads(r):
		return "which is only for reading"
	}
	return ""
}

// onlyReads is false for a GET that a server could take for something else, as by X-HTTP-Method-Override or ?_method=.
func onlyReads(r *http.Request) bool {
	for name := range r.Header {
		if strings.Contains(strings.ToLower(name), "method") {
			return false
		}
	}
	for name := range r.URL.Query() {
		if strings.HasSuffix(strings.ToLower(name), "method") || strings.Contains(strings.ToLower(name), "method-override") {
			return false
		}
	}
	// Query skips a pair with a semicolon, at which some servers split.
	saysMore := r.Body != nil || r.Header["Upgrade"] != nil || strings.Contains(r.URL.RawQuery, ";")
	return (r.Method == http.MethodGet || r.Method == http.MethodHead) && !saysMore
}

// isDescriptive reports a header that never holds a login, and that servers store, or echo in forms that no mask knows.
func isDescriptive(name string) bool {
	starts := []string{"Accept", "Access-Control-", "Content-", "If-", "Origin", "Range", "Referer", "User-Agent"}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) })
}

func mentions(header http.Header, standIn string) bool {
	for _, values := range header {
		for _, value := range values {
			if _, login := basicLogin(value); strings.Contains(value, standIn) || strings.Contains(login, standIn) {
				return true
			}
		}
	}
	return false
}

// basicLogin returns the user:password of Basic authentication, as sent and decoded. Both are empty for another value.
func basicLogin(value string) (encoded, login string) {
	scheme, encoded, _ := strings.Cut(value, " ")
	encoded = strings.TrimSpace(encoded)
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if err != nil || !strings.EqualFold(scheme, "Basic") {
		return "", ""
	}
	return encoded, string(decoded)
}
