package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// forges talk to a code host. Nothing that they do is read-only, since it is not local.
var forges = []Spec{
	{
		Names: "gh", Outside: usesForge, Traits: SharesOptions | SubcommandsHelp, Operands: textOperands,
		Options: []Option{
			{Names: "-R|--repo -q|--jq --json --hostname -L|--limit --template", Value: Text},
			{Names: "-y|--yes"},
		},
		Sends: []Send{mergesRequest, postsOnIssue, createsRelease, editsRelease, postsSnippet, {Words: "repo sync|edit", What: ChangesRepository}, createsRepository},
		HTTP:  &forgeAPI, SetUp: completionWords,
		Sub: []Spec{
			{
				Names: "pr", Operands: textOperands,
				Sub: []Spec{
					{Names: "create|new edit comment", Nature: effect.Mutates, Options: ghPostOptions, Operands: textOperands},
					{
						Names: "review", Nature: effect.Mutates, Operands: textOperands,
						Options: []Option{{Names: "-a|--approve -c|--comment -r|--request-changes"}, {Names: "-b|--body", Value: Text}, {Names: "-F|--body-file", Value: Mentions}},
					},
					{
						Names: "merge", Nature: effect.Mutates, Operands: textOperands,
						Options: []Option{
							{Names: "-m|--merge -r|--rebase -s|--squash -d|--delete-branch --admin --auto --disable-auto"},
							{Names: "-b|--body -t|--subject -A|--author-email --match-head-commit", Value: Text},
							{Names: "-F|--body-file", Value: Mentions},
						},
					},
					{Names: "close reopen", Nature: effect.Mutates, Options: ghCloseOptions, Operands: textOperands},
					{Names: "ready checkout|co", Nature: effect.Mutates, Operands: textOperands},
					{Names: "list|ls", Options: ghListOptions, Operands: textOperands},
					{Names: "view", Options: ghViewOptions, Operands: textOperands},
				},
			},
			{
				Names: "issue", Operands: textOperands,
				Sub: []Spec{
					{Names: "create|new edit comment", Nature: effect.Mutates, Options: ghPostOptions, Operands: textOperands},
					{Names: "close reopen", Nature: effect.Mutates, Options: ghCloseOptions, Operands: textOperands},
					{Names: "delete", Nature: effect.Mutates, Operands: textOperands},
					{Names: "list|ls", Options: ghListOptions, Operands: textOperands},
					{Names: "view", Options: ghViewOptions, Operands: textOperands},
				},
			},
			{
				Names: "api", Operands: textOperands, Refine: refineGhAPI,
				Options: []Option{
					{Names: "-i|--include --paginate --slurp --silent --verbose"},
					{Names: "-X|--method -f|--raw-field -F|--field -H|--header -p|--preview -t|--template --cache", Value: Text},
					{Names: "--input", Value: Mentions},
				},
			},
			{
				Names: "release", Operands: textOperands,
				Sub: []Spec{
					{Names: "create|new upload", Nature: effect.Mutates, Options: ghReleaseOptions, Operands: []Role{Text, Mentions}},
					{Names: "edit", Nature: effect.Mutates, Options: ghReleaseOptions, Operands: textOperands},
					{Names: "delete", Nature: effect.Mutates, Operands: textOperands},
					{Names: "download", Options: ghDownloadOptions, Operands: textOperands},
					{Names: "list|ls", Operands: textOperands},
				},
			},
			{
				Names: "repo", Operands: textOperands,
				Sub: []Spec{
					{Names: "create|new", Nature: effect.Mutates, Options: []Option{{Names: "-d|--description -s|--source -r|--remote", Value: Text}, {Names: "--push --private -c|--clone"}}, Operands: textOperands, Refine: pushesIfAsked},
					{Names: "edit", Nature: effect.Mutates, Options: []Option{{Names: "-d|--description --visibility", Value: Text}}, Operands: textOperands},
					{Names: "clone", Nature: effect.Mutates, Operands: []Role{Text, Touches, Text}},
					{Names: "sync", Options: []Option{{Names: "-b|--branch -s|--source", Value: Text}, {Names: "--force"}}, Operands: textOperands},
					{Names: "fork archive delete", Nature: effect.Mutates, Operands: textOperands},
					{Names: "list|ls", Operands: textOperands},
				},
			},
			{
				Names: "gist", Operands: textOperands,
				Sub: []Spec{{
					Names: "create|new", Nature: effect.Mutates, Operands: mentionedOperands,
					Options: []Option{{Names: "-p|--public -w|--web"}, {Names: "-d|--desc -f|--filename", Value: Text}},
				}},
			},
			{Names: "secret variable", Operands: textOperands, Sub: ghSettingCommands},
			{
				Names: "workflow", Operands: textOperands,
				Sub: []Spec{
					{Names: "run", Nature: effect.Mutates, Options: []Option{{Names: "-r|--ref -f|--raw-field -F|--field", Value: Text}}, Operands: textOperands, Refine: readsFieldFiles},
					{Names: "list|ls", Operands: textOperands},
				},
			},
			{
				Names: "run", Operands: textOperands,
				Sub: []Spec{
					{Names: "download", Options: ghDownloadOptions, Operands: textOperands},
					{Names: "rerun cancel delete", Nature: effect.Mutates, Operands: textOperands},
					{Names: "list|ls", Options: []Option{{Names: "-b|--branch -c|--commit -e|--event -s|--status -u|--user -w|--workflow", Value: Text}}, Operands: textOperands},
				},
			},
			{Names: "extension|extensions|ext codespace|cs", Operands: textOperands},
		},
	},
	{
		Names: "glab", Outside: usesForge, Version: "-v", Operands: textOperands,
		Options: []Option{{Names: "-R|--repo -X|--method -t|--title -d|--description -m|--message -f|--raw-field -F|--field -H|--header --input", Value: Text}},
		Sends:   []Send{mergesRequest, postsOnIssue, createsRelease, editsRelease, postsSnippet, createsRepository}, HTTP: &forgeAPI, SetUp: completionWords,
	},
}

