package program

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// codemods rewrite files by a pattern that the call gives.
var codemods = []Spec{
	{
		Names: "ast-grep", Traits: SharesOptions, Operands: mentionedOperands, Default: ".", Refine: rewritesIfAsked, ActsWhenAsked: true,
		Options: []Option{
			{Names: "-p|--pattern -r|--rewrite|--rule -l|--lang -c|--config -k|--kind --globs --selector --strictness --filter --inline-rules", Value: Text},
			{Names: "-U|--update-all -i|--interactive", Traits: Changes},
		},
		Sub: []Spec{{Names: "run scan", Operands: mentionedOperands, Default: "."}},
	},
	{
		Names: "jscodeshift", Operands: mentionedOperands, Refine: rewritesUnlessChecking, ActsWhenAsked: true,
		Options: []Option{{Names: "--check|-d|--dry -p|--print"}, {Names: "-t|--transform --parser --extensions --ignore-pattern --ignore-config", Value: Text}},
	},
	{
		Names: "semgrep", Traits: SharesOptions, Operands: mentionedOperands, Default: ".", Refine: rewritesIfAsked, ActsWhenAsked: true,
		Options: []Option{{Names: "-e|--pattern -l|--lang -c|-f|--config --replacement --exclude --include", Value: Text}, {Names: "-a|--autofix", Traits: Changes}},
		Sub:     []Spec{{Names: "scan", Operands: mentionedOperands, Default: "."}},
	},
	{
		Names: "fastmod ruplacer", Operands: []Role{Text, Text, Mentions}, Refine: refineReplacer, ActsWhenAsked: true,
		Options: []Option{{Names: "-e|--extensions -g|--glob -t|--type -T|--type-not", Value: Text}, {Names: "-d|--dir", Value: Mentions}, {Names: "--accept-all --go", Traits: Changes}},
	},
	{
		Names: "codespell typos 2to3", Operands: mentionedOperands, Default: ".", Refine: rewritesIfAsked, ActsWhenAsked: true,
		Options: []Option{{Names: "-S|--skip -L|--ignore-words-list -f|--fix --exclude --config", Value: Text}, {Names: "-w|--write|--write-changes", Traits: Changes}},
	},
	{
		Names: "autoflake docformatter", Operands: mentionedOperands, Refine: rewritesIfAsked, ActsWhenAsked: true,
		Options: []Option{{Names: "-r|--recursive --remove-all-unused-imports"}, {Names: "--exclude --config --imports", Value: Text}, {Names: "-i|--in-place", Traits: Changes}},
	},
	{
		Names: "comby", Traits: SingleDash, Operands: textOperands, Refine: refineReplacer, ActsWhenAsked: true,
		Options: []Option{{Names: "-e|--extensions -matcher -exclude-dir", Value: Text}, {Names: "-d|-directory", Value: Mentions}, {Names: "-i|-in-place", Traits: Changes}},
	},
	{
		Names: "sqlfluff sqruff", Traits: SharesOptions, Operands: textOperands, ActsWhenAsked: true,
		Options: []Option{{Names: "-f|--force"}, {Names: "-d|--dialect -r|--rules -e|--exclude-rules -t|--templater -p|--processes --config", Value: Text}},
		Sub:     []Spec{{Names: "fix format", Nature: effect.Mutates, Operands: touchedOperands, Default: "."}},
	},
	{
		Names: "pint mdformat", Operands: mentionedOperands, Default: ".", Refine: rewritesUnlessChecking, ActsWhenAsked: true,
		Options: []Option{{Names: "--check|--test"}, {Names: "--config --preset --wrap --exclude", Value: Text}},
	},
	{
		Names: "php-cs-fixer rector", Traits: SharesOptions, Operands: textOperands, ActsWhenAsked: true,
		Options: []Option{{Names: "--check|--dry-run"}, {Names: "-c|--config --rules", Value: Text}},
		Sub:     []Spec{{Names: "fix process", Operands: mentionedOperands, Default: ".", Refine: rewritesUnlessChecking}},
	},
}

// refineReplacer adds the working directory, for a tool whose first two operands are a pattern and its replacement.
func refineReplacer(call *Call) {
	if len(call.Uses) == 0 {
		call.addUse(Use{Role: Mentions, Word: effect.Word{Text: "."}})
	}
	rewritesIfAsked(call)
}

// Rewriter says which files beneath a folder a formatter or codemod rewrites. Spaces separate the entries of each field.
type Rewriter struct {
	names string
	// commands, if set, are the subcommands that rewrite, and needs the option without which folders are not entered.
	commands, needs string
	// endings are those of its files. With none, it takes all that are not hidden.
	endings string
	// skip is how the call leaves out a name.
	skip string
	// excluding are the options that do so, and Settings the files that do, in the working directory or above.
	excluding, Settings string
	// ignores is set if it obeys .gitignore.
	ignores bool
}

