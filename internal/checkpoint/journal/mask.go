package journal

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/secret"
	"github.com/wicket/wicket/internal/base/effect"
)

// Mask stands for a secret. It is a plain word to a shell, a URL and JSON, so that a stored call can be judged again.
const Mask = "REDACTED"

const (
	// Shorter values occur by chance. Up to minFreeBytes, they count only as whole words.
	minSpreadBytes, minFreeBytes = 4, 8
	// maxKnown bounds the time that a call full of secrets takes.
	maxKnown = 256
)

// commonPasswords are masked where they are given, but hiding them everywhere would both garble a record and give them away.
var commonPasswords = [...]string{"test", "root", "admin", "user", "pass", "password", "secret", "token", "postgres", "mysql", "local", Mask}

// masker hides the secrets of one record. It learns from every text before it masks any.
type masker struct {
	foundAny bool
	known    []string
}

func (m *masker) learn(text string) {
	for _, span := range secret.Find(text) {
		if span.MayBeUser {
			m.foundAny = true // a name also stands in paths, where it stays
		} else {
			m.remember(text[span.Start:span.End])
		}
	}
}

// remember keeps a value in the spellings that the shell, subjects and reasons give it.
func (m *masker) remember(value string) {
	m.foundAny = true
	if slices.Contains(commonPasswords[:], value) {
		return
	}
	unquoted := strings.ReplaceAll(value, `'\''`, "'")
	for _, spelling := range [...]string{
		value, unquoted, strings.ReplaceAll(unquoted, `\`, ""), strings.ReplaceAll(unquoted, "'", `'\''`), effect.Printable(value),
	} {
		if len(spelling) >= minSpreadBytes && len(m.known) < maxKnown && !slices.Contains(m.known, spelling) {
			m.known = append(m.known, spelling)
		}
	}
}

func (m *masker) mask(text string) string {
	if !m.foundAny {
		return text
	}
	spans := secret.Find(text)
	for _, value := range m.known {
		spans = appendOccurrences(spans, text, value)
	}
	return secret.Replace(text, secret.Merge(spans), Mask)
}

// appendOccurrences finds value in text, whole or cut short.
func appendOccurrences(spans []secret.Span, text, value string) []secret.Span {
	for at := 0; ; {
		offset := strings.Index(text[at:], value[:minSpreadBytes])
		if offset < 0 {
			return spans
		}
		start, length := at+offset, minSpreadBytes
		for length < len(value) && start+length < len(text) && text[start+length] == value[length] {
			length++
		}
		end := start + length
		at = start + 1
		if length < len(value) {
			// The mark's first bytes may equal those of the value's next character.
			for end > start+minSpreadBytes && end < len(text) && text[end]&0xc0 == 0x80 {
				end--
			}
			if !strings.HasPrefix(text[end:], secret.Cut) {
				continue
			}
		} else if length < minFreeBytes && (isLetterAt(text, start-1) || isLetterAt(text, end)) {
			continue
		}
		spans, at = append(spans, secret.Span{Start: start, End: end}), end
	}
}

func isLetterAt(text string, at int) bool {
	return 0 <= at && at < len(text) && 'a' <= text[at]|0x20 && text[at]|0x20 <= 'z'
}
