// Package journal keeps the decision log: one line of JSON for each call that was judged, and for each thing that a sandbox stopped.
package journal

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"time"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/decide"
)

// Version is the format that Append writes. Adding a field keeps it; changing what a field means does not.
const Version = 1

// SandboxTool stands in a record's Tool for a sandbox that has stopped something. The input has the command.
const SandboxTool = "(sandbox)"

// Record is one decision. The tags are the stored format, which every later release must read.
type Record struct {
	Time time.Time `json:"time"`
	// ID is what 'wicket why' takes. Append sets it, and Time, if they are empty.
	ID string `json:"id,omitempty"`
	// Release is the version of Wicket that wrote the record, and Host and User say where. Append sets them.
	Release string `json:"version,omitempty"`
	Host    string `json:"host,omitempty"`
	User    string `json:"user,omitempty"`
	Client  string `json:"client,omitempty"`
	Session string `json:"session,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Project string `json:"project,omitempty"`
	Dir     string `json:"dir,omitempty"`
	Mode    string `json:"mode,omitempty"`
	Tool    string `json:"tool,omitempty"`
	// Input is the tool's input as JSON, or nil. It is stored masked and without file contents.
	Input json.RawMessage `json:"input,omitempty"`
	// InputChanged is set by Append when the stored input is not what the tool got.
	InputChanged bool `json:"inputChanged,omitempty"`
	// Decision is allow, ask or deny.
	Decision string `json:"decision,omitempty"`
	Basis    string `json:"basis,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Fix      string `json:"fix,omitempty"`
	// Answer is what the client was told, or would have been if Observed: allow, ask, deny, block (exit status 2) or none.
	Answer string `json:"answer,omitempty"`
	// Runs is inside or outside, for a shell command of a session that has a sandbox.
	Runs string `json:"runs,omitempty"`
	// Gate is what the send gate did, if anything: asked, held, approved or away.
	Gate string `json:"gate,omitempty"`
	// Approval is the ID for 'wicket approve', if any.
	Approval string `json:"approval,omitempty"`
	Away     bool   `json:"away,omitempty"`
	// Observed is set when Wicket only watched, and told the client nothing.
	Observed bool `json:"observed,omitempty"`
	// Sandboxed is set for a record that came out of wicket run, where the agent could have written it too.
	Sandboxed bool     `json:"sandboxed,omitempty"`
	Effects   []Effect `json:"effects,omitempty"`
	// MoreEffects counts the effects that Append left out to bound the record.
	MoreEffects int `json:"moreEffects,omitempty"`
}

// Effect is one thing that the call does, with its verdict.
type Effect struct {
	Kind     string   `json:"kind,omitempty"`
	Subject  string   `json:"subject,omitempty"`
	Chain    []string `json:"chain,omitempty"`
	Decision string   `json:"decision,omitempty"`
	Reason   string   `json:"reason,omitempty"`
}

// Subject is the command, path or URL of the call, or else its whole input.
func (r Record) Subject() string {
	field := decide.SubjectField(r.Tool)
	if r.Tool == SandboxTool {
		field = "command"
	}
	input, _ := object.Parse(r.Input) // an input that is no object is shown as it is
	subject, _ := input.Text(field)
	return cmp.Or(subject, string(r.Input))
}

// IsRefusal reports whether Wicket held the call back, or would have if it had not been observing.
func (r Record) IsRefusal() bool {
	return r.Answer == "deny" || r.Answer == "ask" || r.Answer == "block"
}

// IDLength is the length of what NewID returns.
const IDLength = 8

// NewID returns a short random name for a record. It grants nothing, so it need not be hard to guess.
func NewID() string {
	const alphabet = "0123456789abcdefghjkmnpqrstvwxyz"
	var id [IDLength]byte
	bits := rand.Uint64()
	for i := range id {
		id[i] = alphabet[bits%uint64(len(alphabet))]
		bits /= uint64(len(alphabet))
	}
	return string(id[:])
}
