package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/checkpoint/prompt"
	"github.com/wicket/wicket/internal/policy/settings"
)

// style is the parameter of an ANSI colour sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
)

// printer collects text for a person. Everything passes through add, which escapes what a terminal would obey.
type printer struct {
	output  io.Writer
	colours bool
	// shorter drops the project's folder from paths, and writes the home folder as ~.
	shorter *strings.Replacer
	text    strings.Builder
}

func newPrinter(output io.Writer, places settings.Places) *printer {
	const separator = string(filepath.Separator)
	var pairs []string
	for _, folder := range [][2]string{{places.Project, ""}, {places.Home, "~" + separator}} {
		if len(folder[0]) > 1 {
			for _, before := range []string{" ", "("} {
				pairs = append(pairs, before+folder[0]+separator, before+folder[1])
			}
		}
	}
	return &printer{
		output: output, shorter: strings.NewReplacer(pairs...),
		colours: isTerminal(output) && prompt.WantsColours(),
	}
}

func isTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// short writes the paths in text from the project or the home folder.
func (p *printer) short(text string) string { return p.shorter.Replace(" " + text)[1:] }

func (p *printer) add(look style, text string) *printer {
	text = effect.Printable(text)
	if p.colours && look != plain && text != "" {
		text = "\x1b[" + string(look) + "m" + text + "\x1b[0m"
	}
	p.text.WriteString(text)
	return p
}

func (p *printer) newline() *printer {
	p.text.WriteByte('\n')
	return p
}

func (p *printer) flush() error {
	_, err := io.WriteString(p.output, p.text.String())
	p.text.Reset()
	return err
}

// pageWidth is fixed, so that a log reads like the terminal.
const pageWidth = 100

func width(text string) int { return utf8.RuneCountInString(effect.Printable(text)) }

// paragraph wraps text at its blanks. The first line starts with label, and the others with indent.
func (p *printer) paragraph(look style, label, indent, text string) *printer {
	line := label
	for i, word := range strings.Split(text, " ") {
		switch {
		case i == 0:
			line += word
		case width(line)+1+width(word) > pageWidth:
			p.add(look, line).newline()
			line = indent + word
		default:
			line += " " + word
		}
	}
	return p.add(look, line).newline()
}

// counted writes a number with its noun, as in "2 files".
func counted(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return strconv.Itoa(number) + " " + noun
}

func (p *printer) warning(text string) { p.paragraph(yellow, "warning: ", "         ", p.short(text)) }

// skipped names the stored records that could not be read.
func (p *printer) skipped(problems []error) {
	for _, problem := range problems {
		p.add(yellow, "skipped: ").add(plain, problem.Error()).newline()
	}
}

// warn is for the standard error.
func warn(output io.Writer, warnings ...string) {
	for _, warning := range warnings {
		_, _ = fmt.Fprintln(output, "wicket: warning:", effect.Printable(warning))
	}
}

func printWarnings(output io.Writer, policy *settings.Policy) {
	for _, warning := range policy.Warnings {
		warn(output, warning.String())
	}
}
