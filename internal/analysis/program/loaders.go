package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// loaders put the variables of .env into the environment without being told its name.
var loaders = []struct {
	names string
	// showing lists the subcommands and options that print the variables, or the one that they name.
	showing string
	// elsewhere lists the options that name another file.
	elsewhere string
}{
	{"dotenv", "list get -p", "-e -f"},
	{"dotenvx", "get", "-f"},
	{"env-cmd godotenv", "", "-f"},
	{"foreman honcho", "", "-e"},
	{"pipenv bun", "", "--env-file"},
	// Whether the project's .envrc asks for it is not looked at.
	{"direnv", "export dump", ""},
}

// addLoads lists the file that a loader reads, and the variables that it prints.
func (c *Call) addLoads() {
	loads := slices.ContainsFunc(c.Flags, func(f Flag) bool { return f.Value.Text == "dotenv/config" || f.Names == "--env-file" && !f.HasValue })
	for _, loader := range loaders {
		if !effect.InList(loader.names, c.name) {
			continue
		}
		words := effect.Texts(c.OperandsFrom(0))
		loads = loads || !c.Has(strings.Fields(loader.elsewhere)...)
		if len(c.Path) == 0 && len(words) > 0 && effect.InList(loader.showing, words[0]) {
			shown := Use{Role: Shows}
			if words[0] == "get" && len(words) > 1 {
				shown.Word.Text = words[1]
			}
			c.Uses = append(c.Uses, shown)
		}
		for _, name := range c.values("-p") {
			if effect.InList(loader.showing, "-p") {
				c.Uses = append(c.Uses, Use{Role: Shows, Word: name})
			}
		}
	}
	if loads && len(c.Uses) > 0 {
		c.Uses = slices.Insert(c.Uses, 0, Use{Role: Loads, Word: effect.Word{Text: ".env"}})
		c.moveDirsFirst()
	}
}
