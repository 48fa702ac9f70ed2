// Package newhost turns a host that a sandbox refuses into a request for the person, and tells the gateway what they have granted.
//
// Nothing is pushed to a running sandbox. Its gateway asks here about each host that it does not list,
// so a grant holds at once, and only for as long as the settings leave room for it.
package newhost

import (
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint/approval"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/egress"
	"github.com/wicket/wicket/internal/sandbox/plan"
)

// Requests are those of one run or session. They are safe for concurrent use.
type Requests struct {
	// Run is a file name that no other run has.
	Run       string
	IsSession bool
	// Policy returns the settings as they are now.
	Policy func() (*settings.Policy, error)

	mutex sync.Mutex
	// end is nil until a host has waited, so that most runs store nothing.
	end func()
}

// FromSettings returns what the settings say to a sandbox that runs already. With an error it allows nothing.
// Under wicket run, only the key that wicket approve writes adds a host: a command can change whether a project's files count, as by untracking one.
func FromSettings(policy *settings.Policy, isSession bool) (egress.Policy, error) {
	network, err := plan.HostsOf(policy, isSession)
	if err != nil {
		return egress.Policy{}, err
	}
	if !isSession {
		network.Allow = nil
		for _, value := range policy.Sandbox().AllowedDomains {
			if host, err := egress.ParseHost(value.Text, value.Position.String()); err == nil && value.Position.File == policy.Places.UserFile() {
				network.Allow = append(network.Allow, host)
			}
		}
	}
	return network, nil
}

// Network returns the hosts of the settings, with those that are granted.
func (r *Requests) Network() (egress.Policy, *settings.Policy, error) {
	policy, err := r.Policy()
	if err != nil {
		return egress.Policy{}, nil, err
	}
	network, err := FromSettings(policy, r.IsSession)
	if err != nil {
		return egress.Policy{}, nil, err
	}
	for _, text := range (approval.Store{StateDir: policy.Places.State}).GrantedHosts(r.Run) {
		if lacks, _ := network.Lacks(text); lacks {
			host, _ := egress.ParseHost(text, "wicket approve") // Lacks has read it
			network.Allow = append(network.Allow, host)
		}
	}
	return network, policy, nil
}

// Granted is as in egress.Approvals.
func (r *Requests) Granted() (allow, deny []egress.Host) {
	network, _, _ := r.Network() // with an error it allows nothing
	return network.Allow, network.Deny
}

// IsGranted reports whether a host that was refused is allowed by now.
func (r *Requests) IsGranted(host string) bool {
	network, _, _ := r.Network() // with an error it allows nothing
	lacks, err := network.Lacks(host)
	return !lacks && err == nil
}

// Add is Request of egress.Approvals. The command is what the sandbox was given, and the program made the connection.
func (r *Requests) Add(host, command, program string) (id string, isFull bool) {
	network, policy, err := r.Network()
	if lacks, _ := network.Lacks(host); err != nil || !lacks {
		return "", false
	}
	places := policy.Places
	request := approval.HostRequest{
		Time: time.Now(), Host: host, Run: r.Run, IsSession: r.IsSession, Command: masked(command), Program: masked(program),
		Project: places.Project, Config: places.Config, Managed: places.Managed,
	}
	store := approval.Store{StateDir: places.State}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.end == nil {
		r.end, err = store.BeginRun(r.Run, request.Time)
	}
	if err == nil {
		err = store.HoldHost(request)
	}
	if err != nil {
		return "", errors.Is(err, approval.ErrTooManyHosts) // the refusal names the other ways
	}
	return request.ID(), false
}

// Close ends the grants.
func (r *Requests) Close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.end != nil {
		r.end()
		r.end = nil
	}
}

// masked is a command as the log would keep it, and short enough to read.
func masked(command string) string {
	const maxBytes = 1000
	record := journal.Masked(journal.Record{Input: object.Of("command", strings.ToValidUTF8(command, "?")).JSON()})
	input, _ := object.Parse(record.Input) // at worst no command is shown
	command, _ = input.Text("command")
	return effect.Truncate(command, maxBytes)
}
