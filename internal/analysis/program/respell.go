package program

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/wicket/wicket/internal/analysis/lang"
	"github.com/wicket/wicket/internal/base/effect"
)

// maxRespelled bounds a filter's arguments, and the line that it works on.
const maxRespelled = 256

// respellers are the filters whose simplest calls are followed on a name, with the options that those may have.
var respellers = []struct {
	names, options string
	read           func(*Call) func(string) string
}{
	{"rev", "", func(*Call) func(string) string { return reversed }},
	{"tr gtr", "", trRespelling},
	{"sed gsed", "-E -e", sedRespelling},
	{"cut gcut", "-d -f", cutRespelling},
	{"base64 gbase64", "-d", base64Respelling},
}

// Respelling returns what a filter probably makes of a line of its input, or nil if that is not followed.
// It is a sign for denies and asks, and proves nothing.
func (c *Call) Respelling() func(line string) string {
	for _, filter := range respellers {
		if !effect.InList(filter.names, c.name) {
			continue
		}
		for _, flag := range c.Flags {
			if !flag.Is(strings.Fields(filter.options)...) {
				return nil
			}
		}
		if all := effect.Join(c.givenWords(), " "); effect.Known(all) && len(all) <= maxRespelled {
			return filter.read(c)
		}
	}
	return nil
}

func reversed(line string) string {
	chars := []rune(line)
	slices.Reverse(chars)
	return string(chars)
}

func base64Respelling(call *Call) func(string) string {
	if !call.Has("-d") {
		return nil
	}
	return func(line string) string {
		decoded, _ := base64.StdEncoding.DecodeString(line) // like the program, it keeps what comes before an error
		return strings.ToValidUTF8(string(decoded), "")
	}
}

func trRespelling(call *Call) func(string) string {
	if len(call.Operands) != 2 {
		return nil
	}
	first, second := call.Operands[0].Text, call.Operands[1].Text
	from, to := trSet(first), trSet(second)
	switch {
	case first == "-d":
		from, to = to, ""
	case len(first) > 1 && first[0] == '-' || to == "":
		return nil
	}
	return func(line string) string {
		return strings.Map(func(char rune) rune {
			switch i := strings.LastIndex(from, string(char)); {
			case i < 0:
				return char
			case to == "":
				return -1
			default:
				return rune(to[min(i, len(to)-1)])
			}
		}, line)
	}
}

// trSet spells out the ranges, and the common classes and escapes, of one of tr's sets.
func trSet(set string) string {
	set = strings.NewReplacer("[:upper:]", "A-Z", "[:lower:]", "a-z", "[:digit:]", "0-9", "[:space:]", " \t\r\n", "[:blank:]", " \t",
		`\n`, "\n", `\r`, "\r", `\t`, "\t", `\0`, "\x00", `\\`, `\`).Replace(set)
	var chars []byte
	for i := 0; i < len(set); i++ {
		chars = append(chars, set[i])
		if i+2 < len(set) && set[i+1] == '-' {
			for char := set[i]; char < set[i+2]; char++ {
				chars = append(chars, char+1)
			}
			i += 2
		}
	}
	return string(chars)
}

func cutRespelling(call *Call) func(string) string {
	delimiter, lists := call.lastValue("-d", "\t").Text, call.values("-f")
	if len(lists) != 1 {
		return nil
	}
	return func(line string) string {
		if !strings.Contains(line, delimiter) {
			return line
		}
		var kept []string
		for i, field := range strings.Split(line, delimiter) {
			if listsField(lists[0].Text, i+1) {
				kept = append(kept, field)
			}
		}
		return strings.Join(kept, delimiter)
	}
}

// listsField reads a list such as 1,3-4,6-.
func listsField(list string, number int) bool {
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "-")
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(to)
		if number == first || isRange && number > first && (to == "" || number <= last) {
			return true
		}
	}
	return false
}

func sedRespelling(call *Call) func(string) string {
	return lang.SedSubstitutions(effect.Join(append(call.values("-e"), call.OperandsFrom(0)...), "\n"), call.Has("-E"), maxRespelled)
}
