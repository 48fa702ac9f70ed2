package send

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/base/effect"
)

// commandOf splits a line at spaces. In a word, "~" is a space and "§" is computed.
func commandOf(line string) *effect.Command {
	command := &effect.Command{}
	for word := range strings.FieldsSeq(line) {
		command.Argv = append(command.Argv, effect.Word{Text: strings.NewReplacer("~", " ", "§", effect.Hole).Replace(word)})
	}
	return command
}

var testFinder = Finder{Hosts: []string{"chat.corp.test", "*.Pay.test"}}

func TestCommandsThatSend(t *testing.T) {
	for line := range strings.Lines(`mail -s hi jo@example.com
		/usr/sbin/sendmail -t
		mail §
		msmtp jo@example.com
		mutt -s hi -- jo@example.com
		swaks --to jo@example.com
		git -C . send-email a.patch
		git send-email --subject --dry-run a.patch
		git send-email --dry-run --no-dry-run a.patch
		git send-email --dry-run § a.patch
		git send-email --smtp-server=localhost a.patch
		swaks --to jo@example.com --server localhost
		swaks --to jo@example.com --server localhost:587
		swaks --to jo@example.com --server smtp.example.com --port 1025
		swaks --to jo@example.com --server localhost:1025 --server smtp.example.com
		msmtp --host=localhost --port=§ jo@example.com
		apprise -b hi
		agent-browser click text=Send
		agent-browser --session a find role button click --name Send
		agent-browser find role button --name=Publish
		agent-browser find text Place~order click
		agent-browser eval document.querySelector('#send').click()
		playwright-cli click #pay-now
		curl -X POST https://api.stripe.com/v1/charges -d amount=500
		curl --json {} https://hooks.slack.com/services/X
		curl -d x https://hooks.slack.com/services/search
		curl -sXPOST https://discord.com/api/webhooks/1/x
		curl -F text=hi https://api.mailgun.net/v3/example.com/messages
		curl https://api.telegram.org/botX/sendMessage?chat_id=1&text=hi
		curl -G https://slack.com/api/chat.postMessage -d text=hi
		curl https://sns.eu-west-1.amazonaws.com/?Action=Publish
		curl https://hooks.zapier.com/hooks/catch/1/a
		curl -X § https://api.stripe.com/v1/charges
		curl § https://api.stripe.com/v1/charges
		curl -G -X POST https://api.stripe.com/v1/charges
		curl -G a.test --next -d a=1 api.stripe.com/v1/charges
		curl -d a=1 HTTPS://localhost:x@API.Stripe.com.:443/v1/charges
		curl -d a=1 https://api%2estripe。com/v1/charges
		curl -d a=1 https://{a.test,api.stripe.com}/v1/charges
		curl -d a=1 https://discord.com/x/../api/webhooks/1
		curl -d a=1 -H Host:~api.stripe.com https://192.0.2.1/v1/charges
		curl -d a=1 https://api.stripe.com§
		curl -d a=1 https://§.zendesk.com/api/v2/tickets
		curl -d a=1 §/v3/mail/send
		curl -d a=1 §/v1/refunds
		curl -d a=1 https://eu.chat.corp.test/x
		curl -d a=1 https://a.pay.test/search
		curl smtps://smtp.example.com --mail-rcpt jo@example.com -T msg.txt
		curl smtp://localhost --mail-rcpt jo@example.com -T msg.txt
		curl -d @query.json https://api.github.com/graphql
		wget --post-data a=1 https://api.stripe.com/v1/charges
		http POST api.resend.com/emails to=jo@example.com
		xh api.resend.com/emails to:=[]
		curlie POST api.stripe.com/v1/charges
		curlie -sS -X PUT api.github.com/repos/a/b/pulls/1/merge
		curlie -d a=1 api.stripe.com/v1/charges
		lwp-request -m post https://hooks.slack.com/services/X
		POST -c application/json https://hooks.slack.com/services/X
		xurl -X POST /2/tweets -d {}
		twurl -d status=hi /1.1/statuses/update.json
		xurl reply 1 hi
		gog gmail drafts send 1
		gws gmail users messages send --json {}
		gt submit --stack
		git send-email --sendmail-cmd msmtp --smtp-server localhost:1025 a.patch
		gh issue comment 4 -b hi
		gh -R a/b pr new --fill
		gh pr create --title --dry-run
		gh pr create --dry-run=false
		gh pr § 4
		gh pr merge 4
		gh release create v1
		gh api repos/a/b/issues -f title=x
		gh api -X PUT repos/a/b/contents/token
		gh api graphql -f query=mutation{a}
		gh api graphql -f query=§
		glab mr note 4 -m hi
		glab api projects/1/issues -f title=x
		aws ses send-email --to jo@example.com
		aws --region eu-west-1 sns publish --message hi
		aws pinpoint-sms-voice-v2 send-text-message
		az communication email send --to jo@example.com
		az rest --method post --url https://graph.microsoft.com/v1.0/me/sendMail --body @m.json
		aws --endpoint-url https://sns.a.test sns publish --message hi
		aws --endpoint-url http://localhost:4566 sns publish --endpoint-url §
		aws sns publish --topic-arn a --message help
		m365 outlook mail send --to jo@example.com
		acli jira workitem comment create --key A-1 --body hi
		gh repo create a/b --public --source=. --push
		gh repo edit --visibility public
		gh pr comment 4 --body -h
		curl -d body=hi https://git.a.test/api/v4/projects/1/merge_requests/2/notes
		curl -d @c.json §/rest/api/3/issue/A-1/comment
		curl -d @c.json §/repos/a/b/issues/4/comments
		curl -d text=hi https://app.asana.com/api/1.0/tasks/1/stories
		curl -d @m.json https://gmail.googleapis.com/gmail/v1/users/me/drafts/send
		curl -d @m.json https://gmail.googleapis.com/gmail/v1/users/me/messages/§
		curl -X POST https://graph.microsoft.com/v1.0/me/messages/1/reply
		curl -d @m.json https://graph.microsoft.com/v1.0/chats/1/messages
		stripe refunds create --charge ch_1
		twilio api:core:messages:create --to +15550100
		osascript -e tell~application~"Messages" -e send~"hi"~to~buddy~"Jo" -e end~tell`) {
		if _, ok := testFinder.Command("", commandOf(line), ""); !ok {
			t.Errorf("missed: %s", strings.TrimSpace(line))
		}
	}
}

