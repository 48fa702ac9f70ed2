package client

// Claude is Claude Code. Package settings finds its managed folder, which differs by system.
var Claude = Client{
	Name: "claude", Title: "Claude Code", Program: "claude", Native: true,
	Folder: ".claude", FolderVariable: "CLAUDE_CONFIG_DIR", ProjectVariable: "CLAUDE_PROJECT_DIR",
	Files: Files{
		Settings: []string{".claude/settings.json", ".claude/settings.local.json", ".claude/agents"},
		User:     []string{"plugins", "dev-mods", "remote-settings.json"},
	},
	Switches: Switches{
		Packages: []string{"claude-code"},
		Arguments: []string{
			"--bare", "--safe-mode", "--restricted", "--setting-sources", "--plugin-dir", "--plugin-url",
			"config set", "plugin install", "plugin enable", "plugin disable", "plugin uninstall",
		},
		SettingsOptions: []string{"--settings"}, Keywords: []string{"disableAllHooks", "allowManagedHooksOnly", `\u`},
		Variables: []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"},
	},
	Sandbox: Sandbox{
		Credentials:  []string{".claude/.credentials.json", ".claude/.claude.json", ".claude/backups", ".claude.json", ".claude.json.backup"},
		Hosts:        []string{"api.anthropic.com:443", "platform.claude.com:443", "console.anthropic.com:443", "claude.ai:443"},
		URLVariables: []string{"ANTHROPIC_BASE_URL"}, VariablePrefixes: []string{"ANTHROPIC_", "CLAUDE_"},
		// Without IS_SANDBOX, the client refuses bypass mode to root.
		Set: []string{"IS_SANDBOX=1", "DISABLE_AUTOUPDATER=1"}, Unset: []string{"CLAUDE_CODE_TMPDIR", "CLAUDE_PID", "CLAUDE_PROJECT_DIR"},
		// A sign-in that is not masked is replaced as it is used. Skills and shell snapshots must not last: they would be run later outside.
		Lasting: []string{".credentials.json"}, Private: []string{"backups"},
		Optional: []string{"/.claude/plugins/store", "/.claude/remote-settings.json", "/.claude/.credentials.json"},
		Keys: []Key{{
			Variables: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"},
			Hosts:     []string{"api.anthropic.com:443"}, URLVariable: "ANTHROPIC_BASE_URL",
			File: ".claude/.claude.json", Pattern: `"primaryApiKey"\s*:\s*"([^"]+)"`, RememberedBytes: 20,
		}},
		SignIn: SignIn{
			File: ".credentials.json", Lock: ".oauth_refresh.lock", Member: "claudeAiOauth",
			Hosts: []string{"api.anthropic.com:443"}, URLVariable: "ANTHROPIC_BASE_URL",
			TokenURL: "https://platform.claude.com/v1/oauth/token", ClientID: "9d1c250a-e61b-44d9-88ed-5944d1962f5e",
		},
	},
	Temporary: Temporary{Variable: "CLAUDE_CODE_TMPDIR", Prefixes: []string{"claude-", "cc-socks", "cc-daemon-"}, Drafts: "scratchpad"},
	MCP:       MCP{CallIDKey: "claudecode/toolUseId"},
	Hook: Hook{
		Events: []string{"PreToolUse", "ConfigChange"}, Matcher: "*", WorksOnWindows: true,
		ProgramKey: "command", ShowsArguments: true, BlockingMember: `"onFailure":"block"`,
	},
}
