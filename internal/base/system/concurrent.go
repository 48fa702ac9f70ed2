package system

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
)

// Await calls a function that Wicket does not control. It returns when ctx ends, even if the function does not,
// and turns a panic into an error.
func Await[T any](ctx context.Context, call func() (T, error)) (T, error) {
	var value, zero T
	done := make(chan error, 1)
	go func() {
		err := errors.New("it did not return")
		defer func() {
			if problem := recover(); problem != nil {
				err = fmt.Errorf("panic: %v", problem)
			}
			done <- err
		}()
		value, err = call()
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return zero, context.Cause(ctx)
	}
}

// Workers spreads the walk through a tree over the processors.
type Workers struct {
	slots   chan struct{}
	running sync.WaitGroup
}

// NewWorkers has a worker for each processor.
func NewWorkers() *Workers { return &Workers{slots: make(chan struct{}, runtime.GOMAXPROCS(0))} }

// Do hands work to a free worker, or else does it at once. The work may call Do.
func (w *Workers) Do(work func()) {
	select {
	case w.slots <- struct{}{}:
		w.running.Go(func() {
			work()
			<-w.slots
		})
	default:
		work()
	}
}

// Wait returns when all work is done.
func (w *Workers) Wait() { w.running.Wait() }
