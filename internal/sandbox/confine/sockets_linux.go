package confine

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// serveSockets makes sockets in the sandbox's network for the supervisor.
func serveSockets(requests channel) {
	for {
		request, err := requests.receive()
		if err != nil {
			return
		}
		if request.topic == tellThread {
			serveTelling(request.text)
			_ = requests.say(tellThread, "")
			continue
		}
		socket, err := unix.Socket(int(request.text[0]), int(request.text[1])|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			_ = requests.say(makeSocket, err.Error())
			continue
		}
		_ = requests.send(message{topic: makeSocket, file: socket})
		_ = unix.Close(socket)
	}
}

// innerNetwork is the sandbox's network, as the supervisor reaches it. A socket stays in the network where it was made.
// The supervisor owns the sandbox's user namespace, so it may bind low ports and add addresses there.
type innerNetwork struct {
	mutex     sync.Mutex
	requests  channel
	addresses atomic.Int32
}

func (n *innerNetwork) socket(family, kind byte) (*os.File, error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if err := n.requests.say(makeSocket, string([]byte{family, kind})); err != nil {
		return nil, err
	}
	answer, err := n.requests.receive()
	if err != nil {
		return nil, err
	}
	if answer.file == noFile {
		return nil, errors.New("making a socket in the sandbox: " + answer.text)
	}
	return os.NewFile(uintptr(answer.file), "socket"), nil
}

// open makes a socket for an address, prepares it, and wraps it.
func open[Socket any](n *innerNetwork, at netip.AddrPort, kind byte, prepare func(int, unix.Sockaddr) error, wrap func(*os.File) (Socket, error)) (socket Socket, err error) {
	family, address := byte(unix.AF_INET6), unix.Sockaddr(&unix.SockaddrInet6{Port: int(at.Port()), Addr: at.Addr().As16()})
	if at.Addr().Is4() {
		family, address = unix.AF_INET, &unix.SockaddrInet4{Port: int(at.Port()), Addr: at.Addr().As4()}
	}
	file, err := n.socket(family, kind)
	if err != nil {
		return socket, err
	}
	defer file.Close()
	if err := use(file, func(descriptor int) error { return prepare(descriptor, address) }); err != nil {
		return socket, &net.OpError{Op: "open", Net: "in the sandbox", Addr: net.TCPAddrFromAddrPort(at), Err: err}
	}
	return wrap(file)
}

func (n *innerNetwork) Listen(at netip.AddrPort) (net.Listener, error) {
	return open(n, at, unix.SOCK_STREAM, func(socket int, address unix.Sockaddr) error {
		if err := errors.Join(unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1), unix.Bind(socket, address)); err != nil {
			return err
		}
		return unix.Listen(socket, unix.SOMAXCONN)
	}, net.FileListener)
}

func (n *innerNetwork) ListenPacket(at netip.AddrPort) (net.PacketConn, error) {
	return open(n, at, unix.SOCK_DGRAM, unix.Bind, net.FilePacketConn)
}

func (n *innerNetwork) Dial(to netip.AddrPort) (net.Conn, error) {
	// Only a server whose queue is full makes a connection over loopback wait.
	timeout := unix.NsecToTimeval(int64(5 * time.Second))
	return open(n, to, unix.SOCK_STREAM, func(socket int, address unix.Sockaddr) error {
		_ = unix.SetsockoptTimeval(socket, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &timeout)
		if err := unix.Connect(socket, address); !errors.Is(err, unix.EISCONN) {
			return err
		}
		return nil
	}, net.FileConn)
}

// configure changes a network interface.
func (n *innerNetwork) configure(name string, change func(socket int, request *unix.Ifreq) error) error {
	request, err := unix.NewIfreq(name)
	if err != nil {
		return err
	}
	socket, err := n.socket(unix.AF_INET, unix.SOCK_DGRAM)
	if err != nil {
		return err
	}
	defer socket.Close()
	return use(socket, func(descriptor int) error { return change(descriptor, request) })
}

func (n *innerNetwork) raiseLoopback() error {
	return n.configure("lo", func(socket int, request *unix.Ifreq) error {
		request.SetUint16(unix.IFF_UP)
		return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
	})
}

func (n *innerNetwork) AddAddress(address netip.Addr) error {
	return n.configure("lo:"+strconv.Itoa(int(n.addresses.Add(1))), func(socket int, request *unix.Ifreq) error {
		if err := errors.Join(request.SetInet4Addr(address.AsSlice()), unix.IoctlIfreq(socket, unix.SIOCSIFADDR, request)); err != nil {
			return err
		}
		// On loopback, the address's whole network would be local otherwise.
		return errors.Join(request.SetInet4Addr([]byte{255, 255, 255, 255}), unix.IoctlIfreq(socket, unix.SIOCSIFNETMASK, request))
	})
}
