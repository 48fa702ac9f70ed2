package lang

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// codeFunction is a function that the code defines. Where it ends is not followed.
type codeFunction struct {
	name, firstParameter string
	// isHandedOn is set during a call among whose arguments that parameter stands.
	isHandedOn bool
}

// codeHelper is the command that a function such as run(cmd) or git(*args) starts. Its unknown parts are taken for the parameters.
type codeHelper struct {
	words   []effect.Word
	isShell bool
}

// given puts the arguments in place of the unknown parts, in order. A last unknown word takes all that are left.
func (h codeHelper) given(args []effect.Word) (words []effect.Word) {
	for i, word := range h.words {
		at := effect.FirstMark(word.Text)
		switch {
		case at < 0 || len(args) == 0:
			words = append(words, word)
		case len(word.Text) == 1 && (word.Many || i == len(h.words)-1) && (i > 0 || !strings.Contains(args[0].Text, " ")):
			words, args = append(words, args...), nil
		case len(h.words) == 1 && at == len(word.Text)-1 && at > 0:
			words = append(words, effect.Word{Text: word.Text[:at] + effect.Join(args, " ")})
		default:
			words, args = append(words, effect.Word{Text: word.Text[:at] + args[0].Text + word.Text[at+1:]}), args[1:]
		}
	}
	return words
}

// noteDefinition notices "def name(first", "function name(first" and "name = (first) =>".
func (r *codeReader) noteDefinition() {
	name, at := r.peek(1).Text, 2
	switch {
	case r.peek(0).isName("def", "function") && r.peek(2).isSymbol("("):
	case r.language == effect.JavaScript && r.peek(0).Kind == Name && r.peek(1).isSymbol("=") && r.arrowFollows():
		name, at = r.peek(0).Text, 0
		r.tokens = r.tokens[2:] // the name is given no value
	default:
		return
	}
	r.function = codeFunction{name: name, firstParameter: r.firstParameter(at)}
}

// firstParameter returns the first name in a signature that begins some tokens ahead.
func (r *codeReader) firstParameter(at int) string {
	for at < maxSignatureTokens && (r.peek(at).isSymbol("(", "*", "...", ",", "\n") || r.peek(at).isName("async", "self", "function")) {
		at++
	}
	return r.peek(at).Text
}

// dropType reads "name: Type = value" as "name = value". A type of one word may be a variable instead, as in "else: x = 1".
func (r *codeReader) dropType() (alias string) {
	for at := 2; at < maxSignatureTokens && r.atKey() && r.peek(0).Kind == Name && !r.inCall; at++ {
		switch token := r.peek(at); {
		case token.isSymbol("=") && at > 2:
			if at == 3 {
				alias = r.peek(2).Text
			}
			r.tokens[at-1] = r.tokens[0]
			r.tokens = r.tokens[at-1:]
			return alias
		case token.Kind != Name && !token.isSymbol("[", "]", "<", ">", "|", "."):
			return ""
		}
	}
	return ""
}

const maxSignatureTokens = 32

func (r *codeReader) arrowFollows() bool {
	if !r.peek(2).isSymbol("(") && !r.peek(2).isName("async") {
		return r.peek(2).isName("function") || r.peek(3).isSymbol("=>")
	}
	end := slices.IndexFunc(r.tokens[:min(len(r.tokens), maxSignatureTokens)], func(t Token) bool { return t.isSymbol(")") })
	return end > 0 && r.peek(end+1).isSymbol("=>", ":")
}

// callWritten is like call, for one whose arguments were just read from the start of before. The expression began with the variable.
func (r *codeReader) callWritten(name, variable string, args []codeValue, before []Token) codeValue {
	written, last := before[:len(before)-len(r.tokens)], name[strings.LastIndexByte(name, '.')+1:]
	switch action := r.action(name); {
	case action == startsShell || action == startsWords:
		r.function.isHandedOn = r.spend(len(written)) && slices.ContainsFunc(written, func(t Token) bool { return t.isName(r.function.firstParameter) })
		defer func() { r.function.isHandedOn = false }()
	case effect.InList("push pushTags", last) && (effect.InList("git simpleGit origin", variable) || strings.HasSuffix(name, "git.push") || strings.HasSuffix(name, "origin.push")),
		name == "gh-pages.publish":
		r.startWords(effect.Literal("git", "push"), false, nil) // as simple-git, GitPython and gh-pages spell it
	case name == "dotenv.parse" && len(r.acts) > 0 && r.acts[len(r.acts)-1].Kind == Reads && len(written) > 2:
		r.acts[len(r.acts)-1].Kind = Parses // its argument has just read the file
	case effect.InList(printingCalls, name):
		r.noteShown(written)
	case last == "items" || last == "values":
		if held, isHeld := r.holds[variable]; name == "os.environ."+last || variable == "dotenv_values" || isHeld && held == "" {
			r.note(Act{Kind: Shows, Doubt: handedToPrint})
		}
	}
	return r.call(name, args)
}

// fetchingCalls are the last names of the calls that fetch a URL which they are given.
const fetchingCalls = "get post put patch delete head request Request urlopen urlretrieve fetch axios got ky stream goto download " +
	"open read_csv read_json read_html get_response Client AsyncClient file_get_contents curl_init"

func (f *codeFindings) noteFetch(name string, args []codeValue) {
	if strings.HasSuffix(name, "HTTPSConnection") || strings.HasSuffix(name, "HTTPConnection") {
		name, args = "request", []codeValue{knownString("https://" + argument(args, 0).String())}
	}
	if !effect.InList(fetchingCalls, name[strings.LastIndexByte(name, '.')+1:]) {
		return
	}
	keyed, _ := f.field(args, "url", "base_url", "baseURL")
	for _, address := range [...]codeValue{argument(args, 0), argument(args, 1), keyed} {
		for _, choice := range append([]codeValue{address}, address.items[:min(len(address.items), maxSignatureTokens)]...) {
			if choice.isText() && (strings.HasPrefix(choice.text, "https://") || strings.HasPrefix(choice.text, "http://")) {
				f.note(Act{Kind: Fetches, Word: effect.Word{Text: choice.text}, Doubt: "the code hands it to a call that fetches"})
			}
		}
	}
}
