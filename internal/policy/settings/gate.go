package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"github.com/wicket/wicket/internal/policy/rule"
)

const (
	defaultGrantTTL = 180 * time.Second
	maxGrantTTL     = 24 * time.Hour
)

// UnlessSending is the specifier of an exempt MCP tool or server whose recognised sends still wait.
const UnlessSending = "unless-sending"

// SendGate is the wicket.sendGate setting of all layers.
type SendGate struct {
	// Enabled is nil when the gate is off, and otherwise says where it was switched on.
	Enabled *rule.Position
	// NeedsCode is set by "approval": "code". Otherwise the client asks.
	NeedsCode bool
	// TTL is how long a grant lasts.
	TTL time.Duration
	// Hosts and Rules are further sends. The rules match as ask rules do.
	Hosts []string
	Rules []*rule.Rule
	// Exempt holds the sends that need no person. They match as allow rules do.
	Exempt []*rule.Rule
}

// gateSetting is one file's say on the gate. The zero value of a field means that the file has none.
type gateSetting struct {
	SendGate
	disables, prompts bool
}

func (f *file) readGate(options *hujson.Value) {
	if kindOf(options) != objectKind {
		f.warn(options, BadValue, `"sendGate" must be an object, such as {"enabled": true}`)
		f.readRestriction(options, &f.gate.Enabled)
	}
	for key, value := range f.members(options) {
		f.readGateOption(key, value)
	}
}

func (f *file) readGateOption(key string, value *hujson.Value) {
	gate := &f.gate
	switch key {
	case "enabled":
		f.warnUnless(booleanKind, key, value)
		f.readRestriction(value, &gate.Enabled)
		gate.disables = isFalse(value) && f.loosens(value, "switching the send gate off")
	case "approval":
		if kind := f.str(value); kind != "prompt" && kind != "code" {
			f.warn(value, BadValue, `"approval" must be "prompt" or "code"; it counts as "code"`)
		}
		gate.NeedsCode = gate.NeedsCode || f.str(value) != "prompt"
		gate.prompts = !gate.NeedsCode
	case "ttlSeconds":
		literal, _ := value.Value.(hujson.Literal)
		seconds, err := strconv.Atoi(string(literal))
		if limit := int(maxGrantTTL / time.Second); err != nil || seconds < 1 || seconds > limit {
			f.warn(value, BadValue, fmt.Sprintf(`"ttlSeconds" is skipped because it is not a whole number from 1 to %d`, limit))
			return
		}
		gate.TTL = time.Duration(seconds) * time.Second
	case "hosts":
		f.readGateHosts(value)
	case "rules":
		f.warnUnless(listKind, key, value)
		gate.Rules = f.appendRestrictions(gate.Rules, value, rule.Ask, false)
	case "exempt":
		f.warnUnless(listKind, key, value)
		if rules := f.appendRules(nil, value, rule.Allow, f.source); len(rules) > 0 && f.loosens(value, `"exempt"`) {
			gate.Exempt = rules
		}
	default:
		f.warn(value, BadValue, fmt.Sprintf(`"sendGate" has no option %.40q`, key))
	}
}

func (f *file) readGateHosts(value *hujson.Value) {
	f.warnUnless(listKind, "hosts", value)
	for _, entry := range f.strs(value) {
		// People paste addresses.
		host := strings.TrimSpace(entry)
		if _, rest, isAddress := strings.Cut(host, "://"); isAddress {
			host = rest
		}
		host, _, _ = strings.Cut(host, "/")
		host, _, _ = strings.Cut(strings.TrimPrefix(host, "domain:"), ":")
		if host == "" {
			f.warn(value, BadValue, fmt.Sprintf("the host %.80q is skipped", entry))
			continue
		}
		f.gate.Hosts = append(f.gate.Hosts, host)
	}
}

// mergeGate takes the user's and then the administrator's choices, and lets every other file only tighten them.
func (p *Policy) mergeGate(files []*file) {
	gate := SendGate{TTL: defaultGrantTTL}
	for _, f := range files {
		if !f.mayLoosen() {
			continue
		}
		gate.Enabled = cmp.Or(f.gate.Enabled, gate.Enabled)
		if f.gate.disables && f.gate.Enabled == nil {
			gate.Enabled = nil
		}
		gate.NeedsCode = f.gate.NeedsCode || gate.NeedsCode && !f.gate.prompts
		gate.TTL = cmp.Or(f.gate.TTL, gate.TTL)
		gate.Exempt = slices.Concat(gate.Exempt, f.gate.Exempt)
	}
	for _, f := range files {
		gate.Hosts, gate.Rules = append(gate.Hosts, f.gate.Hosts...), append(gate.Rules, f.gate.Rules...)
		if !f.mayLoosen() {
			gate.Enabled, gate.NeedsCode = cmp.Or(gate.Enabled, f.gate.Enabled), gate.NeedsCode || f.gate.NeedsCode
			gate.TTL = min(gate.TTL, cmp.Or(f.gate.TTL, gate.TTL))
		}
	}
	p.SendGate = gate
}
