package program

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

var containerTools = []Spec{
	{
		Names: "docker podman nerdctl", Outside: usesContainers, Traits: PlainOnly | OptionsFirst | SubcommandsHelp, Version: "-v", Operands: textOperands, Scan: scanDocker,
		Options: []Option{
			{Names: "-D|--debug"},
			{Names: "-l|--log-level", Value: Text},
			// These aim the command at another daemon, or change which programs and storage it uses.
			{Names: "-c|--context|--connection -H|--host|--url --config --tlscacert --tlscert --tlskey --root --runroot --runtime -n|--namespace", Value: Text, Traits: Acts},
			{Names: "--tls --tlsverify -r|--remote", Traits: Acts},
		},
		SetUp: completionWords, RunsImages: true,
		Variants: []Spec{
			{Names: "podman", RunsImages: true, Passwords: &Passwords{Options: "--creds --src-creds --dest-creds", After: ":"}},
			{Names: "nerdctl", RunsImages: true},
		},
		Sub: []Spec{
			{Names: "container", Operands: textOperands, Sub: containerCommands},
			{Names: "image", Operands: textOperands, Sub: imageCommands},
			{
				Names: "system", Operands: textOperands,
				Sub: []Spec{
					{Names: "info", Nature: effect.ReadOnly, Options: dockerInspectOptions},
					{Names: "df", Nature: effect.ReadOnly, Options: []Option{{Names: "-v|--verbose"}, {Names: "--format", Value: Text}}},
					{Names: "prune", Nature: effect.Mutates, Options: dockerRemoveOptions},
				},
			},
			{Names: "volume network context", Operands: textOperands, Sub: dockerObjectCommands},
			{Names: "buildx|builder", Operands: textOperands, Sub: []Spec{{Names: "build|b", Options: dockerBuildOptions, Operands: textOperands, Refine: refineDockerBuild}}},
			{Names: "compose", Traits: SharesOptions, Options: composeOptions, Operands: textOperands, Sub: composeCommands},
			{Names: "inspect", Nature: effect.ReadOnly, Options: dockerInspectOptions, Operands: textOperands, Refine: refineInspect},
			{Names: "version", Nature: effect.ReadOnly, Options: dockerInspectOptions},
		},
	},
	{Names: "docker-compose", Outside: usesContainers, Traits: PlainOnly | SharesOptions, Version: "-v", Options: composeOptions, Operands: textOperands, Sub: composeCommands, Scan: scanDashedCompose},
	{Names: "podman-compose", Outside: usesContainers, Traits: PlainOnly | SharesOptions, Version: "-v", Options: composeOptions, Operands: textOperands, Sub: composeCommands},
}

var containerCommands = []Spec{
	{Names: "ls|ps|list", Nature: effect.ReadOnly, Options: dockerListOptions, Refine: printsIdentifiers},
	{Names: "inspect", Nature: effect.ReadOnly, Options: dockerInspectOptions, Operands: textOperands, Refine: refineInspect},
	{Names: "logs", Nature: effect.ReadOnly, Options: dockerLogOptions, Operands: textOperands},
	{Names: "stats", Nature: effect.ReadOnly, Options: []Option{{Names: "-a|--all --no-stream --no-trunc"}, {Names: "--format", Value: Text}}, Operands: textOperands},
	{Names: "port", Nature: effect.ReadOnly, Operands: textOperands},
	// Further operands are options of ps, and e prints the environment.
	{Names: "top", Nature: effect.ReadOnly, Operands: []Role{Text, Refused}},
	{Names: "diff", Nature: effect.ReadOnly, Operands: textOperands},
	{Names: "exec", Traits: Launches | Elsewhere | OptionsFirst, Options: dockerRunOptions, Operands: commandAfterText},
	{Names: "run", Traits: Launches | Elsewhere | OptionsFirst, Options: dockerRunOptions, Operands: commandAfterText, Refine: refineDockerRun},
	{Names: "create", Nature: effect.Mutates, Traits: Launches | Elsewhere | OptionsFirst, Options: dockerRunOptions, Operands: commandAfterText, Refine: refineDockerRun},
	{Names: "cp", Nature: effect.Mutates, Operands: mentionedOperands, Last: Touches, Refine: copiesTrees},
	{Names: "export", Options: dockerSaveOptions, Operands: textOperands},
	{Names: "rm|remove", Nature: effect.Mutates, Options: dockerRemoveOptions, Operands: textOperands},
	{Names: "prune", Nature: effect.Mutates, Options: dockerRemoveOptions},
	{Names: "kill stop restart", Nature: effect.Mutates, Options: dockerStopOptions, Operands: textOperands},
	{Names: "start commit", Nature: effect.Mutates, Operands: textOperands},
}

