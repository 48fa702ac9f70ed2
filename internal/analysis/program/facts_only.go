package program

import "github.com/wicket/wicket/internal/base/effect"

// factsOnly lists the programs whose syntax is not described. [Parse] takes them for unknown programs, so not even
// their --version is read-only. To describe one, move its entry to its family.
var factsOnly = []Spec{
	{Names: "set export declare", IsSpelledOut: true},
	{Names: "dropdb", IsSpelledOut: true, Outside: usesDaemon},

	// Tools that write where an option says
	{Names: "gotestsum", Outputs: []Outputs{{Options: "--junitfile --jsonfile -o -coverprofile"}}},
	{Names: "tsgo vue-tsc", Outputs: []Outputs{typeScriptOutputs}},
	{Names: "mocha", Outputs: []Outputs{{Keyed: [][2]string{{"-O --reporter-option --reporter-options", "output="}, {"-O --reporter-option --reporter-options", "mochaFile="}}}}},
	{Names: "playwright", Outputs: []Outputs{{Options: "-o --output"}}},
	{Names: "nyc c8", Outputs: []Outputs{{Options: "--report-dir --reports-dir --temp-dir --temp-directory"}}},
	{Names: "standard xo markdownlint-cli2", Outputs: []Outputs{{When: "--fix", Rewrites: true}}},
	{Names: "next expo", Outputs: []Outputs{{Commands: "lint", When: "--fix", Rewrites: true}}},
	{Names: "dprint", Outputs: []Outputs{{Commands: "fmt", Unless: "--stdin", Rewrites: true}}},
	{Names: "webpack", Outputs: []Outputs{{Options: "-o --output-path"}}},
	{Names: "rollup babel swc tsup", Outputs: []Outputs{{Options: "-o --file --out-file -d --dir --out-dir"}}},
	{
		Names: "pytest py.test",
		Outputs: []Outputs{
			{Options: "--junitxml --basetemp --log-file --debug --resultlog --report-log --html --json-report-file --alluredir " +
				"--benchmark-json --output", Keyed: [][2]string{{"--cov-report", ":"}, {"-o --override-ini", "cache_dir="}, {"-o --override-ini", "log_file="}}},
		},
	},
	{Names: "flake8 pylint bandit", Outputs: []Outputs{{Options: "-o --output --output-file"}}},
	{
		Names: "coverage", Outputs: []Outputs{{Commands: "html xml json lcov annotate combine erase", Options: "-o -d --directory --data-file"}},
		RunsCode: []CodeRunner{{Words: "run", Language: effect.Python, Suffix: ".py", FromModule: true}},
	},
	{Names: "pyupgrade", Outputs: []Outputs{{Rewrites: true}}},
	{Names: "gfortran ld as nasm swiftc ocamlc ocamlopt", Outputs: []Outputs{{Options: "-o"}}},
	{Names: "clang-tidy", Outputs: []Outputs{{When: "--fix --fix-errors", Rewrites: true}}},
	{Names: "ctest", Outputs: []Outputs{{Options: "-O --output-log --output-junit"}}},
	{Names: "rspec", Outputs: []Outputs{{Options: "-o --out"}}},
	{Names: "phpunit pest", Outputs: []Outputs{{Options: "--log-* --coverage-clover --coverage-cobertura --coverage-html --coverage-php --coverage-xml --cache-directory"}}},
	{Names: "taplo", Outputs: []Outputs{fmtOutputs}},
	{Names: "mix", Outputs: []Outputs{formatOutputs}},
	{Names: "swiftformat", Outputs: []Outputs{{Unless: "--lint --dryrun", Rewrites: true}}},
	{Names: "swift-format google-java-format", Outputs: []Outputs{{When: "-i --in-place --replace", Rewrites: true}}},
	{Names: "swiftlint", Outputs: []Outputs{{Commands: "lint", When: "--fix --autocorrect", Rewrites: true}, {When: "--fix --autocorrect", Unless: "lint", Rewrites: true}}},
	{Names: "standardrb", Outputs: []Outputs{{When: "--fix --fix-unsafely -a -A", Rewrites: true}}},
	{Names: "oxfmt scalafmt yamlfmt phpcbf", Outputs: []Outputs{{Unless: "--check --list-different --test --list --lint --dry --stdin --init --help -h --version", Rewrites: true}}},
	{Names: "csharpier", Outputs: []Outputs{formatOutputs}},
	{Names: "djlint", Outputs: []Outputs{{When: "--reformat", Unless: "--check", Rewrites: true}}},
	{Names: "ktlint", Outputs: []Outputs{{When: "-F --format", Rewrites: true}}},

	// Programs that send
	{Names: "tea", Outside: signsIn, Sends: []Send{mergesRequest, postsOnIssue, {Words: "pull-request|comment", What: Notifies}}},
	{Names: "jira", Outside: signsIn, Sends: []Send{{Words: "issue create|edit|assign|move|comment", What: Notifies}}},
	{Names: "acli", Outside: signsIn, Sends: []Send{{Words: "jira workitem create|edit|assign|transition", What: Notifies}, {Words: "jira workitem comment create|update", What: Notifies}}},
	{
		Names: "manage.py django-admin", Sends: []Send{{Words: "sendtestemail", What: SendsMail}},
		RunsCode: []CodeRunner{{Words: "shell shell_plus", Language: effect.Python, Inline: "-c --command", FromInput: true}},
	},
	{
		Names: "m365", Outside: signsIn,
		Sends: []Send{
			{Words: "outlook mail send", What: SendsMail},
			{Words: "teams message send", What: SendsMessage},
			{Words: "teams chat message send", What: SendsMessage},
		},
	},
	{Names: "cast", Sends: []Send{{Words: "send|publish", What: MovesMoney}}},
	{Names: "solana spl-token", Sends: []Send{{Words: "transfer", What: MovesMoney}}},
	{Names: "bitcoin-cli lncli", Sends: []Send{{Words: "send*|payinvoice", What: MovesMoney}}},
	{Names: "electrum", Sends: []Send{{Words: "broadcast|lnpay", What: MovesMoney}}},
	{Names: "himalaya", Outside: signsIn, Sends: []Send{{Words: "message|template send|write|reply|forward", What: SendsMail}}},
	{Names: "gog", Outside: signsIn, Sends: []Send{sendsGmail, {Words: "gmail drafts send", What: SendsMail}, changesCalendar}},
	{
		Names: "gws", Outside: signsIn,
		Sends: []Send{
			sendsGmail,
			{Words: "gmail users messages|drafts send", What: SendsMail},
			changesCalendar,
			{Words: "calendar events insert|update|patch|delete|quickAdd", What: Invites},
		},
	},
	{Names: "resend", Outside: signsIn, Sends: []Send{{Words: "emails|broadcasts send|batch", What: SendsMail}}},
	{Names: "signal-cli imsg wacli ntfy", Sends: []Send{{Words: "send|sendReaction|publish|pub", What: SendsMessage}}},
	{Names: "slack slack-cli", Sends: []Send{{Words: "chat send", What: SendsMessage}}},
	{Names: "gotify", Sends: []Send{{Words: "push", What: SendsMessage}}},
	{Names: "mmctl", Sends: []Send{{Words: "post create", What: SendsMessage}}},
	{Names: "toot", Outside: signsIn, Sends: []Send{{Words: "post|reblog", What: Publishes}}},
	{Names: "bird", Sends: []Send{{Words: "post|tweet|reply|quote|repost|like|follow|dm", What: Publishes}}},
	{Names: "mpack", Sends: []Send{{What: SendsMail}}},
	{Names: "telegram-send slackcat zulip-send termux-sms-send", Sends: []Send{{What: SendsMessage}}},

	// Bare connections
	{Names: "nc ncat netcat", Socket: &Socket{Unless: "-z -l --listen"}},
	{Names: "telnet gnutls-cli", Outside: usesNetwork, Socket: &Socket{}},

	// Programs that run the code that they are given
	{Names: "coverage3 memray", RunsCode: []CodeRunner{{Words: "run", Language: effect.Python, Suffix: ".py", FromModule: true}}},
	{Names: "cProfile profile pdb ipdb trace debugpy pyinstrument scalene kernprof viztracer", RunsCode: []CodeRunner{{Language: effect.Python, Suffix: ".py", FromModule: true}}},
	{Names: "ipython ipython3", RunsCode: []CodeRunner{{Language: effect.Python, Inline: "-c", Suffix: ".py", FromModule: true, FromInput: true}}},
	{Names: "django flask", RunsCode: []CodeRunner{{Words: "shell shell_plus", Language: effect.Python, Inline: "-c --command", FromInput: true}}},
	{
		Names: "rails",
		RunsCode: []CodeRunner{
			{Words: "runner r", Language: effect.Ruby, Suffix: ".rb", FromOperands: true, FromInput: true},
			{Words: "console c", Language: effect.Ruby, FromInput: true},
		},
	},
	{Names: "irb pry", RunsCode: []CodeRunner{{Language: effect.Ruby, Suffix: ".rb", FromInput: true}}},
	{Names: "artisan sail", RunsCode: []CodeRunner{{Words: "tinker", Language: effect.PHP, Inline: "--execute", Suffix: ".php", FromInput: true}}},
	{Names: "wp drush", RunsCode: []CodeRunner{{Words: "eval eval-file php:eval php:script", Language: effect.PHP, Suffix: ".php", FromOperands: true}}},
	{Names: "vite-node jiti esno babel-node", RunsCode: []CodeRunner{{Language: effect.JavaScript, Suffix: ".ts"}, {Language: effect.JavaScript, Suffix: ".js"}}},
	{Names: "jbang", RunsCode: []CodeRunner{{Suffix: ".java"}}},
	{Names: "vagrant", Outside: signsInToRun, RunsCode: []CodeRunner{{Words: "ssh", Language: effect.Sh, Inline: "--command -c -C"}}},

	// Programs that print settings for a shell
	{Names: "goenv jenv plenv phpenv starship zoxide atuin mcfly oh-my-posh pyenv-virtualenv", SetUp: initWords},
	{Names: "hermit", SetUp: activateWords},
	{Names: "docker-machine", SetUp: "docker-env podman-env env"},
	{Names: "luarocks", SetUp: "path"},
	{Names: "fzf", SetUp: "--bash --zsh"},
	{Names: "keychain", SetUp: "--eval"},
	{Names: "dircolors dbus-launch path_helper lesspipe", SetUp: Always},

	// Browsers and task runners
	{Names: "agent-browser playwright-cli", DrivesBrowser: true},
	{Names: "rake nox", RunsTasks: true},
	{Names: "gradle mvn", RunsTasks: true, Outputs: []Outputs{jvmFormatOutputs}},
	{Names: "gradlew mvnw", Outputs: []Outputs{jvmFormatOutputs}},

	// Programs that cannot work in a sandbox
	{Names: "sftp mosh autossh ssh-copy-id", Outside: copiesOverSSH},
	{Names: "linear sentry-cli eksctl k9s argocd flux tsh hcloud gcutil bq sf kubecolor", Outside: signsIn},
	{Names: "ansible ansible-playbook netlify serverless sls sam cdk sst eas skaffold tilt", Outside: signsInToRun},
	{Names: "ping ping6 dig nslookup host traceroute mtr whois", Outside: usesNetwork},
	{Names: "pg_isready createdb k3d colima limactl launchctl service journalctl adb pbcopy pbpaste xsel wl-copy wl-paste notify-send tailscale", Outside: usesDaemon},
	{Names: "htop btop fuser", Outside: seesProcesses},
	{Names: "flit maturin", Outside: &Outside{Needs: Credentials, Only: "publish upload", RunsCode: "publish"}},
	{Names: "act devcontainer lando", Outside: &Outside{Needs: Daemon, RunsCode: Always}},

	// Programs that take a secret
	{Names: "smbclient rpcclient", Outside: signsIn, Passwords: &Passwords{Options: "-U --user", After: "%"}},
	{Names: "mysqladmin", Outside: usesDaemon, Passwords: &Passwords{Options: "-p", IsAttached: true}, SecretOperands: []SecretOperand{{Words: "password"}}},
	{Names: "mysqlimport mariadb mariadb-dump", Outside: usesMySQL, Passwords: &Passwords{Options: "-p", IsAttached: true}},
	{Names: "rar unrar", Passwords: &Passwords{Options: "-p", IsAttached: true}},
	{Names: "mongo", Outside: usesMongo, Passwords: &Passwords{Options: "-p"}},
	{Names: "mongodump mongorestore mongoimport mongoexport cqlsh cypher-shell useradd usermod", Outside: usesDaemon, Passwords: &Passwords{Options: "-p"}},
	{Names: "nuget", Passwords: &Passwords{Options: "-k -p -ApiKey"}, SecretOperands: []SecretOperand{{Words: "setapikey|setApiKey"}}},
	{Names: "influx doctl", Outside: signsIn, Passwords: &Passwords{Options: "-t"}},
	{Names: "snmpget snmpset snmpwalk", Passwords: &Passwords{Options: "-c -A -X"}},
	{Names: "skopeo buildah", Outside: signsIn, Passwords: &Passwords{Options: "--creds --src-creds --dest-creds", After: ":"}},
	{Names: "lftp", Outside: signsIn, Passwords: &Passwords{Options: "-u", After: ","}},
	{Names: "valkey-cli", Outside: usesDaemon, Passwords: &Passwords{Options: "-a"}, SecretOperands: []SecretOperand{{Words: "auth|AUTH"}}},
	{Names: "sqlcmd bcp ipmitool mosquitto_pub mosquitto_sub", Passwords: &Passwords{Options: "-P"}}, //nolint:misspell // the name of the program
	{Names: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami", Passwords: &Passwords{Options: "-w"}},
	{Names: "ldappasswd slappasswd", Passwords: &Passwords{Options: "-w -s -a"}},
	{Names: "bao", Outside: signsIn, SecretOperands: vaultSecrets},
	{Names: "wandb", Outside: signsIn, SecretOperands: []SecretOperand{{Words: "login"}}},
	{Names: "supabase encore", SecretOperands: []SecretOperand{{Words: "secrets set", InPairs: true}}},
	{Names: "snyk", Outside: &Outside{Needs: Credentials, RunsCode: "test monitor"}, SecretOperands: []SecretOperand{{Words: "auth"}}},
	{Names: "ngrok", Outside: signsIn, SecretOperands: []SecretOperand{{Words: "config add-authtoken|add-api-key"}, {Words: "authtoken"}}},
	{Names: "htpasswd mosquitto_passwd", SecretOperands: []SecretOperand{{After: 1, Needs: "b"}}}, //nolint:misspell // the name of the program
	{Names: "mkpasswd", SecretOperands: []SecretOperand{{}}},
	{Names: "wpa_passphrase", SecretOperands: []SecretOperand{{After: 1}}},
	{Names: "rabbitmqctl", SecretOperands: []SecretOperand{{Words: "add_user|change_password|authenticate_user", After: 1}}},
	{Names: "mc", Outside: signsIn, SecretOperands: []SecretOperand{{Words: "alias set", After: 3}}},
}

// Facts that several entries share.
var (
	profileOutputs     = Outputs{Options: "-cpuprofile -memprofile -trace -debug.*profile -debug.trace"}
	typeScriptOutputs  = Outputs{Options: "--out --outDir --outFile --declarationDir --tsBuildInfoFile --generateTrace --generateCpuProfile"}
	linterOutputs      = Outputs{Options: "-o --output-file --cache-file --cache-location"}
	packOutputs        = Outputs{Commands: "pack", Options: "--pack-destination -o --out --filename"}
	pipOutputs         = Outputs{Commands: "download wheel install", Options: "-d --dest -w --wheel-dir --root --report --log"}
	pythonBuildOutputs = Outputs{Commands: "build export pip", Options: "-o --out-dir --output --output-file"}
	fmtOutputs         = Outputs{Commands: "fmt", Unless: "--check --stdin", Rewrites: true}
	formatOutputs      = Outputs{Commands: "format", Unless: "--verify-no-changes --check-formatted -o --output", Rewrites: true}
	jvmFormatOutputs   = Outputs{When: "spotlessApply spotless:apply ktlintFormat fmt:format", RewritesFolder: true}
	rustToolchain      = ProjectFile{Names: "rust-toolchain.toml rust-toolchain"}
	sendsGmail         = Send{Words: "gmail send|reply|forward|+send|+reply*|+forward", What: SendsMail}
	changesCalendar    = Send{Words: "calendar create|update|delete|respond|+insert", What: Invites}
	pnpmFiles          = []ProjectFile{
		{Names: ".pnpmfile.cjs .pnpmfile.mjs pnpmfile.js .corepack.env"},
		{Names: ".npmrc pnpm-workspace.yaml", Signs: `pnpmfile Pnpmfile configDependencies \`},
		namesPackageManager,
	}
	npmFiles     = []ProjectFile{{Names: ".corepack.env"}, {Names: ".npmrc", Signs: "onload-script"}}
	vaultSecrets = []SecretOperand{{Words: "login"}, {Words: "operator unseal"}, {Words: "kv put|patch", InPairs: true}, {Words: "write", InPairs: true}}
)

// The SetUp that several entries share.
const (
	completionWords = "completion completions generate-shell-completion"
	initWords       = "init virtualenv-init"
	hookWords       = "hook shell-hook shell.bash shell.zsh shell.posix"
	activateWords   = "activate env hook hook-env export"
)
