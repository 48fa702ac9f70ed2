package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/policy/client"
)

// homeCredentials are the well-known places for keys, tokens, cookies and typed passwords, from the home folder.
const homeCredentials = `.ssh .gnupg .password-store .netrc .git-credentials .pgpass .my.cnf .vault-token .s3cfg .boto .mcp-auth
	.aws .azure .kube .oci .aliyun .docker/config.json .terraformrc .terraform.d/credentials.tfrc.json .pulumi/credentials.json
	.fly .wrangler .netlify .databrickscfg .snowflake .sentryclirc .kaggle .huggingface/token .cache/huggingface/token .cache/huggingface/stored_tokens
	.npmrc .yarnrc.yml .pypirc .gem/credentials .bundle/config .cargo/credentials .cargo/credentials.toml .m2/settings.xml
	.m2/settings-security.xml .gradle/gradle.properties .composer/auth.json .nuget/NuGet/NuGet.Config .hex/hex.config
	.local/share/keyrings .local/share/kwalletd .local/share/com.vercel.cli .mozilla .thunderbird .pki
	snap/firefox snap/chromium .var/app/org.mozilla.firefox
	.bash_history .zsh_history .python_history .psql_history .mysql_history .node_repl_history .local/share/fish/fish_history`

// configCredentials are those in ~/.config, which some tools use wherever XDG_CONFIG_HOME points.
const configCredentials = `gh/hosts.yml hub glab-cli git/credentials gcloud doctl op rclone helm/registry containers/auth.json sops/age stripe
	pypoetry/auth.toml composer/auth.json pnpm/rc netlify .wrangler github-copilot google-chrome chromium BraveSoftware microsoft-edge mozilla`

const systemCredentials = `/run/secrets /run/credentials /etc/shadow /etc/gshadow /etc/ssl/private /etc/ssh/ssh_host_rsa_key
	/etc/ssh/ssh_host_ecdsa_key /etc/ssh/ssh_host_ed25519_key`

// credentialVariables name a file or folder that holds credentials.
const credentialVariables = `GOOGLE_APPLICATION_CREDENTIALS AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR
	CLOUDSDK_CONFIG KUBECONFIG GNUPGHOME NETRC PGPASSFILE NPM_CONFIG_USERCONFIG GH_CONFIG_DIR XAUTHORITY PASSWORD_STORE_DIR HISTFILE`

// movedCredentials are those in a folder that a variable moves.
var movedCredentials = [...]struct{ variable, names string }{
	{"XDG_CONFIG_HOME", configCredentials},
	{"XDG_DATA_HOME", "keyrings kwalletd com.vercel.cli fish/fish_history"},
	{"XDG_CACHE_HOME", "huggingface/token huggingface/stored_tokens"},
	{"HF_HOME", "token stored_tokens"},
	{"CARGO_HOME", "credentials credentials.toml"},
	{"GRADLE_USER_HOME", "gradle.properties"},
	{"DOCKER_CONFIG", "config.json"},
	{"COMPOSER_HOME", "auth.json"},
	{"MCP_REMOTE_CONFIG_DIR", "."},
	{"ZDOTDIR", ".zsh_history"},
}

const temporaryFolder = "/tmp"

var temporaryVariables = []string{"TMP", "TEMP", "GOTMPDIR"}

func (p *planner) addDefaults() {
	for _, folder := range [...]string{temporaryFolder, "/var/tmp", p.env.get("XDG_RUNTIME_DIR")} {
		if p.exists(folder) && !p.shares(folder) && (p.workdirs[0] == "/" || !disk.Contains(p.workdirs[0], p.files.Real(folder))) {
			p.add(mountRule{path: folder, action: giveAccess, access: Private, why: "temporary files"})
		}
	}
	p.env.set("TMPDIR=" + temporaryFolder)
	p.env.unset(temporaryVariables...)
	p.addCaches()
	p.addCredentials()
}

func (p *planner) addCredentials() {
	p.maskIn(p.Places.Home, homeCredentials)
	p.maskIn(path.Join(p.Places.Home, ".config"), configCredentials)
	p.maskIn("/", systemCredentials)
	given := environment(p.request.Env)
	for _, c := range client.All {
		p.maskIn(p.Places.Home, strings.Join(c.Sandbox.Credentials, " "))
		p.maskIn(p.Places.ClientFolder(c, given.get), strings.Join(c.InFolder(c.Sandbox.Credentials), " "))
	}
	for _, moved := range movedCredentials {
		if folder := given.get(moved.variable); path.IsAbs(folder) {
			p.maskIn(folder, moved.names)
		}
	}
	for variable := range strings.FieldsSeq(credentialVariables) {
		for name := range strings.SplitSeq(given.get(variable), ":") {
			p.addIfExists(mountRule{path: name, action: maskByDefault, why: "credentials ($" + variable + ")", cause: asCredentials})
		}
	}
}

func (p *planner) maskIn(folder, names string) {
	if !p.exists(folder) {
		return
	}
	folder = p.files.Real(folder)
	for name := range strings.FieldsSeq(names) {
		name = path.Join(folder, name)
		if p.exists(name) {
			p.add(mountRule{path: name, action: maskByDefault, why: "credentials", cause: asCredentials})
		} else if !slices.Contains(p.missingCredentials, name) {
			p.missingCredentials = append(p.missingCredentials, name)
		}
	}
}

func (p *planner) exists(name string) bool {
	if !path.IsAbs(name) || strings.HasPrefix(name, "/dev/") {
		return false
	}
	_, exists := p.files.Type(name)
	return exists
}

func (p *planner) addIfExists(m mountRule) {
	if p.exists(m.path) {
		p.add(m)
	}
}