var imageCommands = []Spec{
	{Names: "ls|images|list", Nature: effect.ReadOnly, Options: dockerListOptions, Operands: textOperands, Refine: printsIdentifiers},
	{Names: "inspect", Nature: effect.ReadOnly, Options: dockerInspectOptions, Operands: textOperands, Refine: refineInspect},
	// It prints the variables and arguments of the build.
	{Names: "history", Options: dockerListOptions, Operands: textOperands},
	{Names: "build", Options: dockerBuildOptions, Operands: textOperands, Refine: refineDockerBuild},
	{Names: "save", Options: dockerSaveOptions, Operands: textOperands},
	{Names: "rm|rmi|remove", Nature: effect.Mutates, Options: dockerRemoveOptions, Operands: textOperands},
	{Names: "prune", Nature: effect.Mutates, Options: dockerRemoveOptions},
	{Names: "pull push tag", Nature: effect.Mutates, Operands: textOperands},
}

var dockerObjectCommands = []Spec{
	{Names: "ls|list", Nature: effect.ReadOnly, Options: dockerListOptions},
	{Names: "inspect", Nature: effect.ReadOnly, Options: dockerInspectOptions, Operands: textOperands, Refine: refineInspect},
	{Names: "create", Nature: effect.Mutates, Operands: textOperands},
	{Names: "rm|remove", Nature: effect.Mutates, Options: dockerRemoveOptions, Operands: textOperands},
	{Names: "prune", Nature: effect.Mutates, Options: dockerRemoveOptions},
}

var composeCommands = []Spec{
	{Names: "ps images", Nature: effect.ReadOnly, Options: composeListOptions, Operands: textOperands, Refine: refineComposeQuery},
	{Names: "ls", Nature: effect.ReadOnly, Options: composeListOptions, Refine: refineComposeQuery},
	{Names: "logs", Nature: effect.ReadOnly, Options: dockerLogOptions, Operands: textOperands, Refine: refineComposeQuery},
	{Names: "top", Nature: effect.ReadOnly, Operands: textOperands, Refine: refineComposeQuery},
	{Names: "version", Nature: effect.ReadOnly, Options: []Option{{Names: "--short"}}, Refine: refineComposeQuery},
	{Names: "exec run", Traits: Launches | Elsewhere | OptionsFirst, Options: dockerRunOptions, Operands: commandAfterText, Refine: refineComposeRun},
	{
		Names: "config|convert", Operands: textOperands, Refine: refineComposeConfig,
		Options: []Option{{Names: "-q|--quiet --services --volumes --networks --profiles --images --hash --variables --help"}, {Names: "--format", Value: Text}},
	},
	{Names: "up", Nature: effect.Mutates, Options: []Option{{Names: "-d|--detach --build --force-recreate --remove-orphans --wait"}}, Operands: textOperands},
	{
		Names: "down", Nature: effect.Mutates, Operands: textOperands,
		Options: []Option{{Names: "-v|--volumes --remove-orphans"}, {Names: "--rmi -t|--timeout", Value: Text}},
	},
	{Names: "rm", Nature: effect.Mutates, Options: dockerRemoveOptions, Operands: textOperands},
	{Names: "kill stop restart", Nature: effect.Mutates, Options: dockerStopOptions, Operands: textOperands},
	{Names: "push", Nature: effect.Mutates, Operands: textOperands},
}

