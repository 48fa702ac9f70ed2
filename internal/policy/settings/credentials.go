package settings

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Mask is a variable or a file whose secret a sandbox replaces with a stand-in. A variable has only the Text of a PathValue.
type Mask struct {
	PathValue
	// Hosts are those that get the secret.
	Hosts []string
	// FollowsAllowed is set if the entry names no hosts, so that a host which is allowed later gets the secret too.
	FollowsAllowed bool
	// Extract finds the secrets, as its first group. If it is nil, the whole value is one.
	Extract *regexp.Regexp
	// MustMatch stops the run if Extract finds nothing.
	MustMatch bool
	// MasksDuplicates also replaces a secret where Extract does not reach.
	MasksDuplicates bool
}

// readCredentials hides whatever it cannot mask.
func (r *sandboxReader) readCredentials(f *file) {
	masks, hidden := r.credentials(f, "credentials.envVars", "name")
	r.MaskedVariables, r.HiddenVariables = append(r.MaskedVariables, masks...), append(r.HiddenVariables, hidden...)

	masks, hidden = r.credentials(f, "credentials.files", "path")
	r.DenyRead = append(r.DenyRead, r.paths(f, hidden)...)
	for _, mask := range masks {
		mask.PathValue = r.paths(f, []Value{mask.Value})[0]
		r.MaskedFiles = append(r.MaskedFiles, mask)
	}

	switch key := "network.tlsTerminate"; {
	case f.mayLoosen():
		r.UntouchedDomains = append(r.UntouchedDomains, r.values(f, key+".excludeDomains")...)
		r.ExtraRoots = append(r.ExtraRoots, r.paths(f, r.values(f, key+".extraCaCertPaths"))...)
	case f.sandboxValue(key) != nil:
		r.skip(f, f.sandboxValue(key), key, "it counts only in user and managed settings")
	}
}

func (r *sandboxReader) credentials(f *file, key, field string) (masks []Mask, hidden []Value) {
	for entry := range elements(f.sandboxValue(key)) {
		value := Value{Text: cmp.Or(f.str(f.member(entry, field)), f.str(entry)), Position: f.position(entry)}
		switch {
		case value.Text == "":
			r.skip(f, entry, key, fmt.Sprintf("an entry must have a %q", field))
		case f.str(f.member(entry, "mode")) != "mask":
			hidden = append(hidden, value)
		default:
			if mask, whyNot := f.readMask(entry, value); whyNot == "" {
				masks = append(masks, mask)
			} else {
				hidden = append(hidden, value)
				r.skip(f, entry, key, value.Text+" is hidden, not masked: "+whyNot)
			}
		}
	}
	return masks, hidden
}

func (f *file) readMask(entry *hujson.Value, value Value) (mask Mask, whyNot string) {
	mask = Mask{
		PathValue: PathValue{Value: value},
		MustMatch: f.str(f.member(entry, "onExtractNoMatch")) == "error", MasksDuplicates: isTrue(f.member(entry, "maskDuplicates")),
	}
	if hosts := f.member(entry, "injectHosts"); hosts != nil {
		mask.Hosts = f.strs(hosts)
		if len(mask.Hosts) == 0 {
			return Mask{}, `"injectHosts" must be a list of hosts`
		}
	}
	if extract := f.member(entry, "extract"); extract != nil {
		var err error
		if mask.Extract, err = regexp.Compile(f.str(extract)); err != nil {
			return Mask{}, `"extract" is not in Go's syntax (` + err.Error() + ")"
		} else if mask.Extract.NumSubexp() == 0 {
			return Mask{}, `"extract" needs a group around the secret`
		}
	}
	switch {
	case !f.mayLoosen():
		return Mask{}, "only user and managed settings can send a secret to a host"
	case f.member(entry, "decode") != nil, f.member(entry, "maskClaims") != nil:
		return Mask{}, "a JWT is not decoded"
	case f.signsForAWS(value.Text):
		return Mask{}, "requests to AWS are not signed again"
	}
	return mask, ""
}

func (f *file) signsForAWS(variable string) bool {
	names := []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"}
	for pair := range elements(f.sandboxValue("credentials.awsPairs")) {
		for _, name := range f.members(pair) {
			names = append(names, f.str(name))
		}
	}
	return slices.Contains(names, variable)
}

// settleMasks lets the highest layer's entry for a name count, and gives one without hosts those that the person allows.
func (r *sandboxReader) settleMasks() {
	for _, list := range [...]*[]Mask{&r.MaskedVariables, &r.MaskedFiles} {
		var settled []Mask
		for _, mask := range *list {
			mask.FollowsAllowed = mask.Hosts == nil
			if mask.FollowsAllowed {
				for _, domain := range r.ownDomains {
					mask.Hosts = append(mask.Hosts, domain.Text)
				}
			}
			isSame := func(other Mask) bool {
				return cmp.Or(other.Base, other.Text) == cmp.Or(mask.Base, mask.Text) && other.Pattern == mask.Pattern
			}
			settled = append(slices.DeleteFunc(settled, isSame), mask)
		}
		*list = settled
	}
}

// NewHostWarning names the masked credentials that go to every host in the user's allowedDomains, or is "".
func (s *Sandbox) NewHostWarning() string {
	var names []string
	for _, mask := range slices.Concat(s.MaskedVariables, s.MaskedFiles) {
		if mask.FollowsAllowed {
			names = append(names, mask.Text)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "A host that you allow can then also get the real value of " + strings.Join(names, ", ") + `. To prevent that, first set "injectHosts" in sandbox.credentials.`
}