const (
	scriptEndings  = "js jsx mjs cjs ts tsx mts cts"
	pythonSettings = "pyproject.toml setup.cfg"
)

var rewriters = []Rewriter{
	{
		names: "prettier", endings: scriptEndings + " json jsonc json5 css scss less html vue md mdx yaml yml graphql", skip: "'!**/%s'",
		Settings: ".prettierignore", ignores: true,
	},
	{
		names: "eslint oxlint standard xo next expo", endings: scriptEndings + " vue", skip: "--ignore-pattern '**/%s'", excluding: "--ignore-pattern",
		Settings: ".eslintignore eslint.config.js eslint.config.mjs eslint.config.cjs eslint.config.ts .eslintrc.json .eslintrc.js .eslintrc.cjs .eslintrc.yml .oxlintrc.json",
	},
	{names: "biome dprint", endings: scriptEndings + " json jsonc css graphql", Settings: "biome.json biome.jsonc dprint.json", ignores: true},
	{names: "deno", commands: "fmt", endings: scriptEndings + " json jsonc css md yaml yml", excluding: "--ignore", Settings: "deno.json deno.jsonc", ignores: true},
	{names: "jscodeshift", endings: scriptEndings, skip: "--ignore-pattern '**/%s/**'", excluding: "--ignore-pattern"},
	{names: "stylelint", endings: "css scss less", excluding: "--ignore-pattern", Settings: ".stylelintignore"},
	{names: "markdownlint markdownlint-cli2 mdformat", endings: "md", excluding: "--ignore --exclude", Settings: ".markdownlintignore"},
	{names: "black", endings: "py pyi", skip: "--extend-exclude %s", excluding: "--exclude --extend-exclude --force-exclude", Settings: pythonSettings, ignores: true},
	{
		names: "ruff", endings: "py pyi ipynb", skip: "--exclude %s", excluding: "--exclude --extend-exclude",
		Settings: pythonSettings + " ruff.toml .ruff.toml", ignores: true,
	},
	{names: "isort", endings: "py pyi", skip: "--extend-skip %s", excluding: "--skip -s --extend-skip --skip-glob --extend-skip-glob", Settings: pythonSettings + " .isort.cfg"},
	{names: "autopep8 yapf autoflake docformatter 2to3", endings: "py", excluding: "--exclude", Settings: pythonSettings + " .yapfignore"},
	{names: "sqlfluff sqruff", endings: "sql", Settings: ".sqlfluffignore .sqruffignore"},
	{names: "gofmt goimports gofumpt golines", endings: "go"},
	{names: "go", commands: "fmt fix", endings: "go"},
	{names: "golangci-lint", endings: "go", Settings: ".golangci.yml .golangci.yaml"},
	{names: "cargo", commands: "fmt fix clippy", endings: "rs", Settings: "rustfmt.toml .rustfmt.toml", ignores: true},
	{names: "terraform tofu", commands: "fmt", needs: "-recursive", endings: "tf tfvars"},
	{names: "rubocop", endings: "rb rake", Settings: ".rubocop.yml"},
	{names: "standardrb", endings: "rb rake", Settings: ".standard.yml"},
	{names: "mix", commands: "format", endings: "ex exs heex", Settings: ".formatter.exs", ignores: true},
	{names: "gradle gradlew mvn mvnw", endings: "java kt kts", ignores: true},
	{names: "scalafmt", endings: "scala sbt", excluding: "--exclude", ignores: true},
	{names: "csharpier", endings: "cs", Settings: ".csharpierignore", ignores: true},
	{names: "swiftlint", endings: "swift", Settings: ".swiftlint.yml"},
	{names: "zig", commands: "fmt", endings: "zig zon", excluding: "--exclude"},
	{names: "yamlfmt", endings: "yaml yml", excluding: "-exclude", Settings: ".yamlfmt"},
	{names: "djlint", endings: "html", excluding: "--exclude --extend-exclude", Settings: "pyproject.toml .djlintrc"},
	{names: "oxfmt", endings: scriptEndings + " json css md yaml yml", Settings: ".oxfmtrc.json .prettierignore", ignores: true},
	{names: "pint php-cs-fixer rector phpcbf", endings: "php", Settings: "pint.json .php-cs-fixer.php .php-cs-fixer.dist.php"},
	{names: "dotnet", commands: "format", endings: "cs vb", excluding: "--exclude"},
	{names: "dart", commands: "format fix", endings: "dart"},
	{names: "shfmt", endings: "sh bash"},
	{names: "stylua", endings: "lua", Settings: ".styluaignore"},
	{names: "swiftformat swift-format", endings: "swift", excluding: "--exclude"},
	{names: "ktlint", endings: "kt kts"},
	{names: "taplo", endings: "toml"},
	{names: "buf", commands: "format", endings: "proto", excluding: "--exclude-path"},
	{names: "ast-grep", endings: scriptEndings + " py go rs rb java kt c h cpp cs php swift lua html css", skip: "--globs '!%s'", excluding: "--globs", ignores: true},
	{names: "semgrep", skip: "--exclude %s", excluding: "--exclude", Settings: ".semgrepignore", ignores: true},
	{names: "typos", skip: "--exclude %s", excluding: "--exclude", Settings: "_typos.toml .typos.toml typos.toml", ignores: true},
	{names: "codespell", skip: "--skip %s", excluding: "--skip", Settings: pythonSettings + " .codespellrc"},
	{names: "fastmod ruplacer", ignores: true},
	{names: "comby", excluding: "-exclude-dir"},
}

