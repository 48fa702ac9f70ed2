package replay

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

const (
	// A batch is large enough that handing it over costs little, and small enough to bound the memory.
	batchCalls, batchBytes = 64, 256 << 10
	// More workers than this would only wait for the one reader.
	maxWorkers = 4
)

// Replay says how recorded calls are judged.
type Replay struct {
	Source  Source
	Machine decide.Machine
	// Current holds the settings as they are, and Changed, unless it is nil, those to compare them with.
	Current, Changed *Policies
	// Mode, if set, replaces the recorded modes.
	Mode settings.Mode
}

// Judged is a call with its decision.
type Judged struct {
	Call
	// Policy and Decision are the changed ones if there is a change. Before is then the current decision, and otherwise the same.
	Policy           *settings.Policy
	Decision, Before decide.Decision
}

type batch struct {
	calls []Judged
	bytes int
	err   error
	done  chan struct{}
}

// Run judges the calls on several cores, and passes them to use in the order of the records. It stops at the first error.
func (r Replay) Run(use func(*Judged) error) (skipped Skipped, err error) {
	r.Machine.Files = remember(r.Machine.Files)
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	work, inOrder, stop := make(chan *batch, 2*workers), make(chan *batch, 2*workers), make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		defer close(work)
		defer close(inOrder)
		skipped = r.readBatches(func(b *batch) bool {
			select {
			case inOrder <- b:
				work <- b
				return true
			case <-stop:
				return false
			}
		})
	})
	for range workers {
		running.Go(func() {
			r := r
			r.Machine.Memo = &decide.Memo{}
			for b := range work {
				for i := 0; i < len(b.calls) && b.err == nil; i++ {
					b.err = r.judge(&b.calls[i])
				}
				close(b.done)
			}
		})
	}
	err = useAll(inOrder, use)
	close(stop)
	running.Wait()
	return skipped, err
}

func (r Replay) readBatches(send func(*batch) bool) Skipped {
	newBatch := func() *batch { return &batch{calls: make([]Judged, 0, batchCalls), done: make(chan struct{})} }
	open := newBatch()
	skipped := r.Source.read(func(call Call) bool {
		call.Mode = cmp.Or(r.Mode, call.Mode)
		open.calls, open.bytes = append(open.calls, Judged{Call: call}), open.bytes+call.size
		if len(open.calls) < batchCalls && open.bytes < batchBytes {
			return true
		}
		full := open
		open = newBatch()
		return send(full)
	})
	send(open)
	return skipped
}

func useAll(batches <-chan *batch, use func(*Judged) error) error {
	for b := range batches {
		<-b.done
		if b.err != nil {
			return b.err
		}
		for i := range b.calls {
			if err := use(&b.calls[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r Replay) judge(j *Judged) (err error) {
	if j.Policy, err = r.Current.Of(j.Project); err != nil {
		return err
	}
	j.Decision = j.Decide(j.Policy, r.Machine, nil)
	j.Before = j.Decision
	if r.Changed == nil {
		return nil
	}
	if j.Policy, err = r.Changed.Of(j.Project); err != nil {
		return err
	}
	j.Decision = j.Decide(j.Policy, r.Machine, nil)
	return nil
}

// Decide judges the call with some further allow rules.
func (c Call) Decide(policy *settings.Policy, machine decide.Machine, granted []*rule.Rule) decide.Decision {
	pipeline := checkpoint.Pipeline{Machine: machine, Load: checkpoint.Fixed(policy), IgnoresAway: true}
	if machine.SandboxOf != nil {
		pipeline.Sandbox = func(*checkpoint.Outcome) *decide.SessionSandbox { return machine.SandboxOf(policy) }
	}
	request := checkpoint.Request{AgentType: c.Agent}
	request.Call.Call = decide.Call{Tool: c.Tool, Input: c.Input, Dir: c.Dir, Mode: c.Mode, Granted: granted}
	if c.InSubagent {
		request.AgentID = c.Agent
	}
	if c.Translated {
		request.Translated = &decide.Translation{}
	}
	return pipeline.Run(context.Background(), request).Decision
}
