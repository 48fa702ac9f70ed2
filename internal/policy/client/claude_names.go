package client

import "unicode/utf16"

// MCPName is what Claude Code calls a server's tool.
func MCPName(server, tool string) string { return replaceSigns("mcp__"+server+"__"+tool, '_') }

// maxSlugBytes is where Claude Code cuts a slug, and adds a hash of its own.
const maxSlugBytes = 200

// Slug names the folder in which Claude Code keeps a project's transcripts. Of a long name only the start is known.
func Slug(project string) (slug string, isWhole bool) {
	slug = replaceSigns(project, '-')
	if len(slug) > maxSlugBytes {
		return slug[:maxSlugBytes] + "-", false
	}
	return slug, true
}

// replaceSigns keeps ASCII letters, digits and dashes. As in JavaScript, each other UTF-16 unit is replaced.
func replaceSigns(text string, with byte) string {
	var name []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if isKept := 'a' <= unit && unit <= 'z' || 'A' <= unit && unit <= 'Z' || '0' <= unit && unit <= '9' || unit == '-'; !isKept {
			unit = uint16(with)
		}
		name = append(name, byte(unit))
	}
	return string(name)
}
