package program

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

func refineGit(call *Call) {
	call.turnIntoGitQuery()
	if call.Nature == effect.ReadOnly && len(call.Spec.Sub) > 0 && len(call.Operands) > 0 && !call.Operands[0].Known() {
		call.distrust("a computed word could be a subcommand")
	}
	if call.Nature == effect.ReadOnly && slices.ContainsFunc(call.values("--format", "--pretty"), checksSignature) {
		call.distrust("the format makes git start a program to check signatures")
	}
	for _, setting := range call.values("--config-env") {
		key, _, _ := strings.Cut(setting.Text, "=")
		call.Uses = slices.Insert(call.Uses, 0, Use{Role: GitSetting, Word: effect.Word{Text: key + "=" + effect.Hole}})
	}
	for _, use := range call.UsesOf(GitSetting, StoresGitSetting) {
		call.Uses = append(call.Uses, gitSettingCommand(*use)...)
		call.addPushSetting(*use)
	}
	call.readPathspecs()
	call.moveDirsFirst()
}

// turnIntoGitQuery covers git --help push, which git reads as git help push. So it does with --version.
func (c *Call) turnIntoGitQuery() {
	at := slices.IndexFunc(c.Flags, func(f Flag) bool { return f.Option == nil || !f.Value.Known() || f.Is("--help", "--version") })
	if at < 0 || !c.Flags[at].Global || c.Flags[at].Option == nil || c.Flags[at].HasValue {
		return
	}
	_, name, _ := strings.Cut(c.Flags[at].Names, "--")
	c.Spec = c.Program.subNamed(name)
	c.Operands = slices.Insert(c.Operands, 0, Operand{Word: effect.Word{Text: c.Path[0]}, Role: Text})
	c.Path, c.Flags, c.Nature, c.Prints = []string{name}, c.Flags[:at+1], effect.Opaque, 0
	c.Traits &^= Launches
	c.Uses = slices.DeleteFunc(c.Uses, func(u Use) bool { return u.Role != Dir && u.Role != GitSetting })
}

// checksSignature reports whether a format asks for the state of a signature, as %G? does.
func checksSignature(format effect.Word) bool {
	return strings.Contains(format.Text, "%G") || strings.Contains(format.Text, "signature:") || strings.Contains(format.Text, "signature)")
}

// gitCommandSettings are the keys whose value git runs. A star stands for a subsection or a name.
const gitCommandSettings = "core.pager core.editor core.sshcommand core.fsmonitor core.askpass core.gitproxy core.alternaterefscommand " +
	"sequence.editor pager.* diff.external diff.*.command diff.*.textconv difftool.*.cmd mergetool.*.cmd merge.*.driver " +
	"filter.*.clean filter.*.smudge filter.*.process credential.helper credential.*.helper gpg.program gpg.*.program " +
	"remote.*.uploadpack remote.*.receivepack uploadpack.packobjectshook interactive.difffilter trailer.*.cmd trailer.*.command " +
	"browser.*.cmd man.*.cmd hook.*.command"

// usualGitHelpers are values of those keys that start nothing of the project.
var usualGitHelpers = []string{
	"true", "false", "store", "cache", "osxkeychain", "manager", "libsecret",
	"git-lfs clean -- %f", "git-lfs smudge -- %f", "git-lfs filter-process",
}

// GitSettingRunsCode reports whether a setting in a repository's config can have git start a program of its writer's choice.
func GitSettingRunsCode(key, value string) bool {
	isIndirect := strings.HasPrefix(key, "include") || strings.HasPrefix(key, "protocol.") || strings.HasPrefix(key, "lfs.") && strings.HasSuffix(key, ".path") ||
		strings.HasSuffix(key, ".update") && strings.HasPrefix(value, "!")
	return isIndirect || !slices.Contains(usualGitHelpers, value) && len(gitSettingCommand(Use{Word: effect.Word{Text: strings.ReplaceAll(key, "=", "") + "=" + value}})) > 0
}

func gitSettingCommand(setting Use) []Use {
	key, value, _ := strings.Cut(setting.Word.Text, "=")
	key = strings.ReplaceAll(strings.ToLower(key), "/", "")
	for pattern := range strings.FieldsSeq(gitCommandSettings) {
		if matched, _ := path.Match(pattern, key); !matched || value == "" {
			continue
		}
		code, isShell := strings.CutPrefix(value, "!")
		if strings.HasPrefix(key, "credential.") && !isShell && !path.IsAbs(code) {
			code = "git credential-" + code
		}
		use := Use{Role: ShellCode, Word: effect.Word{Text: code}}
		if setting.Role == StoresGitSetting {
			use.Doubt = "git runs it later, as its setting " + effect.Display(key)
		}
		return []Use{use}
	}
	return nil
}

