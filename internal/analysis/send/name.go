package send

import (
	"slices"
	"strings"
)

// maxNameWords keeps the work on a name small. No client allows a tool name that has so many.
const maxNameWords = 64

// phrase is a name as words, with the words of its server for context.
type phrase struct {
	words, server []string
	// brand is the server's name split only at its separators.
	brand []string
}

func newPhrase(name, server string) phrase {
	var p phrase
	// The server's name also counts unsplit, since GitHub is one word.
	p.brand = splitWords(strings.ToLower(server))
	p.server = slices.Concat(splitWords(server), p.brand)
	for _, word := range splitWords(name) {
		if word == "mr" {
			word = "pr"
		}
		if verb, object, ok := runTogether(word); ok {
			p.words, word = append(p.words, verb), object
		}
		for _, compound := range compounds {
			if lastOf(p.words) == compound.first && wordList(compound.second).hasNoun(word) {
				p.words, word = p.words[:len(p.words)-1], compound.word
			}
		}
		p.words = append(p.words, word)
		if len(p.words) >= maxNameWords {
			break
		}
	}
	if len(p.words) > 1 && lastOf(p.words) == "tool" {
		p.words = p.words[:len(p.words)-1]
	}
	// Many tools repeat their server's name, which may look like a verb: search_console_…
	for len(p.words) > 1 && slices.Contains(p.server, p.words[0]) && !isActVerb(p.words[0]) && !readingVerbs.has(p.words[0]) {
		p.words = p.words[1:]
	}
	return p
}

// runTogether splits a verb from its object in a word such as sendmail or placeorder.
func runTogether(word string) (verb, object string, ok bool) {
	const sendable = mail + " " + message + " " + remark + " " + posting + " " + ticket + " " + money + " order"
	for _, verb := range [...]string{"send", "post", "create", "add", "place"} {
		if object, ok := strings.CutPrefix(word, verb); ok && sendable.hasNoun(object) {
			return verb, object, true
		}
	}
	return "", "", false
}

func isActVerb(word string) bool {
	return slices.ContainsFunc(acts, func(a act) bool { return a.verbs.has(word) })
}

func isPlainVerb(word string) bool {
	return readingVerbs.has(word) || otherVerbs.has(word) || !nounVerbs.has(word) && isActVerb(word)
}

// verb returns the place of the word that says what the name does, or -1 if only nouns could.
func (p phrase) verb() int {
	at := slices.IndexFunc(p.words, isPlainVerb)
	// In reply_to_list and post_new_message, the noun is the verb after all.
	if at > 0 && nounVerbs.has(p.words[0]) && (prepositions.has(p.words[1]) || p.words[1] == "new") {
		return 0
	}
	return at
}

// sends returns what the name says that it sends, or "".
func (p phrase) sends() string {
	first := p.verb()
	if lastOf(p.words) == "get" && !conjunctions.hasAny(p.words) {
		return "" // send_limits_get
	}
	for at := range p.words {
		if at == first || p.isFurtherVerb(first, at) {
			if what := p.withVerb(at); what != "" {
				return what
			}
		}
	}
	return ""
}

// isFurtherVerb reports whether a word may be a verb although another, or none, is the first.
func (p phrase) isFurtherVerb(first, at int) bool {
	word, firstWord := p.words[at], wordAt(p.words, first)
	switch {
	case conjunctions.has(wordAt(p.words, at-1)): // draft_and_send, but not get_user_and_post
		return !readingVerbs.has(firstWord) || !wordList("post comment").has(word)
	case first < 0:
		return !p.namesReport()
	case at < first || nounVerbs.has(word):
		return false
	case firstWord == "list": // mailing_list_send
		return first > 0 && at == len(p.words)-1
	}
	// A rarer verb may have been a brand or a noun: launch_library_send.
	return !(readingVerbs + " " + otherVerbs + " " + editing + " " + ending).has(firstWord)
}

func (p phrase) withVerb(at int) string {
	if p.staysPrivate(at) {
		return ""
	}
	verb, objects := p.words[at], p.without(at)
	// Amid other words a noun is a verb only if its object says so: chat_post_message, but not blog_post_outline.
	needsObject := nounVerbs.has(verb) && at > 0 && at < len(p.words)-1 && !prepositions.has(p.words[at+1])
	for _, act := range acts {
		if act.verbs.has(verb) && (act.objects == "" && !needsObject || act.objects.hasAny(objects)) && p.meets(act, objects) {
			return act.what
		}
	}
	return ""
}

// clause drops what a name did before this verb: the draft in draft_and_post is no longer one.
func (p phrase) clause(at int) []string {
	if conjunctions.has(wordAt(p.words, at-1)) && !editing.has(p.words[at]) {
		return p.words[at+1:]
	}
	return p.without(at)
}

func (p phrase) without(at int) []string { return slices.Delete(slices.Clone(p.words), at, at+1) }

// meets reports whether the name is on one of an act's services, and under none of its exceptions.
func (p phrase) meets(a act, objects []string) bool {
	return (a.services == "" || a.services.hasAny(p.server) || a.services.hasAny(objects)) && !a.unless.hasAny(objects)
}

// staysPrivate reports whether the rest of the name keeps the verb from reaching anybody.
func (p phrase) staysPrivate(at int) bool {
	verb, objects, head := p.words[at], p.without(at), p.head(at)
	// A draft pull request is as public as any other.
	drafts := wordList("draft").hasAny(p.clause(at)) && !slices.Contains(objects, "pr")
	filing := filingNouns.hasNoun(head) && (editing + " " + ending).has(verb) && !exposingWords.hasAny(objects)
	local := localNouns.hasNoun(head) && !slices.Contains(p.server, head) && (at < len(p.words)-1 || verb == "forward")
	asks := paying.has(verb) && at == len(p.words)-2 && readNouns.has(head) || verb == "open" && strings.HasSuffix(head, "s")
	return local || asks || (drafts || filing) && !deliveringVerbs.has(verb)
}

// head returns the noun that the verb acts on: label in both create_issue_label and add_label_to_issue.
func (p phrase) head(verb int) string {
	after := p.words[verb+1:]
	if len(after) == 0 {
		return wordAt(p.words, verb-1)
	}
	return lastOf((prepositions + " and using").before(after))
}
