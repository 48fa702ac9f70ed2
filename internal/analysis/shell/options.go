package shell

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// harmlessOptions are the values of set -o that need no approval.
var harmlessOptions = []string{"errexit", "nounset", "pipefail", "xtrace", "verbose", "errtrace", "noclobber"}

// switches are the options that are followed, by their letter for set and their names in bash and zsh.
var switches = []struct {
	letter string
	names  []string
	option option
}{
	{"e", []string{"errexit"}, errExit},
	{"a", []string{"allexport"}, allExport},
	{"C", []string{"noclobber"}, noClobber},
	{"f", []string{"noglob"}, noGlob},
	{"", []string{"dotglob", "globdots"}, dotGlob},
	{"", []string{"globstar"}, globStar},
	{"", []string{"nocaseglob"}, noCaseGlob},
	{"", []string{"nullglob", "cshnullglob"}, nullGlob},
	{"", []string{"lastpipe"}, lastPipe},
}

// inertOptions change nothing that the analysis relies on. Any other option may.
var inertOptions = []string{
	"nounset", "pipefail", "xtrace", "verbose", "errtrace", "functrace", "monitor", "notify", "hashall", "noexec", "posix", "vi", "emacs",
	"expandaliases", "extglob", "failglob", "nomatch", "nonomatch", "inheriterrexit", "nocasematch", "checkwinsize", "huponexit", "hist*",
}

const inertLetters = "uxvETmbhno"

// switched returns the state with an option on or off.
func (f *frame) switched(s *state, name string, on bool) *state {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "")
	for _, known := range switches {
		if slices.Contains(known.names, name) {
			return s.switched(known.option, on)
		}
	}
	if !matchesAny(inertOptions, name) {
		f.unknown(effect.Commands, "the shell option "+effect.Display(name)+" may change what later commands mean")
	}
	return s
}

// switched leaves most options on, since they only widen what is looked at.
func (s *state) switched(changed option, on bool) *state {
	s = s.copy()
	if on {
		s.options |= changed
	} else {
		s.options &^= changed & (errExit | allExport)
	}
	return s
}

func (f *frame) setBuiltin(s *state, argv []effect.Word) flow {
	args, unproven := argv[1:], ""
	if len(args) == 0 {
		unproven = "it prints the environment"
	}
	for len(args) > 0 && args[0].Known() && len(args[0].Text) > 1 && strings.Contains("-+", args[0].Text[:1]) && args[0].Text != "--" {
		letters, on, name := args[0].Text[1:], args[0].Text[0] == '-', ""
		shown := args[0].Text
		args = args[1:]
		if strings.Contains(letters, "o") && len(args) > 0 {
			name, args = args[0].Text, args[1:]
			s = f.switched(s, name, on)
		}
		if strings.Trim(letters, "euxvEoC") != "" || name != "" && !slices.Contains(harmlessOptions, name) {
			unproven = "the shell option " + strings.TrimSpace(shown+" "+effect.Display(name)) + " is not followed"
		}
		for _, known := range switches {
			if known.letter != "" && strings.Contains(letters, known.letter) {
				s, letters = s.switched(known.option, on), strings.ReplaceAll(letters, known.letter, "")
			}
		}
		if strings.Trim(letters, inertLetters) != "" {
			f.unknown(effect.Commands, "the shell option "+shown+" may change what later commands mean")
		}
	}
	if len(args) > 0 {
		if args[0].MayBeOption() || args[0].Text == "-" {
			unproven, args = "a computed argument could be an option", unknownWords
		}
		s = s.copy()
		s.args = afterDashes(args)
	}
	f.builtinEffect(s, argv, unproven)
	return either(s)
}

// shoptBuiltin follows shopt, setopt and unsetopt. A shell that lacks the builtin goes on without the option.
func (f *frame) shoptBuiltin(s *state, argv []effect.Word) flow {
	f.builtinEffect(s, argv, "it changes how the shell reads commands")
	changed := s
	for _, arg := range argv[1:] {
		if !strings.HasPrefix(arg.Text, "-") {
			changed = f.switched(changed, arg.Text, true)
		}
	}
	changed = changed.copy()
	if slices.ContainsFunc(argv, func(w effect.Word) bool { return strings.Contains(strings.ToLower(w.Text), "err") }) {
		changed.options |= errExitUnsure
	}
	return either(changed)
}
