package system

import (
	"cmp"
	"os"
	"os/user"
	"runtime/debug"
	"strconv"
	"sync"
)

// Version returns Wicket's version, also in a program that has it as a library.
func Version() string { return version() }

var version = sync.OnceValue(func() string {
	const module, unknown = "github.com/wicket/wicket", "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, linked := range append(info.Deps, &info.Main) {
			if linked.Path == module {
				return cmp.Or(linked.Version, unknown)
			}
		}
	}
	return unknown
})

// HostName returns the machine's name, or "".
func HostName() string {
	name, _ := os.Hostname()
	return name
}

// UserName returns the name of the account that runs this process, or its number if it has none, as in many containers.
func UserName() string {
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return strconv.Itoa(os.Getuid())
}
