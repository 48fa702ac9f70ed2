// Package startup makes a short-lived process start faster. It is imported for that effect alone.
//
// It imports next to nothing, so that it is initialised before the packages that parse and compile as they start.
package startup

func init() { growStack(0) }

// growStack makes the runtime enlarge the stack once, while it is shallow. Doubling it step by step
// deep in a parser reads the tables of every function on it, a tenth of a hook's page faults.
//
//go:noinline
func growStack(index int) byte {
	if index == 0 {
		return 0
	}
	var frame [40 << 10]byte
	frame[index] = 1
	return frame[index/2]
}
