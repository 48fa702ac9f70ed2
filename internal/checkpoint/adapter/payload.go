// Package adapter adapts Wicket to the clients that call it: a payload comes in, an answer goes out.
package adapter

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

// The hook events that Wicket answers.
const (
	PreToolUse   = "PreToolUse"
	ConfigChange = "ConfigChange"
	SessionStart = "SessionStart"
	// Postponed stands for an event about a call that the client will report again, with more detail.
	Postponed = "Postponed"
)

// ProbeSession is the session of the calls by which wicket doctor tries a hook. They are not logged.
const ProbeSession = "wicket-doctor"

// Payload is what a client sends a hook.
type Payload struct {
	Client         *Adapter
	Event, Session string
	// ToolUseID is the same for every hook that the client runs for one call.
	ToolUseID string
	// Transcript is the path of the session's transcript.
	Transcript string
	// Call lacks its Agents, which need a policy.
	Call               decide.Call
	AgentID, AgentType string
	// ChangedFile and ChangedSource say what a ConfigChange is about.
	ChangedFile, ChangedSource string

	dialect *dialect
	// sessionDir is the payload's own working directory, if the call can name another.
	sessionDir string
	// otherRoots are the further projects of a workspace that has several.
	otherRoots []string
	// entry is the client whose settings hold this hook, which may not be the sender.
	entry *Adapter
	// isEcho is set for a second event about an act that the hook has seen.
	isEcho bool
	// grantFor is the call that an approval is for, if that is not Call.
	grantFor *decide.Call
}

// textField is a string to be read into target. One without a name is skipped.
type textField struct {
	name   string
	target *string
}

func readTexts(fields object.Object, wanted []textField) error {
	for _, field := range wanted {
		if field.name == "" {
			continue
		}
		value, err := fields.Text(field.name)
		if err != nil {
			return err
		}
		*field.target = value
	}
	return nil
}

// ReadPayload reads one payload, and refuses one that is not whole and well typed.
// Even with an error the payload has a client, so that the error is answered in that client's way.
func (a *Adapter) ReadPayload(input io.Reader) (Payload, error) {
	payload := Payload{Client: a, entry: a}
	data, err := io.ReadAll(io.LimitReader(input, object.MaxBytes+1))
	if err != nil {
		return payload, fmt.Errorf("cannot read the payload: %w", err)
	}
	if len(data) == 0 {
		return payload, errors.New("the payload is empty; expected the client's hook JSON on the standard input")
	}
	err = payload.parse(data)
	if err != nil && !errors.Is(err, object.ErrTooLarge) {
		err = fmt.Errorf("bad payload: %w", err)
	}
	return payload, err
}

func (p *Payload) parse(data []byte) error {
	fields, err := object.Parse(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if err != nil {
		return err
	}
	sender, dialect, err := recognise(fields, p.Client)
	if err != nil {
		return err
	}
	p.Client, p.dialect = sender, dialect
	return sender.read(p, fields)
}

// readTranslated reads the payload of a client whose tools have names and arguments of their own.
func readTranslated(payload *Payload, fields object.Object) error {
	a, d := payload.Client, payload.dialect
	payload.Event = PreToolUse
	var event, tool, mode, parent string
	if err := readTexts(fields, []textField{
		{"hook_event_name", &event}, {d.tool, &tool}, {"cwd", &payload.Call.Dir}, {"permission_mode", &mode},
		{d.session, &payload.Session}, {d.agent, &payload.AgentType}, {cmp.Or(d.call, "tool_use_id"), &payload.ToolUseID}, {d.parent, &parent},
	}); err != nil {
		return err
	}
	const maxToolName = 512
	event = cmp.Or(event, text(fields, "hookName"))
	switch {
	case event != "" && event != d.event:
		return fmt.Errorf("wicket answers %s's %s, not %.40q", a.Title, d.event, event)
	case tool == "":
		return fmt.Errorf("%s is missing", d.tool)
	case len(tool) > maxToolName:
		return fmt.Errorf("%s is longer than the limit of %d bytes", d.tool, maxToolName)
	case !filepath.IsAbs(payload.Call.Dir):
		return errors.New("cwd must be an absolute path")
	}
	payload.ToolUseID, payload.isEcho = cmp.Or(parent, payload.ToolUseID, tryByTime(fields, payload.Session)), parent != ""
	// The modes are the client's own business. Only bypassNeedsSandbox has a say in one.
	payload.Call.Mode = settings.Default
	if mode == string(settings.Bypass) {
		payload.Call.Mode = settings.Bypass
	}
	payload.sessionDir = payload.Call.Dir
	return a.translate(payload, tool, fields)
}

// tryByTime names a try where the client has no name for it. Every hook gets the same moment, in one of two forms.
func tryByTime(fields object.Object, session string) string {
	moment, _ := fields.Scalar("timestamp")
	if moment == "" {
		return ""
	}
	if parsed, err := time.Parse(time.RFC3339Nano, moment); err == nil {
		moment = strconv.FormatInt(parsed.UnixMilli(), 10)
	}
	return session + "@" + moment
}

// Project returns the folder that the session started in.
func (p Payload) Project() string {
	if p.Client.ProjectVariable != "" {
		return cmp.Or(os.Getenv(p.Client.ProjectVariable), p.sessionDir, p.Call.Dir)
	}
	dir, _ := os.Getwd() // if it is gone, the call's own folder is left
	return cmp.Or(dir, p.sessionDir)
}

// Flags returns the settings on the sender's command line.
func (p Payload) Flags() settings.Flags {
	if p.Client.flags == nil {
		return settings.Flags{}
	}
	return p.Client.flags(p.Project())
}
