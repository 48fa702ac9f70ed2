package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// Outside describes the uses of a program that need what a sandbox keeps out of reach.
type Outside struct {
	Needs Need
	// Only, if set, lists those uses. Each is a subcommand, with its words joined by "+".
	Only string
	// Except lists the uses that do without, and RunsCode those that also run the project's code, or Always.
	// Their words may stand anywhere among the arguments, since a wrong match there only costs a question.
	Except, RunsCode string
	// RunsGit lists the uses that have git work in the repository.
	RunsGit string
	// RunsFiles is set if it runs, now or later, what a file among its arguments says.
	RunsFiles bool
	// Statements lists the options whose value it runs as it does its input.
	// Escapes lists, in lower case, what can start a program, open a file or hide that it does, or is Always. A word, or a bar, must open the statement.
	Statements, Escapes string
}

// Need completes "it needs …".
type Need string

// The needs.
const (
	Credentials Need = "your credentials"
	Network     Need = "a host that the sandbox does not allow"
	Daemon      Need = "a service of this machine"
	Processes   Need = "the machine's other processes"
	Privileges  Need = "more rights"
)

// The facts that several entries share.
var (
	signsIn        = &Outside{Needs: Credentials}
	logsIn         = &Outside{Needs: Credentials, RunsCode: "-F"}
	copiesOverSSH  = &Outside{Needs: Credentials, RunsCode: "-F -b"}
	usesPostgres   = &Outside{Needs: Daemon, RunsCode: "-f --file", Statements: "-c --command -o --output -v --set --variable", Escapes: `\! \copy \e \g \i \lo_ \o \s \w | ` + "`"}
	usesMySQL      = &Outside{Needs: Daemon, RunsCode: "--pager --tee", Statements: "-e --execute", Escapes: `\! \. \d \e \p \t /* delimiter edit pager source system tee`}
	usesMongo      = &Outside{Needs: Daemon, RunsFiles: true, Statements: "--eval", Escapes: Always}
	installs       = &Outside{Needs: Privileges, Except: "list show search policy info", RunsFiles: true}
	handsOverFiles = &Outside{Needs: Daemon, RunsFiles: true}
	deploys        = &Outside{Needs: Credentials, RunsCode: "deploy dev build serve publish upload launch emulators:start emulators:exec functions:shell"}
	signsInToRun   = &Outside{Needs: Credentials, RunsCode: Always}
	usesNetwork    = &Outside{Needs: Network}
	usesDaemon     = &Outside{Needs: Daemon}
	seesProcesses  = &Outside{Needs: Processes}
	gainsRights    = &Outside{Needs: Privileges}
	publishesCode  = &Outside{Needs: Credentials, Only: "publish", Except: "--dry-run", RunsCode: Always}
	usesCrates     = &Outside{Needs: Credentials, Only: "publish login logout owner yank", Except: "--dry-run", RunsCode: "publish"}
	usesNpm        = &Outside{Needs: Credentials, Only: "publish unpublish login logout whoami adduser deprecate dist-tag owner npm+publish npm+login npm+logout npm+whoami", Except: "--dry-run", RunsCode: "publish"}
	usesForge      = &Outside{Needs: Credentials, RunsCode: "extension+exec extension+install alias+set alias+import clone+--", RunsGit: "pr+create pr+merge mr+create checkout co sync fork develop repo+create"}
	usesContainers = &Outside{Needs: Daemon, RunsCode: "build buildx up run create start restart exec watch play"}
)

func (c *Call) isAmong(uses string) bool {
	return uses == Always || slices.ContainsFunc(strings.Fields(uses), func(use string) bool {
		for word := range strings.SplitSeq(use, "+") {
			// A known subcommand leaves no doubt, where an operand of that name would.
			isGiven := slices.ContainsFunc(c.argv[1:], func(arg effect.Word) bool { return arg.Text == word || strings.HasPrefix(arg.Text, word+"=") })
			if len(c.Path) > 0 && c.Traits.Has(UsesRepository) && word == strings.Split(use, "+")[0] {
				isGiven = c.Path[0] == word
			}
			if !isGiven {
				return false
			}
		}
		return true
	})
}

// startsWithAny reports whether the call's subcommand is one of the uses. A later word does not count, as in cargo test login.
func (c *Call) startsWithAny(uses string) bool {
	words := slices.Concat(c.Path, effect.Texts(c.OperandsFrom(0)))
	given := strings.Join(words, "+") + "+"
	return slices.ContainsFunc(strings.Fields(uses), func(use string) bool { return strings.HasPrefix(given, use+"+") })
}

// Needs says what a command needs outside a sandbox, or "", and whether that command also runs code of the project.
func (c *Call) Needs() (need Need, runsCode bool) {
	o := c.Facts.Outside
	if o == nil || o.Only != "" && !c.startsWithAny(o.Only) || c.isAmong(o.Except) {
		// A release tool pushes or publishes, and builds by the project's settings first.
		if !hasAnyWord(c.argv[1:], rehearsals) && len(actsWithin(c.name, c.argv)) > 0 {
			return Credentials, true
		}
		return "", false
	}
	return o.Needs, c.isAmong(o.RunsCode) || c.mayHaveOptionAmong(o.RunsCode) || slices.ContainsFunc(c.argv[1:], func(arg effect.Word) bool {
		return strings.HasPrefix(arg.Text, "--") && NamesSettings(arg.Text)
	})
}

