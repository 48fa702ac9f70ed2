package decide

import (
	"slices"
	"strings"
	"testing"
)

func TestDiscarding(t *testing.T) {
	w := fixture{files: map[string]string{
		".git/HEAD": "", "a.txt": "a", "src/b.go": "b", "../outside/c": "c", "../outside/.git/HEAD": "",
		"package.json": `{"scripts": {"fresh": "git reset --hard", "test": "jest"}}`,
	}}.build(t)
	for want, commands := range map[bool]string{
		true: `git reset --hard; git reset --hard HEAD~1; git -C src reset --har; git clean -fdx; git checkout .; git checkout a.txt; git checkout HEAD -- src
			git checkout -f main; git checkout -B main x; git switch --discard-changes main; git restore a.txt; git restore -SW .; git restore '*.go'
			git stash drop; git stash clear; git branch -D old; git branch -f main x; git rm a.txt; git rebase --abort; git reflog expire --all
			git gc --prune=now; git read-tree --reset -u HEAD; git checkout-index -fa; git worktree remove -f src; git submodule update --force
			rm a.txt; rm -rf src; rm *.txt; rm "$(cat list)"; rm -rf "src/$(cat name)"; find . -name '*.go' -delete; ls | xargs rm; unlink a.txt
			npm run fresh; sh -c 'cd src && git reset --hard'; python3 -c 'import shutil,os⏎shutil.rmtree("src")'`,
		false: `git status; git reset; git reset --soft HEAD~1; git reset a.txt; git clean -n; git checkout main; git checkout -b new; git switch main
			git checkout "$(cat branch)"; git restore --staged a.txt; git rm --cached a.txt; git stash; git stash -u; git stash pop; git branch -d merged
			git gc; git prune -n; git rebase main; git commit -am x; git worktree remove src; git -C ../outside reset --hard; git reset --help
			rm missing; rm ../outside/c; mv a.txt b.txt; echo x > a.txt; npm test; docker exec box git reset --hard; docker exec box rm a.txt
			d=$(mktemp -d) && rm -rf "$d"; mkdir new && rm -r new; rm -f "/tmp/$(cat name)"`,
	} {
		for command := range strings.FieldsFuncSeq(commands, func(c rune) bool { return c == ';' || c == '\n' }) {
			decision := w.decide(t, strings.ReplaceAll(strings.TrimSpace(command), "⏎", "\n"))
			if got := slices.ContainsFunc(decision.Losses, func(l Loss) bool { return l.InProject && !l.isOverwrite() }); got != want {
				t.Errorf("%s: discards is %v: %+v", strings.TrimSpace(command), got, decision.Losses)
			}
		}
	}
}
