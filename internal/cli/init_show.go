package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/cli/pack"
	"github.com/wicket/wicket/internal/policy/settings"
)

const packIndent = "         "

func (p *printer) packHeading(mark string, shown pack.Pack) {
	p.add(bold, mark+shown.Name).add(plain, ": "+shown.Summary).newline()
	p.paragraph(yellow, "  risk   ", packIndent, shown.Risk)
}

func (p *printer) packList(chosen []pack.Pack) *printer {
	for _, shown := range pack.All() {
		if slices.Contains(pack.Names(chosen), shown.Name) {
			p.packHeading("* ", shown)
		} else {
			p.packHeading("  ", shown)
		}
	}
	return p.newline().add(plain, "A star marks what 'wicket init' takes here. 'wicket init --print PACK' shows a pack's rules.").newline()
}

// setup shows the new rules by pack, or as a diff.
func (p *printer) setup(change setup, asDiff bool) {
	count := 0
	for _, added := range change.rules.Added {
		p.packHeading("", added)
		for _, list := range pack.Lists {
			rules := added.Rules(list)
			count += len(rules)
			if !asDiff {
				p.ruleRow(fmt.Sprintf("  %-7s", list), rules)
			}
		}
		if !asDiff {
			p.ruleRow("  hosts  ", added.Hosts)
		}
		p.newline()
	}
	if offer := change.sandbox; offer.Name != "" {
		p.packHeading("", offer)
		p.newline()
	}
	for _, note := range append(slices.Clip(change.rules.Notes), change.hookNote, change.sandboxNote) {
		if note != "" {
			p.paragraph(plain, "note: ", "      ", p.short(note))
		}
	}
	for _, warning := range slices.Concat(change.rules.Warnings, change.hook.Warnings) {
		p.warning(warning)
	}
	if count > 0 {
		p.add(plain, "This adds "+counted(count, "rule")+" to "+p.short(change.rules.File)).newline()
	}
	if change.installsHook() {
		p.add(plain, "This installs Wicket's hook in "+p.short(change.hook.File)).newline()
	}
	if asDiff {
		p.settingsDiff(changeDiff(change.rules.Change) + changeDiff(change.hook))
	}
}

// gitWarning warns if git would commit a local settings file.
func (p *printer) gitWarning(file string) {
	if warning := settings.GitWarning(file); warning != "" {
		p.warning(warning)
	}
}

// ruleRow wraps between rules, never inside one.
func (p *printer) ruleRow(label string, rules []string) {
	for len(rules) > 0 {
		fits := 1
		for fits < len(rules) && width(label+strings.Join(rules[:fits+1], "  ")) <= pageWidth {
			fits++
		}
		p.add(faint, label).add(plain, strings.Join(rules[:fits], "  ")).newline()
		label, rules = packIndent, rules[fits:]
	}
}