// mayHaveOptionAmong finds an option among the uses that is not a word of its own: in a cluster, with its value attached, or shortened.
func (c *Call) mayHaveOptionAmong(uses string) bool {
	hasUnknownOption := slices.ContainsFunc(c.Flags, func(f Flag) bool { return f.Option == nil })
	return slices.ContainsFunc(strings.Fields(uses), func(use string) bool {
		return use != "-" && strings.HasPrefix(use, "-") && slices.ContainsFunc(c.argv[1:], func(arg effect.Word) bool {
			_, isGiven := cutOption(arg.Text, use)
			// The table can tell that a letter is only part of a value, as in ssh -oForwardAgent=yes, if it knows every option.
			return isGiven && (strings.HasPrefix(use, "--") || c.Has(use) || hasUnknownOption)
		})
	})
}

// RunsGit reports whether a command that needs the outside has git work in the repository.
func (c *Call) RunsGit() bool {
	return c.Facts.Outside != nil && c.isAmong(c.Facts.Outside.RunsGit)
}

// RunsFiles reports whether a command that needs the outside runs a file that it is given.
func (c *Call) RunsFiles() bool { return c.Facts.Outside != nil && c.Facts.Outside.RunsFiles }

// MayEscape reports whether the statements that a database's client gets, in its arguments or its input, may make it do more than query.
func (c *Call) MayEscape(input string) bool {
	o := c.Facts.Outside
	if o == nil || o.Escapes == "" {
		return false
	}
	text := input
	for i := 1; i < len(c.argv); i++ {
		for option := range strings.FieldsSeq(o.Statements) {
			if value, isGiven := cutOption(c.argv[i].Text, option); isGiven && value != "" {
				text += "\n" + value
			} else if isGiven && i+1 < len(c.argv) {
				text += "\n" + c.argv[i+1].Text
			}
		}
	}
	if !effect.Known(text) || o.Escapes == Always {
		return text != ""
	}
	text = strings.ToLower(text)
	statements := strings.FieldsFunc(strings.ReplaceAll(text, `\g`, ";"), func(char rune) bool { return char == ';' || char == '\n' })
	return slices.ContainsFunc(strings.Fields(o.Escapes), func(escape string) bool {
		if !strings.Contains(letters+"|", escape[:1]) {
			return strings.Contains(text, escape)
		}
		return slices.ContainsFunc(statements, func(statement string) bool { return strings.HasPrefix(strings.TrimSpace(statement), escape) })
	})
}

// cutOption returns what a word attaches to an option. A letter counts anywhere in a cluster, as in -tAc, and a long name when it is shortened.
func cutOption(word, option string) (value string, isGiven bool) {
	if strings.HasPrefix(option, "--") {
		name, value, _ := strings.Cut(word, "=")
		return value, len(name) > len("--") && strings.HasPrefix(option, name)
	}
	_, value, isGiven = strings.Cut(word, option[1:])
	return value, isGiven && strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--")
}

// NamesSettings reports whether an option or a variable, with or without its value, points a program to other settings.
// Most programs' settings can name a helper to start.
func NamesSettings(word string) bool {
	name, _, _ := strings.Cut(strings.ToLower(word), "=")
	return strings.Contains(name, "config") && !strings.Contains(name, "configuration") && !strings.Contains(name, "configmap") ||
		effect.MatchStars("*credential*file*", name, "*") || effect.MatchStars("--defaults*file", name, "*") || name == "psqlrc"
}

// RunsNoCode reports whether a program is of a kind that runs only what its arguments say, which the Uses then list.
// Build tools, package managers and interpreters are not, nor is a program that the table lacks.
func (c *Call) RunsNoCode() bool {
	inFamily := func(family *[]Spec) bool {
		return slices.ContainsFunc(*family, func(s Spec) bool { return s.Names == c.Program.Names })
	}
	if !c.Known() || len(c.Unread) > 0 || c.GaveUp != "" || c.Program.Language != 0 && !c.Program.Language.IsShell() || inFamily(&editorPrograms) {
		return false
	}
	return c.Nature.IsProven() || slices.ContainsFunc(systemFamilies, inFamily) || slices.ContainsFunc([]*[]Spec{&wrappers, &launchers, &shells, &gitPrograms, &forges}, inFamily) || c.Facts.OnlyPassesOn
}

// StartsElsewhere reports whether a program that needs the outside runs the command that it is given on another machine or in a container.
func (c *Call) StartsElsewhere() bool {
	return c.Facts.Outside != nil && c.Traits.Has(Elsewhere) || c.Facts.Outside == logsIn
}
