package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// cloudTools act on remote systems. The table knows which options take a value, so that a rule finds the subcommand.
var cloudTools = []Spec{
	{
		Names: "kubectl oc", Traits: SharesOptions | SubcommandsHelp, Operands: textOperands,
		Options: []Option{
			{Names: "-A|--all-namespaces --all --force --insecure-skip-tls-verify -w|--watch -R|--recursive"},
			{Names: "--dry-run --cascade --wait", Value: Text, Traits: Attached},
			{Names: "-n|--namespace -s|--server -v|--v -l|--selector -o|--output -c|--container -k|--kustomize --context --cluster --user " +
				"--kubeconfig --token --as --as-group --as-uid --request-timeout --cache-dir --certificate-authority --client-certificate " +
				"--client-key --tls-server-name --field-selector --grace-period --timeout --replicas " +
				"--username --password --profile --profile-output --vmodule --log-flush-frequency", Value: Text},
			{Names: "-f|--filename", Value: Mentions},
		},
		Outside: signsIn, Variants: []Spec{{Names: "kubectl", Outside: signsIn, SetUp: completionWords}},
		Sub: []Spec{
			{Names: "exec", Traits: Launches | Elsewhere, Options: kubectlExecOptions, Operands: commandAfterText},
			{Names: "run debug", Nature: effect.Mutates, Traits: Launches | Elsewhere, Options: kubectlExecOptions, Operands: textOperands, Scan: scanCommandAfterDashes},
			{Names: "logs", Options: []Option{{Names: "-f|--follow -p|--previous"}, {Names: "--tail --since", Value: Text}}, Operands: textOperands},
			{Names: "cp", Nature: effect.Mutates, Operands: mentionedOperands, Last: Touches, Refine: copiesTrees},
			{Names: "create", Nature: effect.Mutates, Options: []Option{{Names: "--from-file --from-env-file", Value: Mentions}}, Operands: textOperands, Refine: readsKeyedFiles},
			{Names: "patch", Nature: effect.Mutates, Options: []Option{{Names: "-p|--patch --type", Value: Text}}, Operands: textOperands},
			{Names: "apply delete replace edit scale set drain cordon taint", Nature: effect.Mutates, Operands: textOperands},
		},
		Refine: refineKubectl,
	},
	{
		Names: "minikube", Outside: usesDaemon, Traits: SharesOptions, Options: []Option{{Names: "-p|--profile", Value: Text}}, Operands: textOperands, SetUp: "docker-env podman-env env",
		Sub: []Spec{{Names: "kubectl", Scan: scanKubectlWrapper}, {Names: "ssh", Operands: commandOperands, Refine: runsRemotely}},
	},
	{
		Names: "ddev", Outside: &Outside{Needs: Daemon, RunsCode: Always}, Operands: textOperands, ActsWhenAsked: true,
		Sub: []Spec{{Names: "exec", Traits: OptionsFirst, Options: []Option{{Names: "-s|--service -d|--dir", Value: Text}}, Operands: commandOperands, Refine: runsRemotely}},
	},
	{Names: "microk8s k3s k0s", Outside: usesDaemon, Operands: textOperands, ActsWhenAsked: true, Sub: []Spec{{Names: "kubectl", Scan: scanKubectlWrapper}}},
	{
		Names: "helm", Outside: &Outside{Needs: Credentials, Except: "template lint package create", RunsCode: "--post-renderer"}, Traits: SharesOptions | SubcommandsHelp, Operands: textOperands, Refine: readsKeyedFiles,
		Options: []Option{
			{Names: "-A|--all-namespaces -i|--install --debug --force --wait --atomic --create-namespace"},
			{Names: "-n|--namespace -o|--output --kube-context --kubeconfig --kube-apiserver --kube-token --kube-as-user --registry-config " +
				"--repository-config --repository-cache --set --set-string --version --timeout", Value: Text},
			{Names: "-f|--values --set-file", Value: Mentions},
			{Names: "--output-dir", Value: Touches},
			{Names: "--post-renderer", Value: ShellCode},
		},
		SetUp: completionWords,
		Sub: []Spec{
			{Names: "install upgrade rollback uninstall|delete|del|un push", Nature: effect.Mutates, Operands: textOperands},
			{Names: "list|ls", Operands: textOperands},
		},
	},
	{
		Names: "terraform tofu terragrunt", Traits: SingleDash | SharesOptions, Version: "-v -version", Operands: textOperands, Refine: refineTerraform,
		Options: []Option{
			{Names: "-auto-approve -destroy -no-color -json -input -lock -refresh -refresh-only -upgrade -recursive -check -diff -force"},
			{Names: "-var -var-file -target -replace -state -parallelism -lock-timeout -backend-config", Value: Text},
			{Names: "-out", Value: Touches},
			{Names: "-chdir", Value: Dir},
		},
		Outside:  &Outside{Needs: Credentials, Except: "fmt hclfmt hcl validate", RunsCode: Always},
		Variants: []Spec{{Names: "terraform tofu", Outside: &Outside{Needs: Credentials, Except: "fmt validate", RunsCode: Always}, Outputs: []Outputs{fmtOutputs}}},
		Sub: []Spec{
			{Names: "apply destroy import taint force-unlock", Nature: effect.Mutates, Operands: textOperands},
		},
	},
	{
		Names: "pulumi", Outside: signsInToRun, Traits: SharesOptions, Operands: textOperands,
		Options:        []Option{{Names: "-y|--yes -f|--skip-preview --non-interactive"}, {Names: "-s|--stack --color", Value: Text}, {Names: "-C|--cwd", Value: Dir}},
		SecretOperands: []SecretOperand{{Words: "login"}},
		Sub: []Spec{
			{Names: "up|update destroy|down|dn", Nature: effect.Mutates, Operands: textOperands},
		},
	},
	{
		Names: "aws", Outside: signsIn, Traits: SharesOptions | Abbreviates, Operands: textOperands, Refine: refineAWS,
		Options: []Option{
			{Names: "--no-cli-pager", Traits: Harmless},
			{Names: "--debug --no-paginate --no-verify-ssl --no-sign-request --cli-auto-prompt --no-cli-auto-prompt"},
			{Names: "--profile --region --output --query --endpoint-url --color --ca-bundle --cli-read-timeout --cli-connect-timeout --cli-binary-format", Value: Text},
		},
		Sends: []Send{
			{Words: "ses|sesv2|pinpoint-email send-*|verify-email-*", What: SendsMail},
			{Words: "sns publish|publish-batch|subscribe", What: SendsMessage},
			{Words: "pinpoint*|socialmessaging|chime*|connect send-*|start-outbound-*", What: SendsMessage},
		},
		SetUp: "export-credentials",
		Sub: []Spec{{
			Names: "ses sesv2 sns", Options: awsMessageOptions, Operands: textOperands,
		}, {
			Names: "s3", Traits: SharesOptions, Operands: textOperands,
			Options: []Option{{Names: "--recursive --delete --force --dryrun --quiet"}, {Names: "--include --exclude --acl --content-type --cache-control --storage-class", Value: Text}},
			Sub: []Spec{
				{Names: "cp sync", Nature: effect.Mutates, Operands: mentionedOperands, Last: Touches, Refine: copiesTrees},
				{Names: "mv", Nature: effect.Mutates, Operands: touchedOperands, Refine: copiesTrees},
				{Names: "rm rb", Nature: effect.Mutates, Operands: textOperands},
			},
		}},
	},
	{
		Names: "gcloud", Outside: signsIn, Version: "-v", Operands: textOperands, Refine: refineGcloud,
		Options: []Option{
			{Names: "-q|--quiet --log-http --async"},
			{Names: "--project --account --configuration --billing-project --impersonate-service-account --access-token-file --flags-file " +
				"--format --flatten --filter --limit --verbosity --region --zone", Value: Text},
			{Names: "--data-file", Value: Mentions},
		},
		Sends:    []Send{{Words: "pubsub topics publish", What: SendsMessage}, {Words: "alpha|beta pubsub topics publish", What: SendsMessage}},
		RunsCode: []CodeRunner{{Words: "ssh", Language: effect.Sh, Inline: "--command -c -C"}},
	},
	{
		Names: "gsutil", Outside: signsIn, Traits: SharesOptions, Options: []Option{{Names: "-m -q -r|-R"}, {Names: "-h -o -u -i", Value: Text}}, Operands: textOperands,
		Sub: []Spec{
			{Names: "cp rsync", Nature: effect.Mutates, Operands: mentionedOperands, Last: Touches, Refine: copiesTrees},
			{Names: "mv", Nature: effect.Mutates, Operands: touchedOperands, Refine: copiesTrees},
		},
	},
	{
		Names: "rclone", Outside: signsIn, Traits: SharesOptions, Operands: textOperands,
		Options: []Option{{Names: "-P|--progress -v|--verbose -q|--quiet"}, {Names: "--config --include --exclude --transfers", Value: Text}},
		Sub: []Spec{
			{Names: "copy|copyto sync", Nature: effect.Mutates, Operands: mentionedOperands, Last: Touches, Refine: copiesTrees},
			{Names: "move|moveto", Nature: effect.Mutates, Operands: touchedOperands, Refine: copiesTrees},
			{Names: "cat", Operands: mentionedOperands, Refine: copiesTrees},
		},
	},
	{
		Names: "az", Outside: signsIn, Operands: textOperands,
		Options: []Option{
			{Names: "-y|--yes --debug --verbose --only-show-errors --no-wait"},
			{Names: "-o|--output -g|--resource-group -n|--name -l|--location --query --subscription", Value: Text},
		},
		Sub: []Spec{{Names: "rest", Options: []Option{{Names: "-m|--method -u|--uri|--url -b|--body", Value: Text}}}},
		Sends: []Send{
			{Words: "communication email send", What: SendsMail},
			{Words: "communication sms send*", What: SendsMessage},
			{Words: "communication chat message send", What: SendsMessage},
			{Words: "repos pr create|update|set-vote", What: Notifies},
			{Words: "boards work-item create|update", What: Notifies},
		},
		HTTP: &HTTPClient{Style: ByOptions, Words: "rest", Method: "--method", Address: "--url", Data: "--body"},
	},
	{
		Names: "fly flyctl", Outside: deploys, Options: []Option{{Names: "-a|--app -c|--config -t|--access-token", Value: Text}}, Operands: textOperands,
		RunsCode: []CodeRunner{{Words: "ssh", Language: effect.Sh, Inline: "--command -c -C"}}, SecretOperands: []SecretOperand{{Words: "secrets set", InPairs: true}},
	},
	{Names: "heroku", Outside: signsIn, Version: "-v", Options: []Option{{Names: "-a|--app -r|--remote", Value: Text}}, Operands: textOperands},
	{
		Names: "vercel vc", Outside: deploys, Version: "-v", Options: []Option{{Names: "--prod -y|--yes"}, {Names: "-t|--token -S|--scope --cwd", Value: Text}}, Operands: textOperands,
		Variants: []Spec{{Names: "vercel", Outside: deploys, Passwords: &Passwords{Options: "-t"}}},
	},
	{
		Names: "wrangler", Outside: deploys, Version: "-v", Options: []Option{{Names: "-c|--config -e|--env --cwd", Value: Text}}, Operands: textOperands,
		ProjectFiles: []ProjectFile{{Names: "node_modules/wrangler"}},
	},
	{Names: "firebase", Outside: deploys, Version: "-V", Options: []Option{{Names: "-P|--project -c|--config --token --only", Value: Text}}, Operands: textOperands},
}

