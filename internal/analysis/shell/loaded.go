package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// plainSettings are the variables that a program prints as it starts, and that hold no secret.
var plainSettings = []string{"PORT", "*_PORT", "HOST", "ENV", "*_ENV", "ENVIRONMENT", "STAGE", "APP_NAME", "PROJECT_NAME", "VERSION", "*_VERSION", "LOG_LEVEL", "DEBUG"}

// load notes files of variables for the program of this frame, and for what it starts. Loading one is no read of it: printing from it is.
func (f *frame) load(files ...string) {
	if !f.elsewhere {
		f.loaded = appendMissing(f.loaded, files)
	}
}

// checkShown looks for loaded variables among what a command prints.
func (f *frame) checkShown(run *effect.Effect) {
	if len(run.Command.Argv) == 0 {
		return
	}
	var names []string
	args := effect.Texts(run.Command.Argv[1:])
	operands := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	switch name := run.Command.Program(); {
	case effect.InList("echo printf", name) && f.out == nil:
		for _, rest := range strings.Split(run.Origin.Text, "$")[1:] {
			rest = strings.TrimPrefix(rest, "{")
			after := strings.TrimLeftFunc(rest, isNameChar)
			if after != rest && !strings.HasPrefix(after, ":+") && !strings.HasPrefix(after, "+") {
				names = append(names, rest[:len(rest)-len(after)])
			}
		}
	case name == "printenv" && len(operands) > 0:
		names = operands
	case effect.InList("printenv env export declare", name) && len(operands) == 0, name == "set" && len(args) == 0:
		names = []string{""}
	}
	for _, name := range names {
		f.within(run).show(name)
	}
}

func isNameChar(char rune) bool {
	return char == '_' || 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' || '0' <= char && char <= '9'
}

// show lists a read of each loaded file that sets a variable which is printed. An empty name stands for all.
func (f *frame) show(name string) {
	for _, file := range f.loaded {
		for _, text := range f.texts(disk.Real(&f.changes, file)) {
			for line := range strings.Lines(text.content) {
				if set, _ := cutSetting(line); set != "" && (name == "" || name == set && !matchesAny(plainSettings, name)) {
					f.doubting("it prints a variable from that file").emit(&effect.Effect{Kind: effect.Read, Path: disk.Resolve(&f.changes, "/", file)})
					break
				}
			}
		}
	}
}

// cutSetting reads a line of a file such as .env. The name is empty if the line sets nothing.
func cutSetting(line string) (name, value string) {
	name, value, found := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
	name = strings.TrimRight(name, " :?")
	if !found || strings.TrimFunc(name, isNameChar) != "" {
		return "", ""
	}
	return name, strings.TrimSpace(value)
}

func isSettingsFile(name string) bool {
	name = path.Base(name)
	return strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env")
}

// asReferences rewrites a file such as .env for make, so that a recipe shows where it uses a variable, and no message holds the value.
// A value that is a command stays, to be followed.
func asReferences(settings string) string {
	var text strings.Builder
	for line := range strings.Lines(settings) {
		name, value := cutSetting(line)
		if first, _, _ := strings.Cut(value, " "); name != "" && !program.Parse(effect.Literal(first)).Known() {
			line = name + " = $${" + name + "}\n"
		}
		text.WriteString(line)
	}
	return text.String()
}
