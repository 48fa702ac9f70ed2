package registry

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// publicRegistries are those that a manager uses unless one of the words in replacedBy begins a line of its settings.
var publicRegistries = map[string]struct{ hosts, replacedBy string }{
	"npm":   {"registry.npmjs.org registry.yarnpkg.com", "registry npmRegistryServer NPM_CONFIG_REGISTRY"},
	"pip":   {"pypi.org files.pythonhosted.org", "index-url PIP_INDEX_URL UV_INDEX_URL UV_DEFAULT_INDEX"},
	"cargo": {"index.crates.io static.crates.io", "replace-with"},
	"go":    {"proxy.golang.org sum.golang.org", "GOPROXY"},
}

// Hosts returns the registries that a manager is set up to use, each as host:port. The public ones are left out where another replaces them.
func Hosts(files disk.Files, home string, environ []string, name string) (hosts []string) {
	var settings strings.Builder
	for _, file := range Find(files, home, environ) {
		if file.Manager == name {
			settings.WriteString(file.Public + "\n")
		}
	}
	for _, variable := range environ {
		key, value, _ := strings.Cut(variable, "=")
		if value != "" && slices.ContainsFunc(managers[:], func(m manager) bool { return m.name == name && m.reads(key) }) {
			settings.WriteString(strings.ToUpper(key) + "=" + WithoutLogins(value) + "\n")
		}
	}
	public, isReplaced := publicRegistries[name], false
	for line := range strings.Lines(settings.String()) {
		words := wordsOf(line)
		if len(words) == 0 {
			continue
		}
		isReplaced = isReplaced || strings.HasPrefix(line, words[0]) && effect.InList(public.replacedBy, strings.TrimSuffix(words[0], ":"))
		for _, word := range words {
			if address, err := url.Parse(strings.TrimPrefix(word, "sparse+")); err == nil && address.Host != "" && strings.HasPrefix(address.Scheme, "http") {
				hosts = append(hosts, HostPort(address))
			}
		}
	}
	// A public registry that is named has further hosts.
	if first, _, _ := strings.Cut(public.hosts, " "); !isReplaced || slices.Contains(hosts, first+":443") {
		for host := range strings.FieldsSeq(public.hosts) {
			hosts = append(hosts, host+":443")
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// wordsOf returns none for a comment, or a line that names a proxy.
func wordsOf(line string) []string {
	words := strings.FieldsFunc(line, func(char rune) bool { return unicode.IsSpace(char) || strings.ContainsRune(`="',|[]`, char) })
	if len(words) == 0 || strings.ContainsAny(words[0][:1], "#;") || strings.HasSuffix(words[0], "proxy") {
		return nil
	}
	return words
}

// HostPort returns the host of an http or https address, with its port.
func HostPort(address *url.URL) string {
	usual := "443"
	if address.Scheme == "http" {
		usual = "80"
	}
	return net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), usual))
}
