package confine

import (
	"context"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A thread that forks holds its processor, deaf to signals, until the broker has answered the child's exec.
// A raw poll stands in for it here, and an echo for the broker.
func TestNoCollectionKeepsTheBrokerFromAnsweringAStart(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	defer debug.SetGCPercent(debug.SetGCPercent(0))
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	var others sync.WaitGroup
	defer others.Wait()
	defer unix.Close(pair[0])
	others.Go(func() { echo(pair[1]) })
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	others.Go(func() { litter(ctx) })

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for round := range 2000 {
		debug.SetGCPercent(0)
		runtime.Gosched()
		stopCollecting()
		if !isAnsweredWhileHoldingAProcessor(pair[0]) {
			t.Fatalf("start %d got no answer", round)
		}
	}
}

func echo(socket int) {
	defer unix.Close(socket)
	for data := make([]byte, 1); ; {
		if count, _ := unix.Read(socket, data); count == 0 {
			return
		}
		_, _ = unix.Write(socket, data)
	}
}

var garbage []byte

// litter pauses, since a processor that is never idle takes no goroutine from the one that is held.
func litter(ctx context.Context) {
	for ctx.Err() == nil {
		for range 20 {
			garbage = make([]byte, 4<<10)
		}
		time.Sleep(time.Microsecond)
	}
}

func isAnsweredWhileHoldingAProcessor(socket int) bool {
	defer restoreSignalMask(setSignalMask(unix.SIGURG, unix.SIGPROF))
	data, wanted, patience := make([]byte, 1), unix.PollFd{Fd: int32(socket), Events: unix.POLLIN}, unix.Timespec{Sec: 20}
	_, _, _ = unix.RawSyscall(unix.SYS_WRITE, uintptr(socket), uintptr(unsafe.Pointer(&data[0])), 1)
	ready, _, _ := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&wanted)), 1, uintptr(unsafe.Pointer(&patience)), 0, 0, 0)
	_, _ = unix.Read(socket, data)
	return ready == 1
}