// languageEndings lists the names that --lang gives a language, with its endings.
var languageEndings = [][2]string{
	{"python py", "py"}, {"javascript js jsx", "js jsx mjs cjs"}, {"typescript ts", "ts mts cts"}, {"rust", "rs"}, {"ruby", "rb"}, {"golang", "go"},
	{"kotlin", "kt"}, {"csharp", "cs"},
}

// installedFolders are left alone by every such tool, or by every project's settings for it.
var installedFolders = []string{".git", "node_modules", "vendor", ".venv", "venv", ".tox"}

// Rewriter returns nil unless the call is that of a formatter or codemod.
func (c *Call) Rewriter() *Rewriter {
	for i := range rewriters {
		r := &rewriters[i]
		if effect.InList(r.names, c.name) && (r.commands == "" || effect.InList(r.commands, c.firstWord())) {
			return r
		}
	}
	return nil
}

// reachRewritten makes what a formatter writes reach beneath a folder, or a pattern that the tool expands by itself.
func (c *Call) reachRewritten() {
	if !c.HasUse(Touches) || c.Rewriter() == nil {
		return
	}
	r := c.Rewriter()
	c.Uses = slices.DeleteFunc(c.Uses, func(u Use) bool {
		return u.Role == Touches && c.name == "prettier" && strings.HasPrefix(u.Word.Text, "!")
	})
	whole := effect.Tree{
		Include: c.rewrittenNames(r), FilesOnly: true, SkipHidden: r.endings == "", SkipIgnored: r.ignores, Anywhere: true, Skip: r.skip,
		ExcludeDir: installedFolders, Exclude: []string{"package-lock.json"}, // npm writes it as a formatter would
	}
	for i := range c.Uses {
		use, tree := &c.Uses[i], whole
		if use.Role != Touches || use.Word.Tree != nil {
			continue
		}
		folder, isDeep := strings.CutSuffix(use.Word.Text, "/...")
		if wildcard := strings.IndexAny(folder, "*?{"); wildcard >= 0 && use.Word.Known() {
			above, _ := path.Split(folder[:wildcard])
			if name := path.Base(folder); strings.Trim(name, "*.") != "" {
				tree.Include = []string{name}
			}
			if below := folder[len(above):]; !strings.Contains(below, "**") {
				tree.MaxDepth = 1 + strings.Count(below, "/")
			}
			if first, _, hasMore := strings.Cut(folder[len(above):], "/"); hasMore && strings.HasPrefix(first, "{") {
				for choice := range strings.SplitSeq(strings.Trim(first, "{}"), ",") {
					tree.IncludePath = append(tree.IncludePath, "/"+choice+"/*")
				}
			}
			folder, use.Word.Pattern = path.Clean(above), ""
		}
		if c.name == "go" && !isDeep || r.needs != "" && !c.Has(r.needs) {
			tree.MaxDepth = 1
		}
		use.Word.Text, use.Tree = folder, &tree
	}
}

// rewrittenNames returns the patterns for the tool's files, or for those that the call's options pick.
func (c *Call) rewrittenNames(r *Rewriter) (patterns []string) {
	endings := r.endings
	picked := effect.Join(c.values("--lang", "--extensions", "--ext", "--type"), " ")
	if picked != "" && effect.Known(picked) {
		endings = strings.NewReplacer(",", " ", ".", "").Replace(strings.ToLower(picked))
		for _, language := range languageEndings {
			if effect.InList(language[0], endings) {
				endings = language[1]
			}
		}
	}
	for ending := range strings.FieldsSeq(endings) {
		patterns = append(patterns, "*."+ending)
	}
	return patterns
}

// Exclusions returns the patterns by which a formatter's arguments leave files out.
func (r *Rewriter) Exclusions(args []effect.Word) (patterns []string) {
	for i, arg := range args {
		value, isExcluding := optionValue(r.excluding, args[i:])
		if !isExcluding {
			value = arg
		}
		if value.Known() && (strings.HasPrefix(value.Text, "!") || isExcluding && r.excluding != "--globs") {
			patterns = append(patterns, value.Text)
		}
	}
	return patterns
}
