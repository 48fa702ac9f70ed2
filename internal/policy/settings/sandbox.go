package settings

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tailscale/hujson"

	"github.com/wicket/wicket/internal/policy/rule"
)

// Sandbox is what the "sandbox" keys of all layers say.
type Sandbox struct {
	AllowWrite, DenyWrite, AllowRead, DenyRead []PathValue
	Sockets                                    []PathValue
	// AllSockets is nil unless allowAllUnixSockets is set.
	AllSockets                    *rule.Position
	AllowedDomains, DeniedDomains []Value
	HiddenVariables               []Value
	MaskedVariables, MaskedFiles  []Mask
	// UntouchedDomains are the hosts whose TLS is never ended, and ExtraRoots further certificates to trust inside.
	UntouchedDomains []Value
	ExtraRoots       []PathValue
	// ManagedDomainsOnly and ManagedReadsOnly are nil unless only an administrator may add hosts, or reveal paths.
	ManagedDomainsOnly, ManagedReadsOnly *rule.Position
	// ClientSandbox is nil unless Claude Code's own sandbox is enabled. ClientSandboxIsManaged means that no flag switches it off.
	ClientSandbox          *rule.Position
	ClientSandboxIsManaged bool
	// Excluded are the commands that need the outside of a session's sandbox, each as in a Bash rule.
	Excluded []Value
	// NoWayOut is nil unless allowUnsandboxedCommands is false.
	NoWayOut *rule.Position
	// MayShareProc is set by enableWeakerNestedSandbox.
	MayShareProc bool
	// LocksRepository is set when project and local settings cannot widen the sandbox.
	LocksRepository bool
	// Allow holds those of the policy's allow rules that may widen a sandbox.
	Allow []*rule.Rule
	// Unheeded lists the values that do not count, each with the reason.
	Unheeded []Problem

	variables map[string]string
}

// TrustedVariable returns what the "env" of the user's or the administrator's settings gives a variable.
func (s *Sandbox) TrustedVariable(name string) string { return s.variables[name] }

// HostsKey lists the hosts that a sandbox can reach.
const HostsKey = "sandbox.network.allowedDomains"

// Value is a string in a settings file.
type Value struct {
	Text     string
	Position rule.Position
}

// PathValue is a path in a settings file: an absolute folder or file, and a pattern beneath it, which may be empty.
type PathValue struct {
	Value
	Base, Pattern string
}

// unheededKeys have a meaning in Claude Code's sandbox that Wicket's does not follow.
var unheededKeys = [][2]string{
	{"filesystem.disabled", "files are always confined"},
	{"network.httpProxyPort", "the sandbox uses its own proxy"},
	{"network.socksProxyPort", "the sandbox uses its own proxy"},
	{"network.tlsTerminate.caCertPath", "the sandbox makes a certificate authority for each run"},
	{"credentials.allowPlaintextInject", "a secret is never sent in plain text"},
	{"credentials.sigv4", "requests to AWS are not signed again"},
}

// Sandbox reads the keys when they are first needed, since most calls do not need them.
func (p *Policy) Sandbox() *Sandbox {
	p.sandboxOnce.Do(func() {
		reader := sandboxReader{Sandbox: &p.sandbox, policy: p}
		reader.variables = map[string]string{}
		reader.readLocks()
		for _, f := range p.files {
			reader.read(f)
		}
		reader.settleMasks()
		reader.Allow = slices.DeleteFunc(slices.Clone(p.Allow), reader.isLockedOut)
	})
	return &p.sandbox
}

type sandboxReader struct {
	*Sandbox
	policy *Policy
	// repositoryLock is set when project and local settings cannot widen the sandbox.
	repositoryLock *rule.Position
	// ownDomains are the allowed hosts that no project has added.
	ownDomains []Value
}

// sandboxValue returns the value at a dotted path under "sandbox", or nil.
func (f *file) sandboxValue(path string) *hujson.Value {
	return f.member(f.top("sandbox"), strings.Split(path, ".")...)
}

func (r *sandboxReader) readLocks() {
	for _, f := range r.policy.files {
		if value := f.sandboxValue("allowUnsandboxedCommands"); f.layer.isImposed() && isFalse(value) {
			r.repositoryLock = new(f.position(value))
		}
		if f.layer == Managed {
			f.readRestriction(f.sandboxValue("network.allowManagedDomainsOnly"), &r.ManagedDomainsOnly)
			f.readRestriction(f.sandboxValue("filesystem.allowManagedReadPathsOnly"), &r.ManagedReadsOnly)
		}
	}
	r.repositoryLock = cmp.Or(r.repositoryLock, r.ManagedDomainsOnly)
	r.LocksRepository = r.repositoryLock != nil
}

