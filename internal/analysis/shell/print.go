package shell

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

func dumpsEnvironment(words []effect.Word) string {
	if slices.ContainsFunc(words, func(w effect.Word) bool { return strings.Contains(w.Text, effect.Inherited) }) {
		return "it may print a variable of the environment"
	}
	return ""
}

func (f *frame) echoBuiltin(s *state, argv []effect.Word) flow {
	unproven := dumpsEnvironment(argv)
	if argv[0].Text == "print" {
		unproven = "it is zsh's own command"
		s = s.forgettingOnly(effect.Texts(argv[1:])) // -v names a variable
	}
	f.builtinEffect(s, argv, unproven)
	if f.out == nil {
		return either(s)
	}
	args, options := argv[1:], ""
	for len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-' && strings.Trim(args[0].Text[1:], "neE") == "" {
		options, args = options+args[0].Text, args[1:]
	}
	if len(args) == 1 && args[0].Tree != nil && options == "" {
		f.print(stream{Word: effect.Word{Text: args[0].Text, Tree: resplit(args[0].Tree)}})
		return either(s)
	}
	if len(args) == 1 && args[0].Hint != nil && effect.Wild(args[0].Text) {
		f.print(stream{Word: effect.Word{Text: unknownLike(args[0].Text), Hint: args[0].Hint}})
		return either(s)
	}
	text := effect.Join(args, " ")
	isGuess := len(args) > 0 && args[0].Text == "-" || argv[0].Text == "print" || strings.Contains(options, "E") ||
		f.source.dialect == effect.Sh && options != "" && options != "-n"
	if strings.Contains(text, `\`) {
		// Shells disagree on some escapes, and sh on whether there are any.
		decodes := f.takesZshWay() || strings.Contains(options, "e") || f.source.dialect == effect.Sh
		isGuess = isGuess || f.source.dialect == effect.Sh || decodes && !hasOnlyCommonEscapes(text)
		if decodes {
			text = decodeEscapes(text)
		}
	}
	if isGuess || unproven != "" {
		text += effect.Hole
	}
	if !strings.Contains(options, "n") {
		text += "\n"
	}
	// An unknown word may vanish with the blank beside it, or be an option.
	isGuess = isGuess || len(args) > 1 && (slices.ContainsFunc(args, isMany) || args[0].MayBeOption())
	f.print(stream{Word: effect.Word{Text: text}, isGuess: isGuess})
	return either(s)
}

func (f *frame) printfBuiltin(s *state, argv []effect.Word) flow {
	x, args, target := f.expander(s), argv[1:], ""
	unproven := dumpsEnvironment(argv)
	if len(args) > 1 && args[0].Text == "-v" {
		target, args = args[1].Text, args[2:]
	} else if len(args) > 0 && strings.HasPrefix(args[0].Text, "-v") {
		target, args = args[0].Text[2:], args[1:]
	}
	args = afterDashes(args)
	var output effect.Word
	if len(args) > 0 {
		verbs := formatVerbs(args[0].Text)
		if len(args) > 1 && effect.Wild(args[0].Text) || args[0].Many || strings.Contains(verbs, "n") {
			unproven = "its format could assign to a variable"
		}
		// zsh evaluates the argument of a numeric verb as arithmetic.
		for i := 1; verbs != "" && i < len(args) && f.mayBeZsh(); i++ {
			if verb := verbs[(i-1)%len(verbs)]; strings.IndexByte("sbqc", verb) < 0 || args[i].Many && strings.Trim(verbs, "sbqc") != "" {
				x.evaluateArithmetic(args[i].Text)
			}
		}
		if strings.Contains(verbs, "n") {
			x.state = x.state.forgettingOnly(effect.Texts(args[1:]))
		}
		output.Text = format(args[0].Text, verbs, args[1:])
		if !output.Known() && args[0].Known() && (f.out != nil || target != "") {
			output.Hint = f.formatHint(args[0].Text, args[1:])
		}
	}
	f.builtinEffect(s, argv, unproven)
	if target == "" {
		f.print(stream{Word: output})
	} else if x.assignedName(target) {
		x.state = f.assign(x.state, target, output)
	}
	return either(x.state)
}

// formatModifiers may stand between a percent sign and its conversion.
const formatModifiers = "-+ #0123456789.*$'lhjzL"

// formatVerbs lists the letter of each conversion that takes an argument, and * for a width that does.
func formatVerbs(format string) string {
	var verbs []byte
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			continue
		}
		for i++; i < len(format) && strings.IndexByte(formatModifiers, format[i]) >= 0; i++ {
			if format[i] == '*' || format[i] == '$' {
				verbs = append(verbs, '*')
			}
		}
		if i < len(format) && format[i] != '%' {
			verbs = append(verbs, format[i])
		}
	}
	return string(verbs)
}

// format follows printf for plain %s, and leaves the rest unknown.
func format(layout, verbs string, args []effect.Word) string {
	if strings.Count(layout, "%") != strings.Count(layout, "%s") || slices.ContainsFunc(args, isMany) ||
		len(args) > 0 && !effect.Known(layout) || !hasOnlyPortableEscapes(layout) || len(layout)*len(args) > MaxCommandBytes {
		return unknownLike(effect.Hole + effect.Join(args, ""))
	}
	var text strings.Builder
	pieces := strings.Split(layout, "%s")
	for first := true; first || len(args) > 0 && verbs != ""; first = false {
		for i, piece := range pieces {
			if i > 0 && len(args) > 0 {
				text.WriteString(args[0].Text)
				args = args[1:]
			}
			text.WriteString(decodeEscapes(piece))
		}
	}
	return text.String()
}