// What the clients of code hosts have in common.
var (
	mergesRequest     = Send{Words: "pr|mr|pulls merge|accept|update-branch|rebase|revert", What: ChangesRepository}
	postsOnIssue      = Send{Words: "pr|mr|pulls|issue|issues|incident|discussion create|new|edit|update|comment|note|review|approve|revoke|close|reopen|ready|transfer", What: Notifies, Unless: "--web --dry-run"}
	createsRelease    = Send{Words: "release create|new", What: Publishes, Unless: "--draft"}
	editsRelease      = Send{Words: "release edit|upload", What: Publishes}
	postsSnippet      = Send{Words: "gist|snippet create|new|edit", What: Publishes}
	createsRepository = Send{Words: "repo create|new", What: Publishes, Unless: "--private"}
	forgeAPI          = HTTPClient{Style: PathOnForge, Method: "--method", Data: "--field --raw-field", Uploads: "--input"}
)

var (
	ghPostOptions = []Option{
		{Names: "-d|--draft -f|--fill -w|--web -e|--editor --edit-last --dry-run"},
		{Names: "-t|--title -b|--body -B|--base -H|--head -a|--assignee -l|--label -m|--milestone -p|--project -r|--reviewer -T|--template " +
			"--add-label --remove-label --add-assignee --remove-assignee --add-reviewer --remove-reviewer", Value: Text},
		{Names: "-F|--body-file", Value: Mentions},
	}
	ghCloseOptions    = []Option{{Names: "-d|--delete-branch"}, {Names: "-c|--comment -r|--reason", Value: Text}}
	ghViewOptions     = []Option{{Names: "-c|--comments -w|--web"}, {Names: "-t|--template", Value: Text}}
	ghDownloadOptions = []Option{{Names: "-p|--pattern -n|--name -A|--archive", Value: Text}, {Names: "-D|--dir -O|--output", Value: Touches}}
	ghListOptions     = []Option{
		{Names: "-d|--draft -w|--web"},
		{Names: "-s|--state -S|--search -A|--author -a|--assignee -B|--base -H|--head -l|--label -m|--milestone -t|--template", Value: Text},
	}
	ghReleaseOptions = []Option{
		{Names: "-d|--draft -p|--prerelease --generate-notes --latest --verify-tag --clobber"},
		{Names: "-t|--title -n|--notes --target --tag --notes-start-tag", Value: Text},
		{Names: "-F|--notes-file", Value: Mentions},
	}
	ghSettingCommands = []Spec{
		{
			Names: "set", Nature: effect.Mutates, Operands: textOperands,
			Options: []Option{{Names: "-b|--body -e|--env -o|--org -a|--app -r|--repos -v|--visibility", Value: Text}, {Names: "-f|--env-file", Value: Mentions}},
		},
		{Names: "delete|remove", Nature: effect.Mutates, Operands: textOperands},
		{Names: "list|ls", Operands: textOperands},
	}
)

// refineGhAPI shows the method in one spelling, also where fields imply POST.
func refineGhAPI(call *Call) {
	readsFieldFiles(call)
	for i := range call.Flags {
		if flag := &call.Flags[i]; flag.Is("--method") && flag.Value.Known() {
			flag.Value.Text = strings.ToUpper(strings.TrimPrefix(flag.Value.Text, "="))
			if !effect.InList("GET HEAD", flag.Value.Text) && !isGraphQL(call) {
				call.Nature = effect.Mutates
			}
		}
	}
	// A GraphQL query is posted too, and changes nothing.
	hasBody := len(call.values("--field", "--raw-field", "--input")) > 0
	if hasBody && !call.Has("--method") && !isGraphQL(call) {
		call.imply("--method")
		method := &call.Flags[len(call.Flags)-1]
		method.Value.Text, method.HasValue, call.Nature = "POST", true, effect.Mutates
	}
	call.addMerge()
}

// addMerge lists the gh pr merge that a request to merge a pull request amounts to.
func (c *Call) addMerge() {
	if len(c.Operands) == 0 {
		return
	}
	endpoint, _, _ := strings.Cut(c.Operands[0].Text, "?")
	_, rest, _ := strings.Cut(endpoint, "/pulls/")
	number, merges := strings.CutSuffix(rest, "/merge")
	namesMutation := func(w effect.Word) bool { return strings.Contains(w.Text, "mergePullRequest") }
	switch {
	case merges && c.Nature == effect.Mutates:
		c.alsoRuns("gh", effect.Literal("pr", "merge", number)...)
	case isGraphQL(c) && slices.ContainsFunc(c.values("--field", "--raw-field"), namesMutation):
		c.alsoRuns("gh", effect.Literal("pr", "merge")...)
	}
}

func pushesIfAsked(call *Call) {
	if call.Has("--push") {
		call.alsoRuns("git", effect.Literal("push")...)
	}
}

func isGraphQL(call *Call) bool { return len(call.Operands) > 0 && call.Operands[0].Text == "graphql" }

func readsFieldFiles(call *Call) {
	for _, field := range call.values("--field") {
		_, value, _ := strings.Cut(field.Text, "=")
		if file, found := strings.CutPrefix(value, "@"); found && file != "-" {
			call.Uses = append(call.Uses, Use{Role: Mentions, Word: effect.Word{Text: file}})
		}
	}
}
