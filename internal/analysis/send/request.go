package send

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// request is a request of any client.
type request struct {
	urls   []string
	writes bool
	// bodies holds a Hole for one that cannot be seen.
	bodies []string
	// source is text that may name the variable from which a computed host comes.
	source string
}

const (
	readingMethods wordList = "GET HEAD OPTIONS"
	writingMethods wordList = "POST PUT PATCH DELETE"
	// quietEndpoints end a path that is posted to without sending anything.
	quietEndpoints wordList = "search jql token draft drafts markdown"
	// manuals begin the name of a host whose pages only describe a send.
	manuals wordList = "www docs developer developers documentation help support"
	// quietProcedures end the name of a procedure that reads.
	quietProcedures wordList = "history replies info test members session"
	// sendPaths are so typical of a service that they give away a computed host.
	sendPaths wordList = "/api/webhooks/ /services/T /v1/charges /v1/refunds /v1/payouts /v1/transfers /v1/payment_intents " +
		"/Messages.json /m.room.message /repos/"
	// sendVariables are the words by which a variable's name gives away a computed host.
	sendVariables wordList = "webhook slack discord telegram teams mattermost ntfy stripe paypal twilio sendgrid mailgun mastodon zapier"
)

func isWriting(method string) bool { return !readingMethods.has(strings.ToUpper(method)) }

func (f Finder) request(r request) (Send, bool) {
	// Both look through much text, so they are worked out once for all addresses.
	mutates, hinted := r.writes && mayMutate(r.bodies), r.writes && sendVariables.hasAny(splitWords(r.source))
	for _, url := range r.urls {
		for _, to := range readings(url) {
			what := f.reaches(to, r.writes && (mutates || !strings.HasSuffix(strings.TrimSuffix(to.path, ".json"), "/graphql")), hinted)
			if what == "" {
				continue
			}
			var found details
			found.addBody(to.query)
			for _, body := range r.bodies {
				found.addBody(body)
			}
			return Send{What: what, Details: found.list()}, true
		}
	}
	return Send{}, false
}

// reaches returns what a request to the address sends, or "".
func (f Finder) reaches(to address, writes, hinted bool) string {
	service, known := f.service(to)
	switch {
	case to.scheme == "smtp" || to.scheme == "smtps":
		if writes && (known || !isTestServer("["+to.host+"]", to.port)) {
			return mails
		}
	case known:
		if service.sends(to, writes) {
			return cmp.Or(service.what, "posts to "+to.host)
		}
	case !writes || to.loopback():
	case to.computed():
		if holdsPart(to.path, sendPaths+" "+ownServerPaths) || hinted || namesSend(lastSegment(to), "") {
			return "posts to a computed address that looks like a mail, chat or payment service"
		}
	case holdsPart(to.path, ownServerPaths):
		return "posts to " + to.host
	}
	return ""
}

func holdsPart(text string, parts wordList) bool {
	return slices.ContainsFunc(strings.Fields(string(parts)), func(part string) bool { return strings.Contains(text, part) })
}

func (s service) sends(to address, writes bool) bool {
	last := lastSegment(to)
	if s.style != inbox && onlyFiles(to) {
		return false
	}
	switch s.style {
	case trigger:
		return true
	case procedures:
		name := newPhrase(last, "")
		reads := effect.Known(last) && (name.reads() || quietProcedures.has(lastOf(name.words)))
		return writes && !reads || slices.ContainsFunc(strings.Split(to.path, "/"), func(part string) bool { return namesSend(part, to.host) })
	case forge:
		// A file or a branch may have any name, but lies deeper than these endpoints.
		return writes && (!quietEndpoints.has(last) || strings.Count(to.path, "/") > 5 || strings.Contains(to.path, "/repos/"))
	case rest:
		if first, _, _ := strings.Cut(to.host, "."); !writes && manuals.has(first) {
			return false
		}
		writes = writes && !quietEndpoints.has(last)
	case inbox:
	}
	_, action, _ := strings.Cut(to.query, "Action=")
	action, _, _ = strings.Cut(action, "&")
	return writes || namesSend(last, to.host) || namesSend(action, "")
}

func lastSegment(to address) string {
	return strings.TrimSuffix(to.path[strings.LastIndexByte(to.path, '/')+1:], ".json")
}

// namesSend reports whether a part of a path is a send. A lone noun is not: a GET of /refund reads one.
func namesSend(segment, host string) bool {
	name := newPhrase(segment, host)
	return (len(name.words) > 1 || name.verb() >= 0) && name.sends() != ""
}

// mayMutate is false only for a GraphQL document that is in sight and has no mutation.
func mayMutate(bodies []string) bool {
	seen := false
	for _, body := range bodies {
		if strings.Contains(body, "mutation") || strings.Contains(body, `\u00`) {
			return true
		}
		_, document, _ := strings.Cut(body, "query")
		start, _, opens := strings.Cut(document, "{")
		seen = seen || opens && effect.Known(start)
	}
	return !seen
}
