package mcpproxy

import (
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/decide"
)

// request is a message that is judged.
type request struct {
	message
	// names starts with the one that the request goes by unless another restricts it.
	names []checkpoint.Name
}

func readRequest(server string, m message) (r request, err error) {
	r.message = m
	if _, err := m.fields.Object("params"); err != nil {
		return r, err
	}
	if err := checkSpelling(m.params, "name", "arguments", "uri", "requestState", "inputResponses"); err != nil {
		return r, err
	}
	if m.method == methodReadResource {
		r.names, err = readResource(server, m.params)
	} else {
		r.names, err = readToolCall(server, m.params)
	}
	return r, err
}

func readToolCall(server string, params object.Object) ([]checkpoint.Name, error) {
	name, err := requiredText(params, "name")
	if err != nil {
		return nil, err
	}
	arguments := noArguments()
	if params.Has("arguments") {
		arguments, err = params.Object("arguments")
	}
	return toolNames(server, name, arguments), err
}

func noArguments() object.Object {
	empty, _ := object.Parse([]byte("{}")) // it is valid
	return empty
}

func requiredText(params object.Object, name string) (string, error) {
	text, err := params.Text(name)
	switch {
	case err != nil:
		return "", err
	case text == "":
		return "", fmt.Errorf("%s is missing", name)
	case strings.Contains(text, "\x00"):
		return "", fmt.Errorf("%s holds a NUL", name)
	}
	return text, nil
}

// toolNames adds to Claude Code's name the one that the server has, which is what people who use other clients will write in a rule.
func toolNames(server, tool string, input object.Object) []checkpoint.Name {
	names := []checkpoint.Name{{Tool: client.MCPName(server, tool), Input: input}}
	if asSent := "mcp__" + server + "__" + tool; asSent != names[0].Tool {
		names = append(names, checkpoint.Name{Tool: asSent, Input: input, OnlyRules: true})
	}
	return names
}

// readResource names a read as a tool of its server, as Claude Code's tool for it, and as the read or fetch that its URI stands for.
func readResource(server string, params object.Object) ([]checkpoint.Name, error) {
	uri, err := requiredText(params, "uri")
	if err != nil {
		return nil, err
	}
	// With the server and the URI in every input, a grant is for this read alone.
	input, err := object.Parse(object.Of("server", server).Edited(map[string][]byte{"uri": params.Raw("uri")}))
	if err != nil {
		return nil, err
	}
	names := toolNames(server, "", input)
	for i := range names {
		names[i].Tool += methodReadResource // its slash stays, so that no real tool has this name
	}
	names = append(names, checkpoint.Name{Tool: "ReadMcpResourceTool", Input: input})
	tool, subjects := targets(uri)
	for _, subject := range subjects {
		if strings.Contains(subject, "\x00") {
			return nil, errors.New("uri holds a NUL")
		}
		withSubject, err := object.Parse(input.Edited(map[string][]byte{decide.SubjectField(tool): []byte(object.Quote(subject))}))
		if err != nil {
			return nil, err
		}
		names = append(names, checkpoint.Name{Tool: tool, Input: withSubject})
	}
	return names, nil
}

// targets returns Claude Code's tool for what a URI points at, and the paths or URLs that it may mean.
func targets(uri string) (tool string, subjects []string) {
	// As URL parsers do.
	tidied := strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(strings.TrimFunc(uri, func(c rune) bool { return c <= ' ' }))
	scheme, rest, hasScheme := strings.Cut(tidied, ":")
	switch {
	case strings.EqualFold(scheme, "http") && hasScheme, strings.EqualFold(scheme, "https") && hasScheme:
		return "WebFetch", []string{tidied}
	case strings.EqualFold(scheme, "file") && hasScheme:
		return "Read", filePaths(rest)
	case !hasScheme || strings.Contains(scheme, "/") || filepath.IsAbs(uri):
		return "Read", []string{uri}
	}
	return "", nil
}

// filePaths lists the readings of what follows "file:". Some servers parse the URL, and others only cut off its start.
func filePaths(rest string) []string {
	parsed := strings.ReplaceAll(rest, `\`, "/")
	if end := strings.IndexAny(parsed, "?#"); end >= 0 {
		parsed = parsed[:end]
	}
	cut := []string{strings.TrimPrefix(rest, "//"), strings.TrimPrefix(parsed, "//")}
	if afterSlashes, hasHost := strings.CutPrefix(parsed, "//"); hasHost {
		_, parsed, _ = strings.Cut(afterSlashes, "/")
	}
	var paths []string
	for _, spelled := range append([]string{"/" + strings.TrimPrefix(parsed, "/")}, cut...) {
		for _, path := range [...]string{unescaped(spelled), spelled} {
			if onDrive := strings.TrimPrefix(path, "/"); filepath.VolumeName(onDrive) != "" {
				path = onDrive
			}
			if path != "" && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// unescaped leaves a bad escape as it is and goes on, as servers do; url.PathUnescape would give up.
func unescaped(text string) string {
	var plain []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if decoded, err := hex.DecodeString(text[i+1 : i+3]); err == nil {
				plain, i = append(plain, decoded...), i+2
				continue
			}
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}
