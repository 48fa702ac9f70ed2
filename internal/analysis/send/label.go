package send

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// maxLabelLength is how much of an element's description is read.
const maxLabelLength = 300

const (
	// buttonVerbs send wherever they stand in a label.
	buttonVerbs wordList = "send resend pay publish buy sell donate withdraw repost retweet"
	// buttonNouns send only if nothing but buttonFiller stands around them: "Post button", but not "Post title".
	buttonNouns  wordList = "post tweet transfer purchase reply comment invite refund merge share order book"
	buttonFiller wordList = "button btn now all it the a click press tap on and has text role name aria label data testid id value " +
		"type submit input contains inline money funds comment reply"
	// confirmingVerbs send with one of the confirmedNouns.
	confirmingVerbs wordList = "place confirm submit complete make approve authorize cancel create merge add finish"
	confirmedNouns  wordList = "order payment purchase transfer booking reservation bid trade refund comment review post reply " +
		"message pull merge issue application withdrawal swap transaction checkout"
	// viewNouns show that a label names a place or a field.
	viewNouns wordList = "history setting option preference folder tab field textbox textarea checkbox dropdown heading method " +
		"date detail stub slip period status guide doc log"
	// fieldNouns end the name of an element that only takes the focus: "Send to field".
	fieldNouns wordList = "field textbox textarea combobox dropdown checkbox heading"
	// placeWords begin the part of a description that says where the element is.
	placeWords wordList = "in inside within on of from at under below above beside near next"
	// quietWords name an element that does not confirm the dialog around it.
	quietWords wordList = "cancel close dismiss back discard no undo edit attach draft preview help x"
	// refusals turn the verb after them round: "Don't send".
	refusals wordList = "t dont not never cancel undo"
	// composers are the fields in which Enter sends.
	composers wordList = "message reply comment tweet compose composer"
)

// labelSends reports whether activating the element that a description or a selector names is a send.
func labelSends(label string) bool {
	words := withoutPlace(splitWords(label[:min(len(label), maxLabelLength)]))
	if namesField(words) {
		return false
	}
	filler := func(word string) bool { return word == "" || buttonFiller.has(word) || prepositions.has(word) }
	for i, word := range words {
		after := (prepositions + " button btn").before(words[i+1:])
		next := wordAt(words, i+1)
		switch {
		case viewNouns.hasAny(after) && !slices.Contains(after, "now"), buttonVerbs.has(word) && refusals.has(wordAt(words, i-1)),
			wordAt(words, i-2) == "how" && wordAt(words, i-1) == "to":
		case buttonVerbs.has(word),
			buttonNouns.has(word) && (filler(wordAt(words, i-1)) && filler(next) || next == "button" && wordAt(words, i-1) != "new"),
			confirmingVerbs.has(word) && confirmedNouns.hasAny(after[:min(len(after), 2)]):
			return true
		}
	}
	return false
}

// namesField is false for "Send icon beside the message field", where the field only tells the place.
func namesField(words []string) bool {
	place := slices.IndexFunc(words, func(word string) bool { return placeWords.has(word) && word != "on" })
	isField := fieldNouns.has(lastOf(words)) || lastOf(words) == "box" && wordList("input text").has(wordAt(words, len(words)-2))
	return isField && !wordList("button btn icon arrow").hasAny(words) && (place < 0 || !slices.Contains(words[place:], "the"))
}

// withoutPlace drops "in the Send dialog" after Cancel or a field. After OK or an icon, the place is what tells.
func withoutPlace(words []string) []string {
	element := words
	for i, word := range words {
		if placeWords.has(word) && !clickingVerbs.has(wordAt(words, i-1)) {
			element = words[:i]
			break
		}
	}
	// "Close the dialog on the left and send" has a second act.
	if (quietWords.hasAny(element) || (viewNouns + " " + fieldNouns).hasNoun(lastOf(element))) && !wordList("and then").hasAny(words[len(element):]) {
		return element
	}
	return words
}

func onElement(verb, label string) Send {
	label = strings.ToValidUTF8(effect.Display(label[:min(len(label), maxLabelLength)]), "")
	return Send{What: verb + " " + strconv.Quote(label)}
}
