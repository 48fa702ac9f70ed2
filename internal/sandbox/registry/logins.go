package registry

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/secret"
	"github.com/wicket/wicket/internal/base/disk"
)

// Masker puts stand-ins where the settings had a registry's login.
type Masker struct {
	Getenv func(string) string
	// StandIn returns what takes the place of a secret for host:port, or "" to leave the login out.
	StandIn func(host, secret string) string
}

func (m Masker) standInAt(address, secret string) string {
	parsed, err := url.Parse(strings.TrimPrefix(address, "sparse+"))
	if err != nil || parsed.Scheme != "https" || parsed.Host == "" || secret == "" {
		return ""
	}
	return m.StandIn(HostPort(parsed), secret)
}

// File returns the file's public text, with the logins that have a stand-in.
func (m Masker) File(f File) string {
	if f.logins == nil {
		return m.Addresses(f.Text, f.Public)
	}
	return m.Addresses(f.Text, f.Public) + f.logins(m, f.Text)
}

// Addresses puts the logins of the addresses in text back into its public form.
func (m Masker) Addresses(text, public string) string {
	for line := range strings.Lines(text) {
		for _, word := range wordsOf(line) {
			address, err := url.Parse(strings.TrimPrefix(word, "sparse+"))
			if err != nil || address.User == nil {
				continue
			}
			bare := WithoutLogins(word)
			user := address.User.Username()
			password, _ := address.User.Password()
			if login := m.login(bare, user, password, strings.Contains(public, bare)); login != nil {
				public = strings.ReplaceAll(public, bare, strings.Replace(bare, "://", "://"+login.String()+"@", 1))
			}
		}
	}
	return public
}

// login masks the password or, where a token takes its place, the user.
func (m Masker) login(address, user, password string, isUsed bool) *url.Userinfo {
	switch {
	case !isUsed:
	case password == "" || password == "x-oauth-basic":
		if standIn := m.standInAt(address, user); standIn != "" {
			return url.UserPassword(standIn, password)
		}
	case len(secret.Find(user)) == 0:
		if standIn := m.standInAt(address, password); standIn != "" {
			return url.UserPassword(user, standIn)
		}
	}
	return nil
}

// settingsOf reads the lines of an INI or a plain TOML file. A key beneath a heading starts with that and a dot.
func settingsOf(text string) (keys []string, values map[string]string) {
	values = map[string]string{}
	heading := ""
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		key, value, isSetting := strings.Cut(line, "=")
		if key = strings.ReplaceAll(strings.TrimSpace(key), `"`, ""); strings.HasPrefix(key, "[") {
			heading, _, _ = strings.Cut(key[1:], "]")
			heading += "."
		} else if isSetting {
			value, _, _ = strings.Cut(strings.Replace(value, " #", " ;", 1), " ;")
			keys, values[heading+key] = append(keys, heading+key), strings.Trim(strings.TrimSpace(value), `"'`)
		}
	}
	return keys, values
}

// Roots returns the file of certificates that npm's settings name, or "".
func (f File) Roots() string {
	_, values := settingsOf(f.Public)
	return values["cafile"]
}

// npmLogins returns the lines such as //HOST/PATH/:_authToken=TOKEN.
func npmLogins(m Masker, text string) (lines string) {
	variable := regexp.MustCompile(`\$\{[^}]+\}`)
	keys, values := settingsOf(text)
	valueOf := func(key string) string {
		return variable.ReplaceAllStringFunc(values[key], func(name string) string { return m.Getenv(strings.Trim(name, "${?}")) })
	}
	decoded := func(key string) string {
		plain, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(valueOf(key), "=")) // npm too takes what it can
		return string(plain)
	}
	for _, key := range keys {
		colon := strings.LastIndex(key, ":")
		if !strings.HasPrefix(key, "//") || colon < 0 || strings.Contains(text, "http:"+key[:colon]) {
			continue
		}
		var user, password string
		switch place := key[:colon]; key[colon+1:] {
		case "_authToken":
			if standIn := m.standInAt("https:"+place, valueOf(key)); standIn != "" {
				lines += key + "=" + standIn + "\n"
			}
		case "_auth":
			user, password, _ = strings.Cut(decoded(key), ":")
		case "_password":
			user, password = valueOf(place+":username"), decoded(key)
		}
		if login := m.login("https:"+key[:colon], user, password, true); login != nil {
			password, _ = login.Password()
			lines += key[:colon] + `:_auth="` + base64.StdEncoding.EncodeToString([]byte(login.Username()+":"+password)) + "\"\n"
		}
	}
	return lines
}

// LoginFiles returns the files that hold nothing but logins. The Public of each has only those for a registry that the settings name.
func (m Masker) LoginFiles(files disk.Files, home string, environ []string) (found []File) {
	add := func(name string, public func(text string) string) {
		if text, ok := disk.Text(files, name, maxFileBytes); ok {
			found = append(found, File{Path: name, Text: text, Public: public(text), HoldsLogins: true})
		}
	}
	add(cmp.Or(m.Getenv("NETRC"), path.Join(home, ".netrc")), func(text string) string {
		return m.netrc(text, slices.Concat(Hosts(files, home, environ, "pip"), Hosts(files, home, environ, "go")))
	})
	cargo := cmp.Or(m.Getenv("CARGO_HOME"), path.Join(home, ".cargo"))
	add(path.Join(cargo, "credentials.toml"), func(text string) string {
		config, _ := disk.Text(files, path.Join(cargo, "config.toml"), maxFileBytes)
		return m.cargoTokens(text, config)
	})
	return slices.DeleteFunc(found, func(f File) bool { return f.Public == "" })
}

func (m Masker) netrc(text string, hosts []string) (lines string) {
	var entries []map[string]string
	for words := strings.Fields(text); len(words) > 1 && words[0] != "default" && words[0] != "macdef"; words = words[1:] {
		if words[0] == "machine" {
			entries = append(entries, map[string]string{})
		}
		if len(entries) > 0 && slices.Contains([]string{"machine", "login", "password"}, words[0]) {
			entries[len(entries)-1][words[0]], words = strings.Trim(words[1], `"`), words[1:]
		}
	}
	for _, entry := range entries {
		at := slices.IndexFunc(hosts, func(host string) bool { return strings.HasPrefix(host+":", entry["machine"]+":") })
		if at < 0 {
			continue
		}
		if login := m.login("https://"+hosts[at], entry["login"], entry["password"], entry["password"] != ""); login != nil {
			password, _ := login.Password()
			lines += "machine " + entry["machine"] + " login " + login.Username() + " password " + password + "\n"
		}
	}
	return lines
}

func (m Masker) cargoTokens(text, config string) (lines string) {
	keys, tokens := settingsOf(text)
	_, settings := settingsOf(config)
	for _, key := range keys {
		if table, isToken := strings.CutSuffix(key, ".token"); isToken {
			if standIn := m.standInAt(settings[table+".index"], tokens[key]); standIn != "" {
				lines += "[" + table + "]\ntoken = \"" + standIn + "\"\n"
			}
		}
	}
	return lines
}
