package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// refineGitPush shows the options that a refspec stands for.
func refineGitPush(call *Call) {
	for i := range call.Operands {
		refspec := &call.Operands[i]
		if rest, forced := strings.CutPrefix(refspec.Text, "+"); forced {
			call.imply("--force")
			refspec.Text = rest
		}
		if rest, deleted := strings.CutPrefix(refspec.Text, ":"); deleted && rest != "" {
			call.imply("--delete")
			refspec.Text = rest
		}
		call.MayHideOption = call.MayHideOption || refspec.MayBeOption()
	}
}

// pushOptions are those of git push that its lower-level kin share.
const pushOptions = "--force --force-with-lease --delete --mirror --all --dry-run"

// alsoPushes lists the git push that a command amounts to, so that a rule about pushing holds for it.
func alsoPushes(call *Call) {
	args := effect.Literal("push")
	for name := range strings.FieldsSeq(pushOptions) {
		if call.Has(name) {
			args = append(args, effect.Word{Text: name})
		}
	}
	// A rule for the command covers that push, but must not come to cover a program that an option names.
	if !call.HasUse(ShellCode, GitSetting) && !call.Has("--config-env") {
		call.Traits |= Launches
	}
	call.Uses = append(call.Uses, commandUse("git", append(args, call.OperandsFrom(0)...)...))
}

// addPushSetting covers the settings of a remote that make a plain git push force or delete.
func (c *Call) addPushSetting(setting Use) {
	options := pushSettingOptions(setting.Word.Text)
	switch {
	case len(options) == 0:
	case setting.Role == GitSetting && !slices.Equal(c.Path, []string{"push"}):
	case setting.Role == GitSetting && setting.Word.Known():
		for _, name := range options {
			c.imply(name)
		}
	default:
		push := commandUse("git", effect.Literal(append([]string{"push"}, options...)...)...)
		push.Doubt = "a setting of the remote can make a plain push do this"
		c.Uses = append(c.Uses, push)
	}
}

func pushSettingOptions(setting string) []string {
	key, value, hasValue := strings.Cut(strings.ToLower(setting), "=")
	if !strings.HasPrefix(key, "remote.") {
		return nil
	}
	switch name := key[strings.LastIndexByte(key, '.')+1:]; {
	case name == "mirror" && (!hasValue || value != "" && !effect.InList("false no off 0", value)):
		return []string{"--mirror", "--force", "--delete"}
	case name != "push" || value == "":
		return nil
	case value[0] == '+':
		return []string{"--force"}
	case value[0] == ':' && value != ":":
		return []string{"--delete"}
	case effect.Wild(setting[strings.IndexByte(setting, '=')+1:][:1]):
		return []string{"--force", "--delete"}
	}
	return nil
}
