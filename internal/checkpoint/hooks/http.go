package hooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/system"
)

// post runs an HTTP hook.
func (r *run) post(ctx context.Context, j *job) {
	ctx, cancel := context.WithTimeoutCause(ctx, j.hook.Timeout, fmt.Errorf("it timed out after %v", j.hook.Timeout))
	defer cancel()
	request, err := r.request(ctx, j)
	if err != nil {
		j.Failure = err.Error()
		return
	}
	var content []byte
	j.Status, content, err = send(request)
	body := trimmed(content)
	defer j.warnOfLostDeny(body)
	switch {
	case err != nil && ctx.Err() != nil:
		j.Failure = context.Cause(ctx).Error()
	case err != nil:
		j.Failure = fmt.Sprintf("the request failed: %v", err)
	case len(content) > maxOutputBytes:
		j.refuseUnread(errTooLong)
	case j.Status/100 != 2:
		j.Failure = fmt.Sprintf("the server answered with status %d", j.Status)
	case len(body) == 0:
	case !looksLikeObject(body):
		j.Failure = fmt.Sprintf("the response is not a JSON object: %.80s", body)
	default:
		if err := j.readOutput(body); err != nil {
			j.Failure = err.Error()
		}
	}
}

// send follows no redirect, and stops reading a body once that is too long.
func send(request *http.Request) (status int, body []byte, err error) {
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return 0, nil, failed.Err // without the URL, whose query may hold a token
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxOutputBytes+1))
	return response.StatusCode, body, err
}

func (r *run) request(ctx context.Context, j *job) (*http.Request, error) {
	hook := j.hook.HTTP
	address, err := url.Parse(hook.URL)
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New(`its "url" is not an http or https URL`)
	case r.plan.AllowedURLs != nil && !slices.ContainsFunc(r.plan.AllowedURLs, func(pattern string) bool { return allowsURL(pattern, address) }):
		return nil, errors.New("its URL is not in allowedHttpHookUrls")
	}
	env := r.environment()
	lookUp := func(name string) string {
		if !slices.Contains(hook.AllowedEnvVars, name) || r.plan.AllowedEnvVars != nil && !slices.Contains(r.plan.AllowedEnvVars, name) {
			j.note("$%s in a header is left empty, because allowedEnvVars or httpHookAllowedEnvVars lacks it", name)
			return ""
		}
		return system.Getenv(env, name)
	}
	address.RawQuery = strings.ReplaceAll(address.RawQuery, " ", "%20")
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(r.payload.text))
	if err != nil {
		return nil, errors.New(`its "url" is not an http or https URL`)
	}
	request.Header.Set("Content-Type", "application/json")
	for _, name := range slices.Sorted(maps.Keys(hook.Headers)) {
		if name == "" || strings.ContainsFunc(name, func(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c) }) {
			return nil, fmt.Errorf("%.40q cannot be the name of a header", name)
		}
		request.Header.Set(name, strings.Map(headerRune, interpolate(hook.Headers[name], lookUp)))
	}
	// The client frames the message.
	for _, name := range []string{"content-length", "transfer-encoding", "connection", "accept-encoding"} {
		request.Header.Del(name)
	}
	request.Host = request.Header.Get("Host")
	return request, nil
}

// headerRune drops control characters, by which a value could start another header.
func headerRune(c rune) rune {
	if c < ' ' && c != '\t' || c == 0x7f {
		return -1
	}
	return c
}

// interpolate replaces $NAME and ${NAME}, where the name is in capitals. Any other $ stays.
func interpolate(text string, lookUp func(string) string) string {
	return regexp.MustCompile(`\$\{[A-Z_][A-Z0-9_]*\}|\$[A-Z_][A-Z0-9_]*`).ReplaceAllStringFunc(text, func(reference string) string {
		return lookUp(strings.Trim(reference, "${}"))
	})
}

// allowsURL matches a pattern part by part, so that a * in its host cannot reach into the path of another host's URL.
func allowsURL(pattern string, address *url.URL) bool {
	scheme, rest, ok := strings.Cut(pattern, "://")
	if !ok {
		return pattern == "*"
	}
	host, path, hasPath := strings.Cut(rest, "/")
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	plainHost := strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
	fitsHost := func(name string) bool { return effect.MatchStars(strings.ToLower(host), name, "*") }
	climbs := slices.Contains(strings.Split(address.Path, "/"), "..")
	return effect.MatchStars(strings.ToLower(scheme), address.Scheme, "*") &&
		(fitsHost(plainHost) || address.Port() == "" && fitsHost(plainHost+defaultPort) || fitsHost(strings.ToLower(address.Host))) &&
		(!hasPath || !climbs && effect.MatchStars("/"+path, address.RequestURI(), "*"))
}

// withoutSecrets returns a URL as it may be shown.
func withoutSecrets(text string) string {
	address, err := url.Parse(text)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
}
