package approval

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// HeldTool is an MCP tool that has waited only because it is not known to be harmless.
type HeldTool struct {
	Version int `json:"version"`
	// Time is when it last waited.
	Time time.Time `json:"time"`
	Name string    `json:"name"`
}

const heldToolSuffix = ".tool.json"

// SplitTool returns the parts of mcp__SERVER__TOOL. It fails for a name that, written as a rule, would cover more than one tool.
func SplitTool(name string) (server, tool string, ok bool) {
	const maxLength = 300
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:"
	rest, isMCP := strings.CutPrefix(name, "mcp__")
	server, tool, _ = strings.Cut(rest, "__")
	return server, tool, isMCP && server != "" && tool != "" && len(name) <= maxLength && strings.Trim(name, allowed) == ""
}

func (s Store) toolPath(name string) string {
	return filepath.Join(s.folder(), digest(name)+heldToolSuffix)
}

// NoteTool records that a tool has waited, so that a person can settle it later.
func (s Store) NoteTool(name string, now time.Time) error {
	if _, _, ok := SplitTool(name); !ok {
		return errors.New("no rule can name this tool")
	}
	s.forgetOld(now)
	return write(s.toolPath(name), HeldTool{Version: formatVersion, Time: now, Name: name})
}

// ForgetTool takes a tool off the list of those that have waited.
func (s Store) ForgetTool(name string) error {
	return remove(s.toolPath(name))
}

// HeldTools lists the tools that have waited, by name, and an error for each record that cannot be read.
func (s Store) HeldTools(now time.Time) (tools []HeldTool, problems []error) {
	tools, problems = list(s.folder(), heldToolSuffix, func(tool HeldTool) string { return s.toolPath(tool.Name) })
	tools = slices.DeleteFunc(tools, func(tool HeldTool) bool {
		_, _, isOneTool := SplitTool(tool.Name)
		return !isOneTool || now.Sub(tool.Time) > requestLifetime
	})
	slices.SortFunc(tools, func(a, b HeldTool) int { return strings.Compare(a.Name, b.Name) })
	return tools, problems
}