func (r *sandboxReader) read(f *file) {
	for name, value := range f.members(f.top("env")) {
		if f.mayLoosen() {
			r.variables[name] = f.str(value)
		}
	}
	if f.top("sandbox") == nil {
		return
	}
	if value := f.sandboxValue("enabled"); value != nil && !f.ignored {
		r.ClientSandbox, r.ClientSandboxIsManaged = f.positionIf(isTrue(value), value), f.layer == Managed
	}
	r.DenyWrite = append(r.DenyWrite, r.paths(f, r.values(f, "filesystem.denyWrite"))...)
	r.DenyRead = append(r.DenyRead, r.paths(f, r.values(f, "filesystem.denyRead"))...)
	r.readCredentials(f)
	r.DeniedDomains = append(r.DeniedDomains, r.values(f, "network.deniedDomains")...)

	r.AllowWrite = append(r.AllowWrite, r.paths(f, r.widening(f, "filesystem.allowWrite", nil))...)
	r.AllowRead = append(r.AllowRead, r.paths(f, r.widening(f, "filesystem.allowRead", r.ManagedReadsOnly))...)
	r.Sockets = append(r.Sockets, r.paths(f, r.widening(f, "network.allowUnixSockets", nil))...)
	domains := r.widening(f, "network.allowedDomains", r.ManagedDomainsOnly)
	r.AllowedDomains = append(r.AllowedDomains, domains...)
	if f.mayLoosen() {
		r.ownDomains = append(r.ownDomains, domains...)
	}
	r.Excluded = append(r.Excluded, r.widening(f, "excludedCommands", nil)...)
	if value := f.sandboxValue("allowUnsandboxedCommands"); isFalse(value) {
		r.NoWayOut = new(f.position(value))
	}
	if key := "network.allowAllUnixSockets"; isTrue(f.sandboxValue(key)) && r.mayWiden(f, key, nil) {
		r.AllSockets = new(f.position(f.sandboxValue(key)))
	}
	if key := "enableWeakerNestedSandbox"; isTrue(f.sandboxValue(key)) && r.mayWiden(f, key, nil) {
		r.MayShareProc = true
	}
	for _, unheeded := range unheededKeys {
		if value := f.sandboxValue(unheeded[0]); !f.saysNo(value) && (kindOf(value) != listKind || len(f.strs(value)) > 0) {
			r.skip(f, value, unheeded[0], unheeded[1])
		}
	}
}

func (r *sandboxReader) skip(f *file, value *hujson.Value, key, why string) {
	r.Unheeded = append(r.Unheeded, Problem{Position: f.position(value), Message: fmt.Sprintf("sandbox.%s: %s", key, why), Flaw: BadValue})
}

// values reads a list of strings. A lone string counts as a list of one.
func (r *sandboxReader) values(f *file, key string) []Value {
	list := f.sandboxValue(key)
	entries := slices.Collect(elements(list))
	if kind := kindOf(list); kind != listKind && kind != noKind {
		entries = []*hujson.Value{list}
	}
	var values []Value
	for _, entry := range entries {
		if text := f.str(entry); text != "" {
			values = append(values, Value{Text: text, Position: f.position(entry)})
		} else {
			r.skip(f, entry, key, "an entry must be a string that is not empty")
		}
	}
	return values
}

func (r *sandboxReader) widening(f *file, key string, managedOnly *rule.Position) []Value {
	if values := r.values(f, key); len(values) > 0 && r.mayWiden(f, key, managedOnly) {
		return values
	}
	return nil
}

func (r *sandboxReader) mayWiden(f *file, key string, managedOnly *rule.Position) bool {
	var why string
	switch {
	case f.ignored:
		why = "Claude Code ignores this file, so it only restricts"
	case managedOnly != nil && f.layer != Managed:
		why = "only managed settings count (" + managedOnly.String() + ")"
	case r.repositoryLock != nil && f.layer.inRepository():
		why = "a project cannot widen the sandbox (" + r.repositoryLock.String() + ")"
	case r.policy.mayComeWithRepository(f) && !r.policy.trustsProject():
		why = "it does not count until you start Claude Code in " + r.policy.TrustFolder() + " and trust the folder"
	default:
		return true
	}
	r.skip(f, f.sandboxValue(key), key, why)
	return false
}

func (r *sandboxReader) isLockedOut(allow *rule.Rule) bool {
	layer := CommandLine
	if i := slices.IndexFunc(r.policy.files, func(f *file) bool { return f.source == allow.Source }); i >= 0 {
		layer = r.policy.files[i].layer
	}
	return r.repositoryLock != nil && layer.inRepository() || r.ManagedDomainsOnly != nil && layer != Managed && allow.Tool == "WebFetch"
}

// paths follows the sandbox's own syntax, in which /p is absolute, unlike in a rule.
func (r *sandboxReader) paths(f *file, values []Value) []PathValue {
	places := r.policy.Places
	if f.layer == User {
		places.Project = places.Config
	}
	var paths []PathValue
	for _, value := range values {
		base, pattern := strings.TrimSuffix(value.Text, "**"), ""
		if !strings.HasSuffix(base, "/") {
			base = value.Text
		}
		if strings.ContainsAny(base, "*?[") {
			base, pattern = doublestar.SplitPattern(strings.TrimSuffix(base, "/"))
		}
		paths = append(paths, PathValue{Value: value, Base: places.expand(filepath.FromSlash(base)), Pattern: pattern})
	}
	return paths
}
