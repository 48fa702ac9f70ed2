package program

// plainTools are known only so that asking for their version or help is read-only.
// A tool that loads a project's code even for that, as pytest, gulp, mvn and rails do, does not belong here.
var plainTools = []Spec{
	{Names: "cmake", Operands: textOperands, Outputs: []Outputs{{Options: "-B --build --prefix"}}},
	{Names: "ninja meson pkg-config autoconf automake ocaml elixir pyright goreleaser sqlc hadolint actionlint yamllint vale", Operands: textOperands},
	{Names: "protoc", Operands: textOperands, Outputs: []Outputs{{Options: "-o --*_out", Keyed: [][2]string{{"--*_out", ":"}}}}},
	{Names: "java", Version: "-version", Operands: textOperands, RunsCode: []CodeRunner{{Suffix: ".java"}}},
	{Names: "javac scalac", Version: "-version", Operands: textOperands, Outputs: []Outputs{{Options: "-d -s -h"}}},
	{Names: "kotlinc", Version: "-version", Operands: textOperands, Outputs: []Outputs{{Options: "-d -s -h"}}, ActsWhenAsked: true},
	{Names: "rustc", Version: "-V -vV", Operands: textOperands, Outputs: []Outputs{{Options: "-o --out-dir", Keyed: [][2]string{{"--emit", "="}}}}, ProjectFiles: []ProjectFile{rustToolchain}},
	{Names: "swift", Operands: textOperands, Outputs: []Outputs{{Commands: "build test", Options: "--build-path --scratch-path --xunit-output"}}},
	{Names: "ghc", Operands: textOperands, Outputs: []Outputs{{Options: "-o"}}},
	{Names: "dart", Operands: textOperands, Outputs: []Outputs{formatOutputs, {Commands: "fix", When: "--apply", Rewrites: true}}},
	{Names: "zig", Operands: textOperands, Outputs: []Outputs{fmtOutputs}},
	{
		Names: "dotnet", Operands: textOperands,
		Outputs:      []Outputs{{Commands: "build publish pack test", Options: "-o --output --results-directory --artifacts-path"}, formatOutputs},
		ProjectFiles: []ProjectFile{{Names: "global.json", Signs: `paths \u`}}, SecretOperands: []SecretOperand{{Words: "user-secrets set", After: 1}},
	},
	{Names: "esbuild vite", Operands: textOperands, Outputs: []Outputs{{Options: "--outdir --outfile --metafile"}}},
	{Names: "vitest", Operands: textOperands, Outputs: []Outputs{{Options: "--outputFile --outputFile.* --outputJson --coverage.reportsDirectory --attachmentsDir --cache.dir"}}},
	{
		Names: "jest", Operands: textOperands, Outputs: []Outputs{{Options: "--outputFile --coverageDirectory --cacheDirectory"}},
		ProjectFiles: []ProjectFile{{Names: "node_modules/jest node_modules/jest-cli"}},
	},
	{Names: "mypy", Operands: textOperands, Outputs: []Outputs{{Options: "--cache-dir --junit-xml --*-report --timing-stats --line-checking-stats"}}},
	{
		Names: "golangci-lint", Operands: textOperands,
		Outputs: []Outputs{
			{Options: "--output.*.path --cpu-profile-path --mem-profile-path --trace-path", Keyed: [][2]string{{"--out-format", ":"}}},
			{Commands: "run", When: "--fix", Rewrites: true},
			{Commands: "fmt", Unless: "-d --diff --diff-colored --stdin", Rewrites: true},
		},
		ProjectFiles: []ProjectFile{{Names: ".golangci.yml .golangci.yaml .golangci.toml .golangci.json", Signs: "custom"}},
	},
	{Names: "staticcheck", Operands: textOperands, Outputs: []Outputs{profileOutputs}},
	{Names: "govulncheck packer", Operands: textOperands, ActsWhenAsked: true},
	{Names: "buf", Operands: textOperands, Outputs: []Outputs{{Options: "-o --output"}, {Commands: "format", When: "-w --write", Rewrites: true}}},
	{Names: "pg_restore", Outside: usesDaemon, Version: "-V", Operands: textOperands},
	{Names: "mysql mysqldump", Outside: usesMySQL, Version: "-V", Operands: textOperands, Passwords: &Passwords{Options: "-p", IsAttached: true}},
	{
		Names: "redis-cli", Outside: usesDaemon, Traits: OptionsFirst, Operands: textOperands, Passwords: &Passwords{Options: "-a"}, SecretOperands: []SecretOperand{{Words: "auth|AUTH"}},
		Options: []Option{{Names: "-u -h -p -s -n -a|--pass --user", Value: Text}, {Names: "-c --tls --raw --no-auth-warning"}},
	},
	{Names: "redis-server hugo git-lfs kustomize", Operands: textOperands},
	{Names: "ollama kind", Outside: usesDaemon, Operands: textOperands},
	{Names: "mongosh", Outside: usesMongo, Operands: textOperands, Passwords: &Passwords{Options: "-p"}},
	{Names: "twine", Outside: signsIn, Operands: textOperands, Passwords: &Passwords{Options: "-p"}},
	{Names: "nginx", Version: "-v -V", Operands: textOperands},
	{Names: "ffmpeg ffprobe", Version: "-version", Operands: textOperands},
	{
		Names: "vault", Outside: signsIn, Operands: textOperands,
		SecretOperands: vaultSecrets,
	},
}
