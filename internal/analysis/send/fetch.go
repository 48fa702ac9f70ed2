package send

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/effect"
)

func longName(flag program.Flag) string { return flag.Names[strings.LastIndexByte(flag.Names, '|')+1:] }

// readRequest returns the request as far as options tell, and the method if one is given.
func readRequest(call *program.Call, input string) (r request, method string) {
	client := call.Facts.HTTP
	data, uploads := wordList(client.Data), wordList(client.Uploads)
	for _, flag := range call.Flags {
		switch name, value := longName(flag), flag.Value.Text; {
		case name == client.Method:
			// One writing method is enough, since curl can make several requests.
			if method == "" || !isWriting(method) {
				method = value
			}
		case name == client.Address:
			r.urls = append(r.urls, value)
		case data.has(name) && value == "@-", uploads.has(name) && value == "-":
			r.bodies, input = append(r.bodies, input), "" // it can be read once
		case data.has(name):
			r.bodies = append(r.bodies, value)
		case uploads.has(name):
			r.bodies = append(r.bodies, effect.Hole)
		case name == "--mail-rcpt":
			r.bodies = append(r.bodies, "to="+value)
		}
	}
	r.writes = len(r.bodies) > 0
	if method != "" {
		r.writes = isWriting(method)
	}
	for _, use := range call.UsesOf(program.URL) {
		r.urls = append(r.urls, use.Word.Text)
	}
	return r, method
}

func curlRequest(call *program.Call, input string) request {
	r, method := readRequest(call, input)
	switch {
	case call.Has("--next"):
		r.writes = r.writes || len(r.bodies) > 0
	case call.Has("--get") && method == "":
		r.writes = false
	}
	// A configuration, or a computed word beside the address, may hold any option.
	computed := func(url string) bool { return effect.Fill(url, "") == "" }
	hasAddress := len(slices.DeleteFunc(slices.Clone(r.urls), computed)) > 0
	r.writes = r.writes || call.Has("--config") || method == "" && hasAddress && slices.ContainsFunc(r.urls, computed)
	host, readsInput := "", false
	for _, flag := range call.Flags {
		if name, value, _ := strings.Cut(flag.Value.Text, ":"); flag.Is("--header") && strings.EqualFold(name, "host") && host == "" {
			host = strings.TrimSpace(value)
		}
		readsInput = readsInput || flag.Is("--config") && flag.Value.Text == "-"
	}
	if to := parseAddress(wordAt(r.urls, 0)); host != "" && !to.loopback() {
		r.urls = append(r.urls, host+to.path)
	}
	if readsInput {
		r.urls = append(r.urls, strings.FieldsFunc(input, func(char rune) bool { return strings.ContainsRune("\"= \t\n", char) })...)
	}
	return r
}

// httpieRequest reads HTTPie's [METHOD] URL ITEM…, which posts if it has data.
func httpieRequest(call *program.Call, input string) request {
	r, method := readRequest(call, input)
	if len(call.Operands) == 0 || call.Has("--offline") {
		return request{}
	}
	items := call.Operands[1:]
	if len(items) > 0 && strings.HasSuffix(lastOf(r.urls), items[0].Text) {
		items, method = items[1:], call.Operands[0].Text
	} else if len(items) > 0 && !call.Operands[0].Known() {
		r.urls, r.writes = append(r.urls, items[0].Text), true // the first word may be the method
	}
	var query details
	query.addBody(parseAddress(wordAt(r.urls, 0)).query)
	for _, item := range items {
		at := strings.IndexAny(item.Text, ":=@")
		if at < 0 {
			continue
		}
		// Name:value is a header, and name==value a part of the query.
		switch key, rest := item.Text[:at], item.Text[at:]; {
		case strings.HasPrefix(rest, "=="):
			query.add(key, rest[len("=="):])
		case rest[0] != ':' || strings.HasPrefix(rest, ":="):
			r.bodies = append(r.bodies, key+"="+strings.TrimLeft(rest, ":="))
		}
	}
	readsInput := !call.Has("--ignore-stdin")
	if input != "" && readsInput {
		r.bodies = append(r.bodies, input)
	}
	// Without a terminal HTTPie posts even an empty input. That is meant as a read, unless the query is fit for a send.
	r.writes = r.writes || len(r.bodies) > 0 || readsInput && query.hasAny("To Amount Subject")
	if method != "" {
		r.writes = isWriting(method)
	}
	return r
}

// libwwwRequest reads lwp-request, whose body is its input. Called as POST, it needs no option for that.
func libwwwRequest(name string, call *program.Call, input string) request {
	r, method := readRequest(call, input)
	r.bodies, r.writes = []string{input}, r.writes || method == "" && name == "POST"
	return r
}

// tweetRequest reads the clients of X, which take a path on its API.
func tweetRequest(call *program.Call, input string) request {
	r, _ := readRequest(call, input)
	for _, operand := range call.Operands {
		r.urls = append(r.urls, onHost("api.x.com", operand.Text))
	}
	return r
}

// forgeRequest reads gh api and glab api. Any server that they reach is a forge, so the public one stands for it.
func forgeRequest(call *program.Call, endpoint, input string) (Send, bool) {
	r, _ := readRequest(call, input)
	r.urls = []string{onHost("api.github.com", endpoint)}
	found, ok := Finder{}.request(r)
	if ok {
		found.What = "writes to a code host"
		found.Details = append(found.Details, effect.Detail{Label: "Endpoint", Text: effect.Display(endpoint)})
	}
	return found, ok
}

// onHost puts the path of an endpoint, which may be a whole address, on a host.
func onHost(host, endpoint string) string {
	if strings.Contains(endpoint, "://") {
		endpoint = parseAddress(endpoint).path
	}
	return host + "/" + endpoint
}
