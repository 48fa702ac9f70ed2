package git

import (
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

// Config is the settings of one configuration file, in order.
type Config []setting

type setting struct{ section, subsection, name, value string }

// ReadConfig returns no settings for a file that is missing or too large.
func ReadConfig(files disk.Files, name string) Config {
	text, _ := disk.Text(files, name, maxConfigBytes)
	return ParseConfig(text)
}

// Aliases returns the aliases that the file defines, by their lower-case names.
func (c Config) Aliases() map[string]string {
	aliases := make(map[string]string)
	for _, s := range c {
		switch {
		case s.section != "alias":
		case s.subsection == "":
			aliases[s.name] = s.value
		case s.name == "command":
			aliases[strings.ToLower(s.subsection)] = s.value
		default:
			aliases[strings.ToLower(s.subsection)+"."+s.name] = s.value
		}
	}
	return aliases
}

// Includes returns the paths that the file includes, as written and whatever their condition.
func (c Config) Includes() []string {
	var paths []string
	for _, s := range c {
		included := s.section == "include" && s.subsection == "" || s.section == "includeif"
		if included && s.name == "path" && s.value != "" {
			paths = append(paths, s.value)
		}
	}
	return paths
}

// Remotes returns the names of the remotes that have an address.
func (c Config) Remotes() (names []string) {
	for _, s := range c {
		if s.section == "remote" && (s.name == "url" || s.name == "pushurl") {
			names = append(names, s.subsection)
		}
	}
	return names
}

// Addresses returns those of all remotes and submodules.
func (c Config) Addresses() (addresses []string) {
	for _, s := range c {
		if (s.section == "remote" || s.section == "submodule") && (s.name == "url" || s.name == "pushurl") {
			addresses = append(addresses, s.value)
		}
	}
	return addresses
}

// AddressesOf returns those of one remote.
func (c Config) AddressesOf(remote string) []string {
	return append(c.Values("remote."+remote, "url"), c.Values("remote."+remote, "pushurl")...)
}

// All yields each key, in lower case, with its value.
func (c Config) All(yield func(key, value string) bool) {
	for _, s := range c {
		if !yield(strings.ToLower(s.key()), s.value) {
			return
		}
	}
}

// Values returns each value of section.name, both in lower case. The section may be followed by a dot and a subsection.
func (c Config) Values(section, name string) []string {
	section, subsection, _ := strings.Cut(section, ".")
	var values []string
	for _, s := range c {
		if s.section == section && s.subsection == subsection && s.name == name && s.value != "" {
			values = append(values, s.value)
		}
	}
	return values
}

// ParseConfig skips a line for which git would refuse the whole file.
func ParseConfig(config string) Config {
	rest := strings.ReplaceAll(strings.TrimPrefix(config, "\ufeff"), "\r\n", "\n")
	var settings Config
	var next setting
	for {
		rest = strings.TrimLeft(rest, " \t\r\n")
		if rest == "" {
			return settings
		}
		if rest[0] == '[' {
			next.section, next.subsection, rest = cutSection(rest[1:])
			continue
		}
		next.name, rest = cutName(rest, "-")
		value, assigned := strings.CutPrefix(strings.TrimLeft(rest, " \t"), "=")
		if next.name == "" || !assigned {
			_, rest, _ = strings.Cut(rest, "\n")
			if next.name != "" {
				next.value = "" // git reads a lone name as true
				settings = append(settings, next)
			}
			continue
		}
		next.value, rest = cutValue(value)
		settings = append(settings, next)
	}
}

func cutName(text, punctuation string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(punctuation, r)
	})
	return strings.ToLower(text[:len(text)-len(rest)]), rest
}

// cutSection reads what follows the bracket of [section], [section.sub] or [section "sub"].
func cutSection(text string) (section, subsection, rest string) {
	section, rest = cutName(text, "-.")
	section, subsection, _ = strings.Cut(section, ".")
	if quoted, ok := strings.CutPrefix(strings.TrimLeft(rest, " \t"), `"`); ok {
		var name []byte
		for ; quoted != "" && quoted[0] != '"' && quoted[0] != '\n'; quoted = quoted[1:] {
			if quoted[0] == '\\' && len(quoted) > 1 {
				quoted = quoted[1:]
			}
			name = append(name, quoted[0])
		}
		subsection, rest = string(name), strings.TrimPrefix(quoted, `"`)
	}
	return section, subsection, strings.TrimPrefix(rest, "]")
}

func cutValue(text string) (value, rest string) {
	var decoded []byte
	kept, quoted := 0, false // kept leaves out trailing blanks
	for ; text != "" && text[0] != '\n'; text = text[1:] {
		switch b := text[0]; {
		case !quoted && (b == '#' || b == ';'):
			_, rest, _ = strings.Cut(text, "\n")
			return string(decoded[:kept]), rest
		case !quoted && (b == ' ' || b == '\t' || b == '\r'):
			if len(decoded) > 0 {
				decoded = append(decoded, b)
			}
			continue
		case b == '"':
			quoted = !quoted
		case b == '\\' && len(text) > 1:
			text = text[1:]
			if i := strings.IndexByte("ntb", text[0]); i >= 0 {
				decoded = append(decoded, "\n\t\b"[i])
			} else if text[0] != '\n' {
				decoded = append(decoded, text[0])
			}
		case b != '\\':
			decoded = append(decoded, b)
		}
		kept = len(decoded)
	}
	return string(decoded[:kept]), text
}
