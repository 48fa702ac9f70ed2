package egress

import (
	"errors"
	"slices"
	"strings"
)

// Approvals lets a person add hosts while a sandbox runs. Its methods are called concurrently, and only about hosts that a Policy does not list.
type Approvals interface {
	// Granted returns what is allowed and denied by now. Unlike a Policy's own entries, these open no address that is not public.
	Granted() (allow, deny []Host)
	// Request makes a host wait for the person. The ID is empty if it does not; isFull then says whether it lacked a place.
	Request(host string) (id string, isFull bool)
}

const toAllow = "to allow it, "

var errTooManyHosts = errors.New("the sandbox refused more hosts than can wait for 'wicket approve', and does not name the rest")

// ApprovalAdvice follows the host in a refusal. A model may read it as well as a person.
func ApprovalAdvice(id string) string {
	return toAllow + "the user can run `wicket approve " + id + "`"
}

func matchesAny(entries []Host, t target) bool {
	return slices.ContainsFunc(entries, func(h Host) bool { return h.matches(t) })
}

// checkGrants returns refused unless the person has allowed its host since the start.
func (p Policy) checkGrants(t target, refused *refusal) error {
	if p.Approvals != nil {
		if allow, deny := p.Approvals.Granted(); matchesAny(allow, t) {
			return Policy{Deny: deny}.checkDenies(t)
		}
	}
	return refused
}

// deniesFor adds the latest denies for a host that was allowed since the start.
func (p Policy) deniesFor(t target) []Host {
	if p.Approvals == nil || matchesAny(p.Allow, t) {
		return p.Deny
	}
	_, deny := p.Approvals.Granted()
	return slices.Concat(p.Deny, deny)
}

// Lacks reports whether a host, with or without a port, needs an entry. The error says why a person's approval cannot give it one.
func (p Policy) Lacks(host string) (bool, error) {
	t, err := parseAuthority(host)
	if err != nil || strings.Contains(host, "*") {
		return false, errors.New("it is not one host")
	}
	switch refused, isRefused := errors.AsType[*refusal](p.check(t)); {
	case !isRefused:
		return false, nil
	case refused.isDenied:
		return false, errors.New(refused.reason)
	case p.ManagedOnly:
		return false, errors.New("only an administrator can add a host, in the managed settings")
	case refused.unlisted == "" || isPrivateName(t):
		return false, errors.New("it is not public")
	}
	return true, nil
}

// isPrivateName reports whether only a local network can know a name. Any other is not looked up until it is allowed, since a name can carry data.
func isPrivateName(t target) bool {
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(t.host, suffix) }
	return !t.addr.IsValid() && (!strings.Contains(t.host, ".") || slices.ContainsFunc([]string{".internal", ".local", ".localdomain", ".lan", ".home.arpa"}, hasSuffix))
}

// offer makes the host of a refusal wait for the person, and says so in its reason. It returns the error to report.
func (g *Gateway) offer(err error) error {
	policy := g.policy()
	refused, isRefused := errors.AsType[*refusal](err)
	if !isRefused || refused.unlisted == "" || refused.approval != "" || policy.Approvals == nil {
		return err
	}
	// For good, this machine's own address would be spelled out in the settings, and that opens it.
	if t, _ := parseAuthority(refused.unlisted); t.addr.IsValid() && (Policy{}).checkAddress(t, t.addr, g.outside.own) != nil {
		return err
	}
	id, isFull := policy.Approvals.Request(refused.unlisted)
	refused.approval = id
	switch {
	case isFull:
		return errTooManyHosts
	case id != "" && policy.HasNoFlags:
		refused.reason = ApprovalAdvice(id)
	case id != "":
		refused.reason = ApprovalAdvice(id) + ", or " + strings.TrimPrefix(refused.reason, toAllow)
	}
	return err
}
