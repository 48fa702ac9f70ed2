package program

import (
	"slices"
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/base/effect"
)

// meaningOf renders what a deny rule is matched against: subcommands and operands, then the options in order of name.
func meaningOf(line string) string {
	call := parseLine(line)
	var options []string
	for _, flag := range call.Flags {
		if !flag.Global {
			options = append(options, flag.Names+flag.Value.Text)
		}
	}
	slices.Sort(options)
	return strings.Join(slices.Concat(call.Path, strings.Fields(effect.Join(call.OperandsFrom(0), " ")), options), " ")
}

func TestSpellingsOfOneAct(t *testing.T) {
	for _, spellings := range [][]string{
		{"git push --force origin main", "git -C . push origin main -f", "git push origin +main"},
		{"git push --delete origin old", "git push origin :old", "git push --del origin old"},
		{"git branch -D old", "git branch -fd old", "git branch old --delete --force"},
		{"git reset --hard HEAD", "git reset HEAD --har"},
		{"git commit --no-verify -m x", "git commit -nm x"},
		{"git stash push -u", "git stash --include-untracked"},
		{"docker container rm --force x", "docker rm -f x", "docker --context c container remove x -f"},
		{"docker image rm x", "docker rmi x"},
		{"kubectl delete namespace x", "kubectl --context c delete ns x"},
		{"gh pr merge 3 --squash", "gh pr -R a/b merge -s 3"},
		{"gh api -X POST x -f a=b", "gh api x -f a=b", "gh api --method=post x --raw-field a=b"},
		{"npm publish", "npm -w pkg pub", "npm --silent publish"},
		{"cargo publish", "cargo +nightly publish"},
		{"aws s3 rm x", "aws --profile p s3 rm x"},
		{"terraform destroy", "terraform -chdir=infra destroy"},
	} {
		for _, other := range spellings[1:] {
			if want, got := meaningOf(spellings[0]), meaningOf(other); got != want {
				t.Errorf("%s means %q, but %s means %q", other, got, spellings[0], want)
			}
		}
	}
}

func TestComputedWordsMayHideOptions(t *testing.T) {
	for line, want := range map[string]bool{
		"git commit -m '…'":                  false,
		"git commit -am '…' --author='…'":    false,
		"git push origin §":                  false,
		"gh pr create -t '…' --body '…'":     false,
		"docker exec -e 'A=…' web rm -f '…'": false,
		"git commit -m …":                    true,
		"git push origin '…'":                true,
		"git push -- origin '…'":             true,
	} {
		if got := parseLine(line).MayHideOption; got != want {
			t.Errorf("%s: MayHideOption is %t", line, got)
		}
	}
}

func TestPlainFormDropsOnlyHarmlessOptions(t *testing.T) {
	for line, want := range map[string]string{
		"git -C src --no-pager commit -m x": "git commit -m x",
		"git -P stash -u":                   "git stash -u",
		"git -c a=b commit":                 "",
		"npm --silent test":                 "npm test",
		"npm run -s build":                  "npm run build",
		"npm --prefix web test":             "",
		"cargo +nightly -q test":            "",
	} {
		if got := effect.Join(parseLine(line).Plain, " "); got != want {
			t.Errorf("%s: the plain form is %q, want %q", line, got, want)
		}
	}
}

func startsOrChanges(use Use) bool {
	return use.Role.AffectsWhatRuns() && use.Role != Placeholder && use.Role != Assignment ||
		slices.Contains([]Role{Writes, Edits, Deletes, Moves, Touches}, use.Role)
}

// A call that is read-only starts nothing, unless it is a launcher: then it starts exactly one thing, for certain.
func FuzzDeveloperPrograms(f *testing.F) {
	for _, line := range []string{
		"env -i A=1 - ls", "xargs -a f -I{} rm {}", "bash -euo pipefail +x -c ls a", "git -C a grep -e x v1 -- ':!*.a' 'b/*.go'",
		"git config -f a b.c d", "git stash -p show", "git checkout a -- b", "git ls-files :/", "docker -D rm -f x", "npm run -s a -- b",
		"tmux new -d a ; send b", "parallel -I% a % ::: b", "perl -pi -e a b", "mise x a -- b", "make -j 2 -f a b", "npx @a/b@1",
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		argv := splitLine(line)
		if len(argv) == 0 || !isDeveloperProgram(Lookup(argv[0].Text)) {
			return
		}
		call := Parse(argv)
		if !slices.Equal(argv, splitLine(line)) {
			t.Errorf("the arguments were changed to %+v", argv)
		}
		if call.Nature != effect.ReadOnly {
			return
		}
		acts := slices.DeleteFunc(slices.Clone(call.Uses), func(u Use) bool {
			return !startsOrChanges(u) || u.Role == Writes && call.Traits.Has(Launches)
		})
		certain := len(acts) == 1 && call.Traits.Has(Launches) && acts[0].Doubt == "" && (acts[0].Role == Command || acts[0].Role == ShellCode)
		if call.MayHideOption || call.Unproven != "" || len(acts) > 0 && !certain {
			t.Errorf("%s is taken for read-only: %s", line, describe(call))
		}
	})
}

func isDeveloperProgram(spec *Spec) bool {
	return slices.ContainsFunc(developerFamilies, func(family *[]Spec) bool {
		return slices.ContainsFunc(*family, func(s Spec) bool { return s.Names == spec.Names })
	})
}
