package client

// OpenCode has no hook commands, so its hook is a plugin. Any other plugin or tool file runs in the same process, and could undo it.
var OpenCode = Client{
	Name: "opencode", Title: "OpenCode", Program: "opencode",
	Folder: ".config/opencode", FolderVariable: "XDG_CONFIG_HOME", VariableNamesParent: true,
	Files: Files{
		Settings: []string{
			"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc", ".opencode/package.json",
			".opencode/plugin", ".opencode/plugins", ".opencode/tool", ".opencode/tools", ".opencode/agent", ".opencode/agents",
		},
		User:      []string{"opencode.json", "opencode.jsonc", "config.json", "package.json", "plugin", "plugins", "tool", "tools", "agent", "agents"},
		Variables: []string{"OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"},
		System:    []string{"/etc/opencode", "/Library/Application Support/opencode"},
	},
	Switches: Switches{
		Packages: []string{"opencode-ai"}, Arguments: []string{"--pure", "plugin", "plug"},
		Variables: []string{"OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG", "OPENCODE_CONFIG_CONTENT"},
	},
	Sandbox: Sandbox{
		Credentials: []string{".local/share/opencode/auth.json", ".local/share/opencode/mcp-auth.json"},
		Scratch:     []string{".local/share/opencode", ".local/state/opencode", ".cache/opencode"},
		Optional:    []string{"/.config/opencode/"},
		// It serves many providers. The one in use is left to --host and --env.
		Hosts: []string{"opencode.ai:443"}, VariablePrefixes: []string{"OPENCODE_"}, Set: []string{"OPENCODE_DISABLE_AUTOUPDATE=1"},
		Keys: []Key{
			openCodeKey("opencode", "opencode.ai", "OPENCODE_API_KEY"), openCodeKey("anthropic", "api.anthropic.com"), openCodeKey("openai", "api.openai.com"),
			openCodeKey("google", "generativelanguage.googleapis.com"), openCodeKey("openrouter", "openrouter.ai"),
		},
	},
	MCP: MCP{InfoName: "opencode"},
	Hook: Hook{
		Events: []string{"tool.execute.before"}, UserFile: "plugins/wicket.js", ProjectFile: ".opencode/plugins/wicket.js",
		NextStep: "OpenCode loads plugins when it starts, so restart it.",
		Unseen:   "the commands that you type yourself, and what a later plugin changes in a call",
	},
}

func openCodeKey(provider, host string, variables ...string) Key {
	return Key{
		Variables: variables, Hosts: []string{host + ":443"},
		File: ".local/share/opencode/auth.json", Pattern: `"` + provider + `"\s*:\s*\{[^{}]*"key"\s*:\s*"([^"]+)"`, SignInMark: `"refresh"`,
	}
}
