package journal

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wicket/wicket/internal/analysis/secret"
	"github.com/wicket/wicket/internal/base/object"
)

const (
	// maxLineBytes bounds a stored record.
	maxLineBytes = 64 << 10
	// maxCommandBytes is the longest command that is stored whole. The other texts get a share of it.
	maxCommandBytes = 16 << 10
	// maxScannedBytes is the longest command that Wicket judges.
	maxScannedBytes = 1 << 20
	maxBodies       = 16
	maxEffects      = 40
	chainEnds       = 3
)

// storedLine is what the log keeps of a record.
func storedLine(record Record) ([]byte, error) {
	for limit := maxCommandBytes; ; limit /= 2 {
		r := redactor{limit: limit}
		if text, err := r.redact(record).Line(); len(text) <= maxLineBytes {
			return text, err
		}
	}
}

// Masked returns the record as the log would keep it: without secrets and file contents, and shortened.
func Masked(record Record) Record {
	r := redactor{limit: maxCommandBytes}
	return r.redact(record)
}

// redactor takes contents and secrets out of one record, and shortens it.
type redactor struct {
	masker
	limit int
	// bodies are the input's here-documents, which a subject may hold as an argument.
	bodies       []string
	inputChanged bool
}

func (r *redactor) redact(record Record) Record {
	pieces := r.readInput(record.Input)
	record.Effects, record.MoreEffects = boundedEffects(record.Effects, record.MoreEffects)
	eachText(&record, func(text *string) { *text = r.prepare(r.withoutBodies(*text), r.limit/8) })
	eachLabel(&record, func(text *string) { *text = shorten(*text, r.limit/64) })

	if r.foundAny {
		eachText(&record, func(text *string) { *text = r.mask(*text) })
	}
	var input []byte
	for _, piece := range pieces {
		if !piece.isString {
			input = append(input, piece.text...)
			continue
		}
		masked := r.mask(piece.text)
		input, r.inputChanged = append(input, object.Quote(masked)...), r.inputChanged || masked != piece.text
	}
	record.Input, record.InputChanged = input, record.InputChanged || r.inputChanged
	return record
}

// prepare takes the contents out of a text, shortens it, and learns its secrets.
func (r *redactor) prepare(text string, limit int) string {
	text, bodies := withoutHeredocs(shorten(text, maxScannedBytes))
	r.bodies = append(r.bodies, bodies[:min(len(bodies), maxBodies-len(r.bodies))]...)
	text = shorten(text, limit)
	r.learn(text)
	return text
}

// withoutBodies covers "$(cat <<EOF …)", whose body a subject shows in quotes of its own.
func (r *redactor) withoutBodies(text string) string {
	const minBodyBytes = 16
	for _, body := range r.bodies {
		if len(body) >= minBodyBytes && len(body) <= len(text) && !strings.Contains(text, "<<") {
			text = strings.ReplaceAll(text, body, leftOut(len(body)))
			text = strings.ReplaceAll(text, strings.ReplaceAll(body, "'", `'\''`), leftOut(len(body)))
		}
	}
	return text
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + secret.Cut
}

// eachText visits the fields that hold text from outside Wicket.
func eachText(r *Record, visit func(*string)) {
	for _, text := range [...]*string{&r.Session, &r.Agent, &r.Project, &r.Dir, &r.Tool, &r.Reason, &r.Fix} {
		visit(text)
	}
	for i := range r.Effects {
		e := &r.Effects[i]
		visit(&e.Subject)
		visit(&e.Reason)
		for j := range e.Chain {
			visit(&e.Chain[j])
		}
	}
}

// eachLabel visits the fields that hold Wicket's own words. A password such as "deny" must not hide them.
func eachLabel(r *Record, visit func(*string)) {
	for _, text := range [...]*string{&r.ID, &r.Release, &r.Host, &r.User, &r.Client, &r.Mode, &r.Decision, &r.Basis, &r.Answer, &r.Gate, &r.Approval} {
		visit(text)
	}
	for i := range r.Effects {
		visit(&r.Effects[i].Kind)
		visit(&r.Effects[i].Decision)
	}
}

// boundedEffects copies the effects to keep, so that the caller's stay as they are. If there are too many, the strictest stay.
func boundedEffects(effects []Effect, more int) ([]Effect, int) {
	kept := slices.Clone(effects)
	if len(kept) > maxEffects {
		rank := func(e Effect) int { return slices.Index([]string{"ask", "deny"}, e.Decision) }
		slices.SortStableFunc(kept, func(a, b Effect) int { return rank(b) - rank(a) })
		kept, more = kept[:maxEffects], more+len(kept)-maxEffects
	}
	for i := range kept {
		if chain := kept[i].Chain; len(chain) > 2*chainEnds+1 {
			kept[i].Chain = slices.Concat(chain[:chainEnds], []string{secret.Cut}, chain[len(chain)-chainEnds:])
		} else {
			kept[i].Chain = slices.Clone(chain)
		}
	}
	return kept, more
}
