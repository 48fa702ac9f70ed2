package program

import (
	"github.com/wicket/wicket/internal/base/effect"
)

// formatters rewrite the files that they are given, either by default or when an option asks for it.
var formatters = []Spec{
	{
		Names: "gofmt", Nature: effect.ReadOnly, Traits: SingleDash | OptionsFirst, Operands: []Role{Reads}, Refine: refineGofmt,
		Options: []Option{{Names: "-d -e -l -s"}, {Names: "-r", Value: Text}, {Names: "-w", Traits: Changes}},
		Outputs: []Outputs{profileOutputs},
	},
	{
		Names: "goimports gofumpt golines", Traits: SingleDash | OptionsFirst, Operands: mentionedOperands, Refine: rewritesIfAsked,
		Options:  []Option{{Names: "-d -e -l -v -extra"}, {Names: "-local -lang -m", Value: Text}, {Names: "-w", Traits: Changes}},
		Variants: []Spec{{Names: "goimports gofumpt", Outputs: []Outputs{profileOutputs}}},
	},
	{
		Names: "shfmt", Operands: mentionedOperands, Refine: rewritesIfAsked,
		Options: []Option{{Names: "-d|--diff -l|--list -s|--simplify -ci -bn -sr"}, {Names: "-i|--indent -ln", Value: Text}, {Names: "-w|--write", Traits: Changes}},
	},
	{
		Names: "prettier", Version: "-v", Operands: mentionedOperands, Refine: rewritesIfAsked,
		Options: []Option{
			{Names: "-c|--check -l|--list-different -u|--ignore-unknown --cache"},
			{Names: "--config --ignore-path --parser --plugin --log-level --print-width --tab-width --stdin-filepath", Value: Text},
			{Names: "-w|--write", Traits: Changes},
		},
		Outputs: []Outputs{{Options: "--cache-location"}},
	},
	{
		Names: "eslint oxlint stylelint markdownlint", Version: "-v", Operands: mentionedOperands, Default: ".", Refine: rewritesIfAsked,
		Options: []Option{
			{Names: "--quiet --cache"},
			{Names: "-c|--config -f|--format --ext --rule --ignore-path --ignore-pattern --max-warnings", Value: Text},
			{Names: "--fix", Traits: Changes},
		},
		Variants: []Spec{
			{Names: "eslint", Outputs: []Outputs{linterOutputs, {When: "--suppress-all --suppress-rule --prune-suppressions", Options: "--suppressions-location"}}},
			{Names: "stylelint", Outputs: []Outputs{linterOutputs}},
			{Names: "markdownlint", Outputs: []Outputs{{Options: "-o --output"}, {When: "-f", Rewrites: true}}},
		},
	},
	{
		Names: "biome", Version: "-V", Operands: []Role{Text, Mentions}, Default: ".", Refine: rewritesIfAsked,
		Options: []Option{{Names: "--unsafe"}, {Names: "--config-path --reporter", Value: Text}, {Names: "--write|--fix|--apply --apply-unsafe", Traits: Changes}},
	},
	{
		Names: "clang-format autopep8 yapf", Operands: mentionedOperands, Refine: rewritesIfAsked,
		Options: []Option{{Names: "-n|--dry-run -d|--diff -r|--recursive"}, {Names: "-style|--style --exclude", Value: Text}, {Names: "-i|--in-place", Traits: Changes}},
	},
	{
		Names: "rubocop", Version: "-v", Operands: mentionedOperands, Default: ".", Refine: rewritesIfAsked,
		Options: []Option{{Names: "-c|--config -f|--format --only --except", Value: Text}, {Names: "-a|--autocorrect -A|--autocorrect-all -x|--fix-layout", Traits: Changes}},
		Outputs: []Outputs{{Options: "-o --out"}}, ProjectFiles: []ProjectFile{{Names: ".rubocop .rubocop.yml"}},
	},
	{
		Names: "ruff", Version: "-V", Traits: SharesOptions, Operands: textOperands,
		Options: []Option{
			{Names: "-q|--quiet -v|--verbose --check --diff --preview --no-cache"},
			{Names: "--config --select --ignore --extend-select --exclude --extend-exclude --line-length --target-version --output-format", Value: Text},
		},
		Outputs: []Outputs{{Options: "-o --output-file --cache-dir"}},
		Sub: []Spec{
			{Names: "check", Options: []Option{{Names: "--unsafe-fixes"}, {Names: "--fix --fix-only --add-noqa", Traits: Changes}}, Operands: mentionedOperands, Default: ".", Refine: rewritesIfAsked},
			{Names: "format", Operands: mentionedOperands, Default: ".", Refine: rewritesUnlessChecking},
		},
	},
	{
		Names: "black isort", Operands: mentionedOperands, Refine: rewritesUnlessChecking,
		Options: []Option{
			{Names: "--check|--check-only|-c --diff -q|--quiet -v|--verbose"},
			{Names: "-l|--line-length -t|--target-version --config --profile --include --exclude --extend-exclude --force-exclude --skip --extend-skip --skip-glob --extend-skip-glob", Value: Text},
		},
	},
	{
		Names: "rustfmt stylua nixfmt", Version: "-V", Operands: mentionedOperands, Refine: rewritesUnlessChecking,
		Options:  []Option{{Names: "--check|-c"}, {Names: "--edition --config --config-path", Value: Text}},
		Variants: []Spec{{Names: "rustfmt", ProjectFiles: []ProjectFile{rustToolchain}}},
	},
}

func rewritesIfAsked(call *Call) {
	if call.Traits.Has(Changes) {
		call.recastUses(Mentions, Touches)
	}
}

func rewritesUnlessChecking(call *Call) {
	if !call.Has("--check", "--diff") {
		call.Nature = effect.Mutates
		call.recastUses(Mentions, Touches)
	}
}

func refineGofmt(call *Call) {
	if call.Traits.Has(Changes) {
		call.recastUses(Reads, Touches)
		return
	}
	for i := range call.Uses {
		call.Uses[i].Tree = &effect.Tree{Include: []string{"*.go"}}
	}
}