func TestCommandsThatPass(t *testing.T) {
	for line := range strings.Lines(`mail

		mail -f box
		sendmail -bv jo@example.com
		man sendmail
		git send-email --dry-run --to jo@example.com a.patch
		git send-email --annotate --smtp-server localhost --smtp-server-port=1025 a.patch
		swaks --to jo@example.com --server localhost:1025
		swaks --to jo@example.com -s 127.0.0.1 -p 2525
		msmtp --host=localhost --port=1025 jo@example.com
		mailx -S smtp=localhost:1025 -s hi jo@example.com
		sendemail -t jo@example.com -s localhost:1025
		curl smtp://[::1]:1025 --mail-rcpt jo@example.com -T msg.txt
		apprise --dry-run -b hi
		agent-browser click @e2
		agent-browser fill #q send
		agent-browser find text Send hover
		agent-browser find label Search fill buy
		agent-browser open https://example.com/send
		git push
		npm publish
		git commit -m fix~sendmail
		grep -rn curl~-X~POST~https://api.stripe.com .
		curl https://api.stripe.com/v1/charges
		curl -G https://api.stripe.com/v1/charges -d limit=3
		curl -X GET https://api.stripe.com/v1/charges -d limit=3
		curl https://api.github.com/repos/a/send
		curl -X POST http://localhost:3000/send -d a=1
		curl -d a=1 http://localhost:§/send
		curl -d url=https://hooks.slack.com/x http://127.0.0.1:8080/config
		curl -d a=1 https://api.stripe.com.a.test/v1/charges
		curl -d a=1 https://api.stripe.com@a.test/v1/charges
		curl -d a=1 https://notslack.com/api/chat.postMessage
		curl -d a=1 §/api/items
		curl -d a=1 §
		curl -d channel=C1 https://slack.com/api/conversations.history
		curl -X POST https://api.telegram.org/bot§/getUpdates
		curl -d grant_type=x https://api-m.paypal.com/v1/oauth2/token
		curl -d {"query":"{viewer{id}}"} https://api.linear.app/graphql
		curl smtp://localhost:1025 --mail-rcpt jo@example.com -T msg.txt
		curl https://chat.corp.test/rooms
		wget https://api.stripe.com/v1/charges
		http api.stripe.com/v1/charges limit==3 Authorization:x
		http GET api.stripe.com/v1/charges a=1
		curlie api.stripe.com/v1/charges limit==3
		lwp-request https://api.stripe.com/v1/charges
		xurl -X GET /2/users/me
		xurl search post
		gog gmail drafts create --to jo@example.com
		gt submit --dry-run
		git send-email -h
		curlie --url
		gh pr view 4 --comments
		gh pr create --help
		gh pr create --dry-run
		gh release create v1 --draft
		gh api repos/a/b/issues
		gh api -X GET search/issues -f q=x
		gh api graphql -f query={viewer{login}} -F n=§
		aws ses list-identities
		aws ses send-email help
		aws sns publish --generate-cli-skeleton
		aws --endpoint-url=http://localhost:4566 sns publish --topic-arn a --message hi
		az rest --url https://graph.microsoft.com/v1.0/me/messages
		gh pr merge -h
		gh repo create a/b --private
		curl https://git.a.test/api/v4/projects/1/merge_requests
		curl -d title=x http://localhost:8929/api/v4/projects/1/issues
		curl -d @q.json §/rest/api/3/search/jql
		curl -d @l.json https://gmail.googleapis.com/gmail/v1/users/me/messages/§/modify
		curl -d @q.json https://www.googleapis.com/calendar/v3/freeBusy
		curl -d @f.json https://graph.microsoft.com/v1.0/me/messages/1/move
		curl -d @q.json https://dev.azure.com/a/b/_apis/wit/wiql
		stripe charges list
		osascript -e display~notification~"send"`) {
		if found, ok := testFinder.Command("", commandOf(line), ""); ok {
			t.Errorf("%s: %v", strings.TrimSpace(line), found)
		}
	}
}

