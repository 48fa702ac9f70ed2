package program

import (
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// fetchPrograms make HTTP requests. None is read-only, since each reaches the network.
var fetchPrograms = []Spec{
	{
		Names: "curl", Traits: Abbreviates, Operands: []Role{URL}, Version: "-V -h", Refine: refineCurl,
		Options:   curlOptions,
		HTTP:      &HTTPClient{Style: LikeCurl, Method: "--request", Data: curlData, Uploads: "--upload-file"},
		Passwords: &Passwords{Options: "-u --user -U --proxy-user", After: ":", PlainOptions: "-b --oauth2-bearer"},
	},
	{
		Names: "wget", Traits: Abbreviates, Operands: []Role{URL}, Version: "-V -h", Refine: refineWget,
		Options: []Option{
			{Names: "-q|--quiet -v|--verbose -nv|--no-verbose -nc|--no-clobber -nd|--no-directories " +
				"-np|--no-parent -nH|--no-host-directories -c|--continue -N|--timestamping -S|--server-response " +
				"-k|--convert-links -4 -6 --spider --no-check-certificate --show-progress --https-only " +
				"-r|--recursive -m|--mirror -p|--page-requisites --content-disposition"},
			{Names: "-P|--directory-prefix -t|--tries -T|--timeout -w|--wait -U|--user-agent -l|--level " +
				"-A|--accept -R|--reject -e|--execute --header --method --post-data --body-data --user --password " +
				"--referer --progress --limit-rate --max-redirect --ca-certificate", Value: Text},
			{Names: "-i|--input-file --post-file --body-file --config --load-cookies", Value: ReadsOne},
			{Names: "-O|--output-document -o|--output-file -a|--append-output --save-cookies", Value: Writes},
			{Names: "--use-askpass", Value: ShellCode},
		},
		HTTP: &HTTPClient{Style: ByOptions, Method: "--method", Data: "--post-data --body-data", Uploads: "--post-file --body-file"},
	},
	{
		Names: "http https xh xhs", Operands: []Role{Text}, Refine: refineHTTPie,
		Options: []Option{
			{Names: "-j|--json -f|--form --multipart -h|--headers -b|--body -v|--verbose -q|--quiet -F|--follow " +
				"-S|--stream -d|--download -I|--ignore-stdin --check-status --offline"},
			{Names: "-a|--auth -A|--auth-type -p|--print --pretty --timeout --verify --proxy --session --raw", Value: Text},
			{Names: "-o|--output", Value: Writes},
		},
		HTTP: &HTTPClient{Style: LikeHTTPie, Data: "--raw"}, Passwords: &Passwords{Options: "-a", After: ":"},
		Variants: []Spec{{Names: "xhs", HTTP: &HTTPClient{Style: LikeHTTPie, Data: "--raw"}}},
	},
	{Names: "curlie", Operands: textOperands, Options: curlOptions, Refine: refineCurlie, HTTP: &HTTPClient{Style: LikeHTTPie, Method: "--request", Data: curlData, Uploads: "--upload-file"}},
	{
		Names: "lwp-request POST", Operands: []Role{URL},
		Options: []Option{{Names: "-f -a -P -u -U -s -S -e -E -d"}, {Names: "-m -b -t -i -c -p -H -C -o", Value: Text}},
		HTTP:    &HTTPClient{Style: LikeLWP, Method: "-m"},
	},
}

const curlData = "--data --data-ascii --data-binary --data-raw --data-urlencode --json --form --form-string"

var curlOptions = []Option{
	{Names: "-s|--silent -S|--show-error -f|--fail --fail-with-body --fail-early -L|--location " +
		"--location-trusted -i|--include -I|--head -v|--verbose -k|--insecure -G|--get -g|--globoff " +
		"-N|--no-buffer -n|--netrc -q|--disable -4|--ipv4 -6|--ipv6 -0|--http1.0 --http1.1 --http2 --http3 " +
		"--http2-prior-knowledge --tlsv1.2 --tlsv1.3 --compressed --progress-bar --no-progress-meter " +
		"--path-as-is --raw --create-dirs --retry-all-errors --retry-connrefused --basic --digest --ntlm " +
		"--negotiate -Z|--parallel -R|--remote-time -J|--remote-header-name -O|--remote-name " +
		"--remote-name-all -:|--next --ssl --ssl-reqd"},
	{Names: "-X|--request -H|--header -d|--data --data-ascii --data-binary --data-raw --data-urlencode " +
		"--json -F|--form --form-string --url-query --variable -b|--cookie -w|--write-out -u|--user " +
		"-A|--user-agent -e|--referer -m|--max-time --connect-timeout --retry --retry-delay " +
		"--retry-max-time --max-redirs --max-filesize --limit-rate -r|--range -C|--continue-at -x|--proxy " +
		"-U|--proxy-user --proxy-header --noproxy --socks5 --socks5-hostname --resolve --connect-to " +
		"--interface --proto --proto-default --oauth2-bearer --aws-sigv4 --unix-socket -z|--time-cond " +
		"-y|--speed-time -Y|--speed-limit -Q|--quote --mail-from --mail-rcpt --output-dir --capath " +
		"--cacert -E|--cert --key --netrc-file", Value: Text},
	{Names: "--url", Value: URL},
	{Names: "-K|--config -T|--upload-file --etag-compare", Value: ReadsOne},
	{Names: "-o|--output -D|--dump-header -c|--cookie-jar --trace --trace-ascii --stderr --libcurl " +
		"--etag-save --hsts --alt-svc", Value: Writes},
}

// curlFileValues tells, for each option whose value can name a file, how to find that name.
var curlFileValues = []struct {
	options string
	file    func(value string) string
}{
	{"-d --data-ascii --data-binary --json -H --proxy-header -w", afterLeadingAt},
	{"--data-urlencode --url-query --variable", afterNameAndAt},
	{"-F", formFile},
	{"-b", cookieFile},
}

func afterLeadingAt(value string) string {
	if file, found := strings.CutPrefix(value, "@"); found {
		return file
	}
	return ""
}

func afterNameAndAt(value string) string {
	if at := strings.IndexAny(value, "=@"); at >= 0 {
		return afterLeadingAt(value[at:])
	}
	return ""
}

func formFile(value string) string {
	_, content, _ := strings.Cut(value, "=")
	if strings.IndexAny(content, "@<") != 0 {
		return ""
	}
	file, _, _ := strings.Cut(content[1:], ";")
	return strings.Trim(file, `"`)
}

func cookieFile(value string) string {
	if strings.Contains(value, "=") || !effect.Known(value) {
		return ""
	}
	return value
}

func refineCurl(call *Call) {
	for _, entry := range curlFileValues {
		for option := range strings.FieldsSeq(entry.options) {
			for _, value := range call.values(option) {
				if file := entry.file(value.Text); file != "" {
					call.addUse(Use{Role: ReadsOne, Word: effect.Word{Text: file}})
				}
			}
		}
	}
	for _, format := range call.values("-w") {
		for _, after := range strings.Split(format.Text, "%output{")[1:] {
			file, _, _ := strings.Cut(strings.TrimPrefix(after, ">>"), "}")
			call.addUse(Use{Role: Writes, Word: fileWord(file)})
		}
	}
	folder := call.lastValue("--output-dir", ".").Text
	for _, output := range call.values("-o") {
		if folder != "." && output.Text != "-" {
			call.addUse(Use{Role: Writes, Word: effect.Word{Text: folder + "/" + output.Text}})
		}
	}
	if call.Has("-O", "--remote-name-all") {
		call.addFetched(folder, call.Has("-J"))
	}
}

// addFetched writes into folder a file that is named after each URL, unless the server chooses the names.
func (c *Call) addFetched(folder string, serverNames bool) {
	c.Nature = effect.Mutates
	if serverNames {
		c.addUse(Use{Role: Unpacks, Word: effect.Word{Text: folder}})
		return
	}
	for _, use := range c.UsesOf(URL) {
		address := use.Word.Text
		if end := strings.IndexAny(address, "?#"); end >= 0 {
			address = address[:end]
		}
		name := "index.html"
		if _, file, _ := strings.Cut(strings.Replace(address, "://", "", 1), "/"); file != "" && !strings.HasSuffix(file, "/") {
			name = file[strings.LastIndexByte(file, '/')+1:]
		} else if !effect.Known(address) {
			name = effect.Hole
		}
		c.addUse(Use{Role: Writes, Word: fileWord(beneath(folder, name))})
	}
}

func refineWget(call *Call) {
	if !call.Has("-O", "--spider") {
		serverNames := call.Has("-r", "-m", "-p", "-i", "--content-disposition")
		call.addFetched(call.lastValue("-P", ".").Text, serverNames)
	}
}

// refineHTTPie reads [METHOD] URL ITEM…, where an item such as field@file or field=@file sends a file.
func refineHTTPie(call *Call) {
	operands := call.Operands
	if len(operands) > 1 && consistsOf(operands[0].Text, letters) && operands[0].Text != "localhost" {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		return
	}
	address := operands[0].Word
	if strings.HasPrefix(address.Text, ":") {
		address.Text = "localhost" + address.Text
	}
	call.addUse(Use{Role: URL, Word: address})
	for _, item := range operands[1:] {
		if at := strings.IndexAny(item.Text, ":=@"); at >= 0 {
			if file, _, _ := strings.Cut(afterLeadingAt(strings.TrimLeft(item.Text[at:], ":=")), ";"); file != "" {
				call.addUse(Use{Role: ReadsOne, Word: fileWord(file)})
			}
		}
	}
	if call.Has("--download") && !call.Has("-o") {
		call.addFetched(".", true)
	}
}

// refineCurlie reads HTTPie's operands beside curl's options.
func refineCurlie(call *Call) {
	refineHTTPie(call)
	refineCurl(call)
}