var (
	composeOptions = []Option{
		{Names: "-p|--project-name --profile --ansi --progress --parallel", Value: Text},
		{Names: "-f|--file", Value: ReadsOne},
		{Names: "--project-directory", Value: Text, Traits: Acts},
		{Names: "--env-file", Value: Mentions, Traits: Acts},
	}
	composeListOptions = []Option{{Names: "-a|--all -q|--quiet --services --no-trunc"}, {Names: "--format --filter --status", Value: Text}}
	dockerListOptions  = []Option{
		{Names: "-a|--all -q|--quiet -l|--latest -s|--size --no-trunc --digests"},
		{Names: "-f|--filter -n|--last --format", Value: Text},
	}
	dockerInspectOptions = []Option{{Names: "-s|--size"}, {Names: "-f|--format --type", Value: Text}}
	dockerLogOptions     = []Option{
		{Names: "-f|--follow -t|--timestamps --no-color --no-log-prefix"},
		{Names: "--details", Traits: Acts}, // it adds the variables that the log driver was given
		{Names: "-n|--tail --since --until --index", Value: Text},
	}
	dockerRemoveOptions = []Option{{Names: "-f|--force -a|--all -v|--volumes"}, {Names: "--filter", Value: Text}}
	dockerStopOptions   = []Option{{Names: "-s|--signal -t|--time|--timeout", Value: Text}}
	dockerSaveOptions   = []Option{{Names: "-o|--output", Value: Touches, Traits: Changes}}
	dockerBuildOptions  = []Option{
		{Names: "-q|--quiet --no-cache --pull --load"},
		{Names: "--push", Traits: Changes},
		{Names: "-t|--tag -o|--output --build-arg --target --platform --label --secret --ssh --progress --network --cache-from --cache-to", Value: Text},
		{Names: "-f|--file", Value: Mentions},
	}
	dockerRunOptions = []Option{
		{Names: "-d|--detach -i|--interactive -t|--tty -T|--no-TTY -P|--publish-all -q|--quiet --rm --init --privileged --read-only " +
			"--no-deps --build --service-ports"},
		{Names: "-e|--env -u|--user -w|--workdir -v|--volume -p|--publish -l|--label -h|--hostname -m|--memory -a|--attach --name " +
			"--network|--net --mount --tmpfs --volumes-from --entrypoint --platform --pull --restart --add-host --dns " +
			"--cap-add --cap-drop --security-opt --device --gpus --cpus --shm-size --ulimit --pid --ipc --userns --group-add --link " +
			"--expose --log-driver --log-opt --health-cmd --runtime --detach-keys --index " +
			"-c|--cpu-shares --cpu-period --cpu-quota --cpuset-cpus --cgroup-parent --cgroupns --dns-option --dns-search --domainname " +
			"--health-interval --health-retries --health-start-period --health-timeout --ip --ip6 --mac-address --memory-reservation " +
			"--memory-swap --network-alias --oom-score-adj --pids-limit --stop-signal --stop-timeout --storage-opt --sysctl --uts --volume-driver", Value: Text},
		{Names: "--env-file --label-file", Value: Mentions},
		{Names: "--cidfile", Value: Touches},
	}
)

// dockerLongOnly lists the subcommands that have no shortcut.
const dockerLongOnly = "ls list remove prune df"

// scanDocker reads a shortcut such as docker rm as the full form, docker container rm, so that one rule holds for both.
func scanDocker(call *Call, args []effect.Word) {
	call.scan(args)
	if len(call.Path) > 0 || len(call.Operands) == 0 {
		return
	}
	words := call.OperandsFrom(0)
	call.Operands = nil
	for _, name := range [...]string{"container", "image", "system"} {
		if group := call.Program.subNamed(name); group.subNamed(words[0].Text) != nil && !effect.InList(dockerLongOnly, words[0].Text) {
			call.descend(group, name)
			call.scan(words)
			return
		}
	}
	call.descend(&Spec{Operands: textOperands}, words[0].Text)
	call.scan(words[1:])
	if !words[0].Known() {
		call.Path = nil
		call.Operands = slices.Insert(call.Operands, 0, Operand{Word: words[0], Role: Text})
	}
}

