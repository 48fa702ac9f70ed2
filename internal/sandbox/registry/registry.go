// Package registry reads the person's settings for package managers: which registries they use, and what of the files is no secret.
package registry

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/system"
)

const maxFileBytes = 1 << 20

// manager says where one package manager keeps its settings.
type manager struct {
	name string
	// files start with ~, a variable or a slash.
	files string
	// public returns a file's text without its secrets.
	public func(text string) string
	// logins returns the lines that public leaves out, with stand-ins. It is nil where logins stand only in addresses.
	logins func(m Masker, text string) string
	// holdsLogins is set for a file that is made for secrets. Of such a file, only what is known to be none is shown.
	holdsLogins bool
	// variables name registries, in upper case.
	variables string
}

var managers = [...]manager{
	{
		name: "npm", files: "~/.npmrc $NPM_CONFIG_USERCONFIG $npm_config_userconfig ~/.config/pnpm/rc $XDG_CONFIG_HOME/pnpm/rc", public: publicNpmrc, holdsLogins: true,
		logins: npmLogins, variables: "NPM_CONFIG_REGISTRY COREPACK_NPM_REGISTRY BUN_CONFIG_REGISTRY",
	},
	{name: "npm", files: "~/.yarnrc.yml", public: publicYarnrc, holdsLogins: true, variables: "YARN_NPM_REGISTRY_SERVER YARN_REGISTRY"},
	{name: "npm", files: "~/.yarnrc", public: publicLines},
	{
		name: "pip", public: publicLines, variables: "PIP_INDEX_URL PIP_EXTRA_INDEX_URL UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL",
		files: "~/.config/pip/pip.conf $XDG_CONFIG_HOME/pip/pip.conf ~/.pip/pip.conf $PIP_CONFIG_FILE /etc/pip.conf ~/.config/uv/uv.toml $XDG_CONFIG_HOME/uv/uv.toml",
	},
	{name: "cargo", files: "~/.cargo/config.toml ~/.cargo/config $CARGO_HOME/config.toml $CARGO_HOME/config", public: publicLines, variables: "CARGO_REGISTRIES_*_INDEX"},
	{name: "maven", files: "~/.m2/settings.xml", public: publicMaven, holdsLogins: true},
	{name: "go", files: "~/.config/go/env $XDG_CONFIG_HOME/go/env $GOENV", public: publicLines, variables: "GOPROXY"},
}

// File is one file of settings.
type File struct {
	Manager, Path string
	// Public is Text without its secrets.
	Text, Public string
	HoldsLogins  bool

	logins func(m Masker, text string) string
}

// Find returns the files that exist.
func Find(files disk.Files, home string, environ []string) (found []File) {
	for _, m := range managers {
		for name := range strings.FieldsSeq(m.files) {
			if start, rest, _ := strings.Cut(name, "/"); strings.HasPrefix(start, "$") && system.Getenv(environ, start[1:]) != "" {
				name = path.Join(system.Getenv(environ, start[1:]), rest)
			}
			name = disk.FromHome(home, name)
			if !path.IsAbs(name) || slices.ContainsFunc(found, func(f File) bool { return f.Path == name }) {
				continue
			}
			if text, ok := disk.Text(files, name, maxFileBytes); ok {
				found = append(found, File{Manager: m.name, Path: name, Text: text, Public: m.public(text), HoldsLogins: m.holdsLogins, logins: m.logins})
			}
		}
	}
	return found
}

// IsVariable reports whether a variable of this name says where a registry is.
func IsVariable(name string) bool {
	return slices.ContainsFunc(managers[:], func(m manager) bool { return m.reads(name) })
}

func (m manager) reads(variable string) bool {
	return slices.ContainsFunc(strings.Fields(m.variables), func(pattern string) bool { return effect.MatchStars(pattern, strings.ToUpper(variable), "*") })
}