var awsMessageOptions = []Option{{Names: "--to --cc --bcc --from --destination --subject --text --message --phone-number --topic-arn", Value: Text}}

var kubectlExecOptions = []Option{{Names: "-i|--stdin -t|--tty -q|--quiet --rm --command"}, {Names: "--image --restart --env --target", Value: Text}}

// kubernetesKinds lists the spellings of the kinds that rules name. The first is canonical.
var kubernetesKinds = []string{
	"pod pods po", "namespace namespaces ns", "deployment deployments deploy", "service services svc", "secret secrets",
	"configmap configmaps cm", "node nodes no", "statefulset statefulsets sts", "daemonset daemonsets ds", "job jobs",
	"cronjob cronjobs cj", "ingress ingresses ing", "persistentvolume persistentvolumes pv",
	"persistentvolumeclaim persistentvolumeclaims pvc", "customresourcedefinition customresourcedefinitions crd crds",
}

// refineKubectl spells the kind after a verb in one way, so that a rule on "delete namespace" holds for "delete ns".
func refineKubectl(call *Call) {
	at := 1 - len(call.Path) // a verb that the table lacks is the first operand
	if at < 0 || at >= len(call.Operands) || call.Traits.Has(Elsewhere) {
		return
	}
	for _, spellings := range kubernetesKinds {
		if effect.InList(spellings, call.Operands[at].Text) {
			call.Operands[at].Text, _, _ = strings.Cut(spellings, " ")
		}
	}
}