func TestCommandDescriptions(t *testing.T) {
	for _, test := range []struct{ source, line, input, want string }{
		{"", "mail -s hi -c al@a.test jo@a.test §", "", "{sends mail [{To jo@a.test, …} {Cc al@a.test} {Subject hi}]}"},
		{"", "sendmail -t", "To: jo@a.test\n\nTo: nobody", "{sends mail [{To jo@a.test}]}"},
		{"", "nc mx.a.test 25", "RCPT TO:<jo@a.test>\r\nRCPT TO: al@a.test\r\n", "{sends mail [{To jo@a.test, al@a.test}]}"},
		{"", "git send-email --to jo@a.test --subject=hi a.patch", "", "{sends mail [{To jo@a.test} {Subject hi}]}"},
		{"", "curl api.stripe.com/v1/charges -d currency=usd&amount=500", "", "{moves money [{Amount 500} {Currency usd}]}"},
		{"", "curl hooks.slack.com/x -d @-", `{"channel": "ops"}`, "{posts to hooks.slack.com [{Channel ops}]}"},
		{"", "curl -K -", "url = \"https://ntfy.sh/a\"\ndata = hi", "{posts to ntfy.sh []}"},
		{"", "http ntfy.sh/a", "hi", "{posts to ntfy.sh []}"},
		{"", "aws sns publish --phone-number +15550100", "", "{sends a message [{To +15550100}]}"},
		{"", "gh pr merge 4 -R a/b", "", "{changes a shared repository [{Repository a/b}]}"},
		{"", "osascript", `tell application "Mail" to send note`, "{sends mail []}"},
		{`curl -d x "${SLACK_URL}"`, "curl -d x §", "", "{posts to a computed address that looks like a mail, chat or payment service []}"},
		{`curl -d slack "$BASE/stripe"`, "curl -d slack §/stripe", "", "{ []}"},
	} {
		found, _ := Finder{}.Command(test.source, commandOf(test.line), test.input)
		if got := fmt.Sprintf("{%s %v}", found.What, found.Details); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.line, got, test.want)
		}
	}
}
