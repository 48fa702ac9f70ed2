package replay

import (
	"github.com/wicket/wicket/internal/analysis/secret"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/decide"
)

// Describe returns the call's command, path or URL, or else its whole input, and the reason for a decision on it.
// Both are masked as the log would mask them.
func (c Call) Describe(decision decide.Decision) (subject, reason string) {
	masked := journal.Masked(journal.Record{Tool: c.Tool, Input: c.Input.JSON(), Reason: decision.Reason})
	return masked.Subject(), masked.Reason
}

// Mask hides the secrets in a text that stands alone.
func Mask(text string) string { return secret.Replace(text, secret.Find(text), journal.Mask) }