func refineGitConfig(call *Call) {
	if call.Nature != effect.Mutates {
		return
	}
	call.recastUses(ReadsOne, Edits)
	if len(call.Operands) > 1 && !call.Has("--unset", "--unset-all", "--rename-section") &&
		(len(call.Path) == 1 || call.Path[1] == "set") {
		setting := effect.Word{Text: call.Operands[0].Text + "=" + call.Operands[1].Text}
		call.Uses = append(call.Uses, Use{Role: StoresGitSetting, Word: setting})
	}
}

func scanDashedGit(call *Call, args []effect.Word) {
	call.addOperands(args, Text)
	subcommand := effect.Literal(strings.TrimPrefix(call.name, "git-"))
	call.Uses = append(call.Uses, commandUse("git", append(subcommand, args...)...))
}

// scanGitWrapper is for a program that hands to git what it does not know itself.
func scanGitWrapper(call *Call, args []effect.Word) {
	call.addOperands(args, Text)
	call.alsoRuns("git", args...)
}

func runsGitCommand(call *Call) {
	if command := call.firstUse(Command); command != nil {
		*command = commandUse("git", command.Argv()...)
	}
}

// scanGitStash knows that an option in place of the subcommand means push: git stash -- list stashes a file.
func scanGitStash(call *Call, args []effect.Word) {
	if len(args) > 0 && strings.HasPrefix(args[0].Text, "-") {
		call.descend(call.Spec.subNamed("push"), "push")
	}
	call.scan(args)
}

func refineGitApply(call *Call) {
	if call.Has("--check", "--stat", "--numstat", "--summary") && !call.Has("--apply") {
		call.Nature = effect.Opaque
	} else if !call.Has("--cached") {
		call.addManifests(call.OperandsFrom(0))
		for _, folder := range call.values("--directory") {
			call.addUse(Use{Role: Touches, Word: folder})
		}
	}
}

func refineGitBranch(call *Call) {
	if call.Nature == effect.ReadOnly && call.Has("--show-current") {
		call.Prints = Token
	}
}

func refineGitDescribe(call *Call) {
	marked := len(call.values("--dirty", "--broken")) > 0
	namesFile := slices.ContainsFunc(call.Operands, func(o Operand) bool { return !isPlainRevision(o.Text) })
	if call.Unproven == "" && len(call.Operands) <= 1 && !marked && !namesFile {
		call.Prints = Token
	}
}

func refineGitLog(call *Call) {
	// With no other options than these, it prints nothing of what a file holds.
	if givesOnly(call, "--oneline --format --pretty -n -# --all --full-history --follow --diff-filter --name-only --name-status --author --since --until") {
		call.dropUses(Revision)
	}
	formats := call.values("--format", "--pretty")
	if len(formats) == 1 && effect.InList("%H %h format:%H format:%h", formats[0].Text) &&
		givesOnly(call, "--format --pretty -n --skip --reverse --all --merges --no-merges --first-parent --grep --author --since --until -S -G") {
		call.Prints = oneOrManyTokens(call)
	}
}

func refineGitRevList(call *Call) {
	switch {
	case !givesOnly(call, "--count -n --skip --reverse --all --tags --merges --no-merges --first-parent --max-parents --grep --author --since --until"):
	case call.Has("--count"):
		call.Prints = Token
	default:
		call.Prints = oneOrManyTokens(call)
	}
}

func oneOrManyTokens(call *Call) Output {
	if limits := call.values("-n"); len(limits) == 1 && limits[0].Text == "1" {
		return Token
	}
	return Tokens
}

func refineGitRevParse(call *Call) {
	switch {
	case len(call.Operands) == 0 && call.Has("--show-toplevel") && givesOnly(call, "--show-toplevel") && !call.HasUse(Dir):
		call.Prints = RepositoryRoot
	case len(call.Operands) == 1 && isPlainRevision(call.Operands[0].Text) && givesOnly(call, "--verify -q --short --abbrev-ref --symbolic-full-name"):
		call.Prints = Token
	}
}

// isPlainRevision reports whether text names one commit, and holds nothing that a shell would act on: rev-parse echoes what it cannot resolve.
func isPlainRevision(text string) bool {
	return text != "" && text[0] != '-' && !effect.Wild(text) && !strings.Contains(text, "..") && !strings.ContainsAny(text, " \t\n:*?[!$`'\"\\;&|<>()")
}

// givesOnly reports whether the call is understood and gives its subcommand no other options than these.
func givesOnly(call *Call, names string) bool {
	return call.Unproven == "" && !slices.ContainsFunc(call.Flags, func(f Flag) bool {
		return !f.Global && !f.Is(strings.Fields(names)...)
	})
}
