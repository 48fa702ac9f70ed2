package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/effect"
)

// withInput returns the commands that a program like xargs makes of argv and its standard input.
func (p *invocation) withInput(argv []effect.Word) [][]effect.Word {
	placeholder := ""
	for _, use := range p.call.UsesOf(program.Placeholder) {
		placeholder = use.Word.Text
	}
	var commands [][]effect.Word
	for _, batch := range p.inputBatches(placeholder != "") {
		if !p.spend(len(argv)) {
			break
		}
		if placeholder == "" || !effect.Known(placeholder) {
			commands = append(commands, slices.Concat(argv, batch))
			continue
		}
		command := slices.Clone(argv)
		for i, word := range command {
			if word.Text == placeholder && len(batch) == 1 {
				command[i] = batch[0]
				command[i].Many = batch[0].Many && p.call.Has("-J")
			} else if p.spend(strings.Count(word.Text, placeholder) * (1 + len(batch[0].Text)/bytesPerStep)) {
				command[i].Text = strings.ReplaceAll(word.Text, placeholder, effect.Join(batch, " "))
				command[i].Hint = p.hintWithin(command[i].Text, batch[0])
			}
		}
		commands = append(commands, command)
	}
	return commands
}

// inputBatches returns the words of each run. No batch is empty if byLine is set.
func (p *invocation) inputBatches(byLine bool) [][]effect.Word {
	input, delimiter, size := p.input(), "", 0
	for _, flag := range p.call.Flags {
		switch {
		case flag.Is("-0"):
			delimiter = "\x00"
		case flag.Is("-d"):
			delimiter = decodeEscapes(flag.Value.Text)
		case flag.Is("-n"):
			size, _ = strconv.Atoi(flag.Value.Text)
			if size <= 0 {
				size = -1
			}
		case flag.Is("-a"):
			input = unknownStream
			input.Hint = p.changes.hint(p.resolve(p.state.dir, flag.Value, true).Real)
		case flag.Is("-L", "-l", "-s", "-E", "-e", "-J"), flag.Option == nil:
			size = -1
		}
	}
	if input.Tree != nil {
		tree := input.Tree
		if delimiter != "\x00" {
			tree = resplit(tree)
		}
		return [][]effect.Word{{{Text: input.Text, Many: true, Tree: tree}}}
	}
	items, exact := splitItems(input.Text, delimiter, byLine)
	for i := range items {
		if !items[i].Known() {
			items[i].Hint = input.Hint
		}
	}
	if byLine {
		size = 1
	}
	var batches [][]effect.Word
	if size > 0 {
		batches = slices.Collect(slices.Chunk(items, size))
	} else if len(items) > 0 {
		batches = append(batches, items)
	}
	// Where the items or their grouping are not certain, any words may arrive.
	if size < 0 || input.isGuess || !exact || len(batches) == 0 && byLine {
		return append(batches, unknownWords)
	}
	if len(batches) == 0 {
		return [][]effect.Word{nil}
	}
	return batches
}

func splitItems(text, delimiter string, byLine bool) (items []effect.Word, exact bool) {
	var texts []string
	exact = effect.Known(delimiter) && (delimiter != "" || !strings.ContainsAny(text, "'\"\\\x00"))
	unquoted := strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(text)
	switch {
	case delimiter != "":
		texts = strings.Split(strings.TrimSuffix(text, delimiter), delimiter)
	case byLine:
		texts = strings.FieldsFunc(unquoted, func(r rune) bool { return r == '\n' })
	default:
		texts = strings.FieldsFunc(unquoted, func(r rune) bool { return strings.ContainsRune(defaultSeparators, r) })
	}
	for _, item := range texts {
		if delimiter == "" {
			item = strings.TrimLeft(item, " \t")
		}
		items = append(items, effect.Word{Text: item, Many: !effect.Known(item)})
	}
	return items, exact
}