func scanDashedCompose(call *Call, args []effect.Word) {
	call.scan(args)
	if call.Nature != effect.ReadOnly { // a query keeps the plain rules for its operands
		call.alsoRuns("docker", append(effect.Literal("compose"), args...)...)
	}
}

// refineDockerBuild lists the files of secrets, the output, and the push that --push stands for.
func refineDockerBuild(call *Call) {
	for _, secret := range call.values("--secret") {
		for field := range strings.SplitSeq(secret.Text, ",") {
			if key, file, _ := strings.Cut(field, "="); key == "src" || key == "source" {
				call.addUse(Use{Role: Mentions, Word: fileWord(file), Doubt: "the build is given it as a secret"})
			}
		}
	}
	for _, output := range call.values("--output") {
		for field := range strings.SplitSeq(output.Text, ",") {
			if folder, isKeyed := strings.CutPrefix(field, "dest="); isKeyed || !strings.Contains(output.Text, "=") {
				call.addUse(Use{Role: Touches, Word: effect.Word{Text: folder}})
			}
		}
	}
	if call.Has("--push") {
		for _, tag := range call.values("--tag") {
			call.alsoRuns("docker", effect.Word{Text: "push"}, tag)
		}
	}
}

func printsIdentifiers(call *Call) {
	if call.Has("--quiet") && givesOnly(call, "--quiet --all --latest --last --filter --no-trunc") {
		call.Prints = Tokens
	}
}

func refineComposeQuery(call *Call) {
	if slices.ContainsFunc(call.values("--file"), func(w effect.Word) bool { return strings.Contains(w.Text, ":") }) {
		call.distrust("the compose file may be fetched")
	}
}

func refineDockerRun(call *Call) {
	for _, entrypoint := range call.values("--entrypoint") {
		if entrypoint.Text != "" && len(call.Operands) > 0 {
			call.dropUses(Command)
			call.Uses = append(call.Uses, Use{Role: Command, Word: entrypoint, Args: call.OperandsFrom(1)})
		}
	}
	call.addMounts()
}

// imagePrograms lists the images whose program has another name.
var imagePrograms = [][2]string{{"aws-cli", "aws"}, {"opentofu", "tofu"}, {"azure-cli", "az"}}

// addImageProgram covers an image that is named after the program to which it hands its arguments, as hashicorp/terraform is.
// An interpreter's image takes a whole command instead.
func (c *Call) addImageProgram() {
	if !c.Traits.Has(Elsewhere) || !slices.Contains(c.Path, "run") || !c.Spec.Traits.Has(OptionsFirst) || len(c.Operands) < 2 || c.Has("--entrypoint") {
		return
	}
	image, _, _ := strings.Cut(c.Operands[0].Text, "@")
	name, _, _ := strings.Cut(path.Base(image), ":")
	for _, known := range imagePrograms {
		if known[0] == name {
			name = known[1]
		}
	}
	if spec := Lookup(name); spec != &unlisted && spec.Language == 0 && !Lookup(effect.ProgramName(c.Operands[1].Text)).Language.IsShell() {
		c.Uses = append(c.Uses, commandUse(name, c.OperandsFrom(1)...))
	}
}

// loadsForServices lists the variables that Compose gives to services, or with none named to all.
func (c *Call) loadsForServices(services []effect.Word) {
	for _, file := range c.valuesOr("--file", "") {
		c.Uses = slices.Insert(c.Uses, 0, tasksUse("compose", file, services))
	}
}

func refineComposeRun(call *Call) {
	if call.Path[len(call.Path)-1] == "run" {
		refineDockerRun(call)
	}
	if len(call.Operands) > 1 {
		call.loadsForServices(call.OperandsFrom(0)[:1])
	}
}

// refineComposeConfig covers the variables in the settings that it prints. Each of its first options makes it print something else.
func refineComposeConfig(call *Call) {
	if !slices.ContainsFunc(call.Flags, func(f Flag) bool { return f.Option == &call.Spec.Options[0] }) {
		call.loadsForServices(call.OperandsFrom(0))
		call.Uses = append(call.Uses, Use{Role: Shows})
	}
}
