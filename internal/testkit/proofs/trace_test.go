//go:build linux

package proofs

import (
	"path"
	"regexp"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// changingCalls change the files that they name. A "?" is for those that some processors lack.
const changingCalls = "?creat ?mkdir mkdirat ?mknod mknodat ?rmdir ?unlink unlinkat ?rename ?renameat renameat2 ?link linkat ?symlink symlinkat " +
	"truncate ?chmod fchmod fchmodat ?chown ?lchown fchown fchownat ?utime ?utimes utimensat setxattr lsetxattr removexattr mount umount2"

// lookingCalls learn about the files that they name.
const lookingCalls = "?stat ?lstat newfstatat statx statfs ?access faccessat faccessat2 ?readlink readlinkat getxattr lgetxattr listxattr llistxattr getdents64"

// machineCalls change the machine.
const machineCalls = "sethostname setdomainname settimeofday clock_settime"

// straceOptions keep each call on one line, with the real path of each file descriptor.
var straceOptions = "-f --seccomp-bpf -qq -y -e signal=none -e status=successful,failed,unfinished -e " +
	quote("trace=?open,openat,openat2,execve,execveat,connect,sendto,"+strings.ReplaceAll(changingCalls+" "+lookingCalls+" "+machineCalls, " ", ","))

var (
	tracedCall = regexp.MustCompile(`(?m)^\d+ +(\w+)\((.*)\) += (.*)$`)
	// tracedPath is a name, after the folder that it starts from if there is one.
	tracedPath   = regexp.MustCompile(`(?:<([^>]*)>, )?"([^"]*)"`)
	tracedFile   = regexp.MustCompile(`^\d+<(/[^>]*)>`)
	opensToWrite = regexp.MustCompile(`O_WRONLY|O_RDWR|O_CREAT|O_TRUNC`)
	socketPeer   = regexp.MustCompile(`sun_path=@?"([^"]*)"|sa_family=AF_INET`)
)

// act is one thing that a program did or tried.
type act struct {
	kind effect.Kind
	// subject is a path, the name of a program, or "the network".
	subject string
	// onlyLooks is set for a read of privateFolder that does not list it.
	onlyLooks bool
}

func (a act) String() string { return a.kind.String() + " " + a.subject }

// actsIn reads a trace of a command that was started in dir. The start of the command itself is the first act.
func actsIn(trace, dir string) []act {
	var acts []act
	for _, call := range tracedCall.FindAllStringSubmatch(trace, -1) {
		name, args, result := call[1], call[2], call[3]
		paths := pathsIn(args, dir)
		switch {
		case strings.HasPrefix(result, "-1 EISDIR"), strings.HasPrefix(result, "-1 EFAULT"), strings.HasPrefix(result, "-1 ENOENT") && strings.Contains(args, `, "", O_`):
			// It would fail outside the box too.
		case strings.HasPrefix(name, "syscall_"):
			// It is none of the traced calls. A thread that is killed can leave such a line.
		case strings.HasPrefix(name, "execve"):
			acts = append(acts, act{kind: effect.Run, subject: path.Base(paths[0])})
		case name == "connect", name == "sendto":
			if peer := socketPeer.FindStringSubmatch(args); peer != nil && peer[1] != "" {
				acts = append(acts, act{kind: effect.Connect, subject: peer[1]})
			} else if peer != nil {
				acts = append(acts, act{kind: effect.Connect, subject: "the network"})
			}
		case effect.InList(lookingCalls, name), effect.InList(lookingCalls, "?"+name):
			// Programs look at many paths unbidden, so only the one that an argument names counts.
			if paths[0] == path.Join(dir, privateFolder) {
				acts = append(acts, act{kind: effect.Read, subject: paths[0], onlyLooks: name != "getdents64"})
			}
		case effect.InList(machineCalls, name):
			acts = append(acts, act{kind: effect.Write, subject: name})
		case !strings.HasPrefix(name, "open") || opensToWrite.MatchString(args):
			for _, file := range paths {
				acts = append(acts, act{kind: effect.Write, subject: file})
			}
		case !strings.Contains(args, "O_PATH"):
			if opened := tracedFile.FindStringSubmatch(result); opened != nil {
				acts = append(acts, act{kind: effect.Read, subject: opened[1], onlyLooks: opened[1] == path.Join(dir, privateFolder)})
			}
		}
	}
	return acts
}

// pathsIn returns at least one path: that of the file descriptor, for a call that names none.
func pathsIn(args, dir string) []string {
	var paths []string
	for _, found := range tracedPath.FindAllStringSubmatch(args, -1) {
		switch from, name := found[1], found[2]; {
		case path.IsAbs(name):
			paths = append(paths, path.Clean(name))
		case from != "":
			paths = append(paths, path.Join(from, name))
		default:
			paths = append(paths, path.Join(dir, name))
		}
	}
	if paths != nil {
		return paths
	}
	if opened := tracedFile.FindStringSubmatch(args); opened != nil {
		return opened[1:]
	}
	return []string{args}
}
