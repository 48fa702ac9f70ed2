// Package replay judges again the tool calls that Claude Code's transcripts and the decision log have recorded.
// It runs nothing, and its memory does not grow with the records.
package replay

import (
	"time"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Call is one recorded use of a tool.
type Call struct {
	Time    time.Time
	Session string
	// Project is the folder that the session started in, or empty if the record does not say.
	Project, Dir string
	Mode         settings.Mode
	// Agent is the type of the calling agent, if any. InSubagent is false for one that the main thread ran as.
	Agent      string
	InSubagent bool
	Tool       string
	Input      object.Object
	// Translated is set for a call of a client other than Claude Code.
	Translated bool
	// Altered is set when the log masked or cut what the call is judged by.
	Altered bool
	// IsRefusal marks a second mention of a call, which says that a person refused it.
	IsRefusal bool

	// size is the bytes of Input.
	size int
}

// Skipped counts what could not be used. Its tags are part of the output of --json.
type Skipped struct {
	Damaged int `json:"damagedLines"`
	// TooLong counts the lines over MaxLineBytes, and Later the records that a later release logged.
	TooLong int `json:"longLines"`
	Later   int `json:"laterRecords"`
	// Repeats counts the calls that a resumed or forked session copied.
	Repeats int `json:"repeatedCalls"`
	// Unreadable counts files and folders. Failure says what was wrong with the first.
	Unreadable int   `json:"unreadableFiles"`
	Failure    error `json:"-"`
}

func (s *Skipped) fail(err error) {
	s.Unreadable++
	if s.Failure == nil {
		s.Failure = err
	}
}
