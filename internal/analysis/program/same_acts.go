package program

import (
	"path"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// sameActs lists commands that do the same with the same arguments, between commas. The first that fits a call counts.
var sameActs = []string{
	"npm publish, pnpm publish, yarn publish, yarn npm publish, bun publish",
	"npm unpublish, pnpm unpublish",
	"twine upload, uv publish, poetry publish, hatch publish, flit publish, pdm publish, rye publish, maturin publish, maturin upload",
	"terraform, tofu, terragrunt run-all, terragrunt run, terragrunt stack run, terragrunt",
	"kubectl, oc, kubecolor",
	"docker, podman, nerdctl",
	"docker compose, podman-compose",
	"fly, flyctl",
	"vercel, vc",
	"artisan, sail artisan, sail art, sail php artisan, ddev artisan, ddev php artisan, lando artisan, lando php artisan, herd php artisan",
	"rails, rake",
	"manage.py, django-admin, django",
}

// includedActs lists tools that do an act among other things. One of the options in when must be given, and none of those in unless.
var includedActs = []struct {
	commands, when, unless, does string
	// needsOperand is set for a command that stays on this machine without one.
	needsOperand bool
}{
	{commands: "gh-pages", unless: "-n --no-push", does: "git push"},
	{commands: "angular-cli-ghpages, ngh, storybook-to-ghpages, quarto publish gh-pages, hexo deploy, hexo d, release-plz release-pr", does: "git push"},
	{commands: "gh repo sync", needsOperand: true, does: "git push"},
	// Python's semantic-release has subcommands, and JavaScript's has none.
	{commands: "semantic-release", unless: "--no-push --print --print-tag --print-last-released --print-last-released-tag changelog generate-config", does: "git push"},
	{commands: "semantic-release", unless: "version publish changelog generate-config", does: "npm publish"},
	{commands: "tbump", unless: "--no-push --only-patch init current-version", does: "git push"},
	{commands: "beachball publish", unless: "--no-push", does: "git push"},
	{commands: "cargo workspaces version, cargo ws version, cargo workspaces publish, cargo ws publish", unless: "--no-git-push --no-git-commit --from-git --publish-as-is", does: "git push"},
	{commands: "cargo workspaces publish, cargo ws publish, release-plz release", does: "cargo publish"},
	{commands: "clean-publish, beachball publish", unless: "--without-publish --no-publish", does: "npm publish"},
	{commands: "changelogen, rush publish", when: "--publish -p", does: "npm publish"},
	{commands: "changelogen", when: "--push", does: "git push"},
	{commands: "mkdocs gh-deploy, docusaurus deploy, jj git push, gt submit, gt stack submit, gt ss, auto shipit", does: "git push"},
	{commands: "git town sync, git town ship, git town propose, git flow feature publish, git flow release publish, mvn release:prepare, mvnw release:prepare, rake release", does: "git push"},
	{commands: "ghp-import, mike deploy, gh repo create, git flow release finish", when: "-p --push", does: "git push"},
	{commands: "release-it", unless: "--no-git --no-git.push --git.push=false --release-version --changelog", does: "git push"},
	{commands: "lerna version, bumpp", unless: "--no-push --no-git-tag-version", does: "git push"},
	{commands: "lerna publish", unless: "--no-push --no-git-tag-version --canary from-git from-package", does: "git push"},
	{commands: "np", unless: "--preview", does: "git push"},
	{commands: "cargo release", when: "-x --execute", unless: "--no-push", does: "git push"},
	{commands: "cargo release", when: "-x --execute", unless: "--no-publish", does: "cargo publish"},
	{commands: "changeset publish, lerna publish, auto shipit", does: "npm publish"},
	{commands: "nx release", unless: "--skip-publish version changelog plan", does: "npm publish"},
	{commands: "release-it", unless: "--no-npm --no-npm.publish --npm.publish=false --release-version --changelog", does: "npm publish"},
	{commands: "np", unless: "--preview --no-publish", does: "npm publish"},
	{commands: "rake release", does: "gem push"},
	{commands: "terragrunt apply-all, cdktf deploy, cdktf apply", does: "terraform apply"},
	{commands: "terragrunt destroy-all, cdktf destroy", does: "terraform destroy"},
}

// rehearsals are the options with which none of these tools acts.
const rehearsals = "--dry-run --dryRun --help -h --version --noop"

// SameActs returns other commands that do what argv does, or a part of it. isFile reports whether a word names a file.
func SameActs(argv []effect.Word, isFile func(string) bool) (acts [][]effect.Word) {
	name := effect.ProgramName(argv[0].Text)
	if name == "" || hasAnyWord(argv[1:], rehearsals) {
		return nil
	}
	acts = otherSpellings(name, argv)
	for _, act := range actsWithin(name, argv) {
		done := effect.Literal(strings.Fields(act)...)
		acts = append(append(acts, done), otherSpellings(done[0].Text, done)...)
	}
	if name == "git" && hasAnyWord(argv[1:], "checkout restore") {
		if files := Parse(argv).discardedFiles(isFile); len(files) > 0 {
			acts = append(acts, append(effect.Literal("git", "checkout", "--"), files...), append(effect.Literal("git", "restore"), files...))
		}
	}
	return acts
}

// actsWithin returns what a call does by includedActs.
func actsWithin(name string, argv []effect.Word) (acts []string) {
	for _, act := range includedActs {
		own, _ := findSpelling(act.commands, name, argv)
		if own != "" && (act.when == "" || hasAnyWord(argv[1:], act.when)) && !hasAnyWord(argv[1:], act.unless) && (!act.needsOperand || len(Parse(argv).Operands) > 0) {
			acts = append(acts, act.does)
		}
	}
	return acts
}

func otherSpellings(name string, argv []effect.Word) (acts [][]effect.Word) {
	for _, spellings := range sameActs {
		own, args := findSpelling(spellings, name, argv)
		if own == "" {
			continue
		}
		for other := range strings.SplitSeq(spellings, ", ") {
			if other != own {
				acts = append(acts, append(effect.Literal(strings.Fields(other)...), args...))
			}
		}
	}
	return acts
}

// findSpelling returns the first of the commands with which argv begins, whatever options lie between, and the other arguments.
func findSpelling(commands, name string, argv []effect.Word) (own string, args []effect.Word) {
	if !strings.Contains(commands, name) {
		return "", nil
	}
	for command := range strings.SplitSeq(commands, ", ") {
		program, rest, _ := strings.Cut(command, " ")
		if program != name {
			continue
		}
		wanted, args := strings.Fields(rest), []effect.Word(nil)
		for i, word := range argv[1:] {
			mayBeValue := strings.HasPrefix(argv[i].Text, "-") && !strings.Contains(argv[i].Text, "=")
			if len(wanted) > 0 && word.Text == wanted[0] {
				wanted = wanted[1:]
				continue
			}
			args = append(args, word)
			if len(wanted) > 0 && !mayBeValue && !strings.HasPrefix(word.Text, "-") {
				break
			}
		}
		if len(wanted) == 0 {
			return command, args
		}
	}
	return "", nil
}

// discardedFiles returns the files whose changes git checkout or git restore throws away.
func (c *Call) discardedFiles(isFile func(string) bool) (files []effect.Word) {
	if len(c.Path) != 1 || !effect.InList("checkout restore", c.Path[0]) {
		return nil
	}
	for _, use := range c.Uses {
		// A doubted word may be a branch. A file that was removed has left its folder.
		name := use.Word.Text
		if use.Role == Touches && (use.Doubt == "" || isFile(name) || path.Ext(name) != "" && path.Dir(name) != "." && isFile(path.Dir(name))) {
			files = append(files, use.Word)
		}
	}
	return files
}
