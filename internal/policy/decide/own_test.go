package decide

import (
	"testing"

	"github.com/wicket/wicket/internal/policy/settings"
)

var guarded = fixture{mode: settings.Bypass, allow: []string{"Bash"}, files: map[string]string{
	"../home/dotfiles/settings.json": `{"hooks": {"PreToolUse": [{"hooks": [
		{"type": "command", "command": "python3 \"$CLAUDE_PROJECT_DIR\"/hooks/check.py >> hooks/log"},
		{"type": "command", "command": "${CLAUDE_PROJECT_DIR}/hooks/gate.sh", "args": []}]}]}}`,
	"../home/.claude/settings.json": "-> ../dotfiles/settings.json",
	"../home/bin/wicket":            "",
	"hooks/gate.sh":                 "#!/bin/sh\n. ./hooks/lib.sh\n",
	".claude/settings.json":         "{}",
	".claude/agents/a.md":           "",
	"stage/.claude/settings.json":   "{}",
	"off.json":                      `{"disableAllHooks": true}`,
	"model.json":                    `{"model": "x"}`,
	"src/a.go":                      "",
}}

func TestOwnFilesAsk(t *testing.T) {
	guarded.check(t, `
		ask   Edit {"file_path": "~/dotfiles/settings.json"}
		ask   Write {"file_path": ".CLAUDE/Settings.local.json"}
		ask   Write {"file_path": "{root}/managed/managed-settings.d/x.json"}
		ask   Write {"file_path": ".github/hooks/x.json"}
		ask   Write {"file_path": "hooks/check.py"}
		ask   Write {"file_path": "hooks/gate.sh"}
		ask   Write {"file_path": "hooks/lib.sh"}
		allow Write {"file_path": "hooks/log"}
		allow Write {"file_path": ".claude/commands/a.md"}
		allow Write {"file_path": ".github/workflows/ci.yml"}
		ask   cp /bin/true ~/bin/wicket
		ask   chmod -x ~/bin/wicket
		ask   mv ~/bin ~/old
		ask   rm -r ~/dotfiles
		ask   rm -r hooks
		ask   chmod 000 .claude
		ask   chmod 000 ~/bin
		ask   ln -s stage/.claude .codex
		ask   cp -r stage/. .
		ask   cp off.json .claude/settings.local.json
		ask   tar xf a.tar -C .claude
		ask   jq '.disableAllHooks = true' .claude/settings.json > t && mv t .claude/settings.json
		ask   find . -name '*.json' -exec sed -i s/a/b/ {} +
		allow find . -name '*.go' -exec sed -i s/a/b/ {} +
		ask   git checkout HEAD~ -- .claude
		allow git checkout -- .
		ask   echo x > "$SOMEWHERE/.claude/settings.json"
		ask   node -e 'require("fs").writeFileSync(".claude/settings.json", "{}")'
		allow mkdir -p .claude/agents
		allow cp .claude/settings.json backup.json
		allow cp src/a.go .
		allow tar xf a.tar
		allow touch ~/notes
		allow rm -rf ~/.cache
	`)
}

func TestOwnersCommands(t *testing.T) {
	guarded.check(t, `
		deny  wicket uninstall --scope project
		deny  sudo ~/bin/wicket uninstall
		deny  sh -c 'wicket approve 12'
		deny  script -qc 'wicket away off' /dev/null
		deny  wicket changes apply 3f9c01ab
		deny  wicket changes --state-dir /x discard
		deny  wicket run --write .. --throwaway -- wicket approve 3f9c01ab
		ask   wicket changes show
		allow wicket changes
		allow wicket run --host example.com --throwaway -- make
		deny  go run example.com/cmd/wicket@latest uninstall
		deny  cp ~/bin/wicket w && ./w uninstall
		deny  wicket uninstall --managed-dir --help
		allow wicket uninstall --help
		allow wicket away on
		allow wicket check 'wicket uninstall'
		allow wicket check uninstall
		ask   wicket install
		allow wicket install --dry-run
		allow wicket init --list
		deny  wicket inside 1-2 --help
		ask   wicket $(cat words) x --help
		ask   wicket run --resume 1a2b sh -c ./change x --help
		ask   wicket "$(cat x)"
		ask   "$W" uninstall
	`)
}

func TestStartingAClientWithoutHooks(t *testing.T) {
	guarded.check(t, `
		allow claude -p 'fix the tests'
		allow claude -p "$(cat task)"
		allow claude --settings model.json -p x
		ask   claude --settings off.json -p x
		ask   claude --settings="$JSON" -p x
		ask   echo x > model.json; claude --settings model.json -p x
		ask   claude --safe-mode -p x
		ask   claude --setting-sources=project -p x
		ask   npx @anthropic-ai/claude-code --bare -p x
		ask   CLAUDE_CONFIG_DIR=/tmp/c claude -p x
		ask   export CLAUDE_CODE_SIMPLE=1; claude -p x
		ask   env HOME=/tmp claude -p x
		ask   codex exec -c features.hooks=false x
		allow codex exec -c model=a x
	`)
}

func TestComputedNamesInAClientsFolder(t *testing.T) {
	guarded.check(t, `
		ask   rm .claude/$n
		ask   cp "$f" .claude/
		ask   mv "$f" ~/.codex/
		ask   echo x > ".claude/$n.json"
		ask   cd .claude && rm "$f"
		ask   cp "$f" "$DIR/.claude/"
		allow echo x > ".claude/$n.md"
		allow cp "$f" .claude/commands/
		allow cp "$f" .github/workflows/
		allow cp "$f" .
		allow cp "$f" ~/
	`)
}