// copiesTrees is for a copy to or from a bucket or a container. Only the side without a colon is on this machine.
func copiesTrees(call *Call) {
	call.Uses = slices.DeleteFunc(call.Uses, func(u Use) bool { return u.Role.IsPath() && isRemote(u.Word.Text) && u.Word.Known() })
	tree := &effect.Tree{Loose: true}
	if !call.Has("--include") { // it can undo an exclude
		for _, pattern := range call.values("--exclude") {
			if strings.HasPrefix(pattern.Text, "*") { // the others hold only in the top folder
				exclude(tree, &tree.Exclude, pattern.Text)
			}
		}
	}
	call.reachBeneath(Mentions, tree)
}

// readsKeyedFiles covers a file that is given as key=path.
func readsKeyedFiles(call *Call) {
	for _, use := range call.Uses {
		if _, file, found := strings.Cut(use.Word.Text, "="); found && use.Role == Mentions {
			call.addUse(Use{Role: Mentions, Word: fileWord(file)})
		}
	}
}

// refineAWS covers file://path, with which any parameter takes its value from a file.
func refineAWS(call *Call) {
	for _, word := range call.givenWords() {
		if scheme, file, _ := strings.Cut(word.Text, "://"); scheme == "file" || scheme == "fileb" {
			call.addUse(Use{Role: Mentions, Word: fileWord(file)})
		}
	}
}

func refineGcloud(call *Call) {
	words := call.OperandsFrom(0)
	if len(words) < 4 || words[0].Text != "storage" || !effect.InList("cp mv rsync", words[1].Text) {
		return
	}
	for _, source := range words[2 : len(words)-1] {
		call.addUse(Use{Role: Mentions, Word: source})
	}
	call.addUse(Use{Role: Touches, Word: words[len(words)-1]})
	copiesTrees(call)
}

// refineTerraform sees apply -destroy as the destroy that it is.
func refineTerraform(call *Call) {
	if len(call.Path) == 1 && call.Path[0] == "apply" && call.Has("-destroy") {
		args := effect.Literal("destroy")
		if call.Has("-auto-approve") {
			args = effect.Literal("destroy", "-auto-approve")
		}
		call.alsoRuns("terraform", args...)
		call.alsoRuns("tofu", args...)
	}
}

func scanKubectlWrapper(call *Call, args []effect.Word) {
	call.addOperands(args, Text)
	before, after, _ := cutAtWord(args, "--")
	kubectl := commandUse("kubectl", slices.Concat(before, after)...)
	kubectl.Doubt = "it is handed to the cluster's own kubectl"
	call.Uses = append(call.Uses, kubectl)
}
