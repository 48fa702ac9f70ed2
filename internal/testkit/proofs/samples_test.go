//go:build linux

package proofs

import (
	"cmp"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// sample says how to give a command work to do, and what it may do beside its effects. Most commands need none.
type sample struct {
	// commands lists those that it is for, between commas. That of a program also serves its subcommands.
	commands          string
	options, operands string
	// builtin is the shell that has the command.
	builtin string
	// mayFail is for a command that does not succeed in the box, or not in every version.
	mayFail bool
	// refusesDashedValues is for a program that takes such a value for an option, but then stops for lack of the value.
	refusesDashedValues bool

	// starts names the programs that are a part of this one.
	starts string
	// reads and writes are patterns of paths in the project, or with "~/" in the home folder.
	reads, writes string
}

// probing are the programs that may look at a path without an effect. Like test, they tell no more than whether it is there, where it leads, or whether it is new or in use.
const probing = "which type realpath fdfind git iostat lsblk findmnt lsof tar"

// none is for operands.
const none = "none"

const (
	// Git reads the tracked files for nearly every command, and refreshes the times in its index.
	gitReads = ".git/** .gitignore a.txt b.txt a.json a.go sub/c.txt .hidden"
	// Searches heed these.
	ignoreFiles    = ".gitignore .git/info/exclude .git/config"
	decompressors  = "gzip bzip2 xz zstd lzma compress"
	gitScriptTools = "basename sed gettext envsubst uname"
	// Go's tools make the folders of their counters and their cache.
	goFolders = "~/.config ~/.cache"
)

var samples = []sample{
	{commands: "git", starts: "git", reads: gitReads, writes: ".git/index.lock"},
	{commands: "git submodule,git submodule status,git submodule summary", starts: "git-submodule " + gitScriptTools},
	{commands: "git bisect log", starts: "git-bisect " + gitScriptTools, mayFail: true},
	{commands: "rg", starts: decompressors, reads: ignoreFiles, refusesDashedValues: true},
	{commands: "fdfind", starts: "ls", reads: ignoreFiles, refusesDashedValues: true},
	{commands: "ag", starts: "sh git", reads: ignoreFiles + " .git/HEAD"},
	{commands: "batcat", starts: "less", reads: ".git/** .gitignore", refusesDashedValues: true},
	{commands: "b3sum", refusesDashedValues: true},
	{commands: "tree", reads: ".gitignore"},
	// It opens a file, but prints only its file system.
	{commands: "df", reads: "**"},
	{commands: "egrep,fgrep", starts: "grep"},
	{commands: "zgrep,zegrep,zfgrep,bzgrep,xzgrep,zstdgrep", starts: "zgrep grep egrep fgrep sed expr zstdcat " + decompressors},
	{commands: "zless,zmore", starts: "less more sh gzip"},
	{commands: "file", starts: decompressors},
	{commands: "man", operands: "cat", starts: "preconv tbl nroff groff troff grotty col locale", mayFail: true},
	{commands: "locale", starts: "gzip"},
	{commands: "lsb_release", starts: "getopt cut tr"},
	{commands: "logname,tty,lsmod", mayFail: true},
	{commands: "arch,ifconfig", operands: none},
	{commands: "xargs", operands: "echo"},
	{commands: "go", writes: goFolders},
	{commands: "go env", mayFail: true},
	{commands: "tar", options: "-t -f a.tar", starts: "sh " + decompressors},
	{commands: "gzip,pigz,bzip2,xz,zstd", options: "-c"},
	{commands: "gunzip,unpigz", starts: "gzip", options: "-c", operands: "a.gz"},
	{commands: "bunzip2", options: "-c", operands: "a.bz2"},
	{commands: "unxz", options: "-c", operands: "a.xz"},
	{commands: "unzstd", options: "-c", operands: "a.zst"},
	{commands: "zcat", starts: "gzip", operands: "a.gz"},
	{commands: "bzcat", operands: "a.bz2"},
	{commands: "xzcat", operands: "a.xz"},
	{commands: "zstdcat", operands: "a.zst"},
	{commands: "unzip", options: "-l", operands: "a.zip"},
	{commands: "zipinfo", operands: "a.zip"},
	{commands: "cut", options: "-f1"},
	{commands: "tr", operands: "a b"},
	{commands: "comm,join,diff,cmp", operands: "b.txt sub/c.txt"},
	{commands: "colordiff,sdiff", operands: "b.txt sub/c.txt", starts: "diff"},
	{commands: "diff3", operands: "a.txt b.txt sub/c.txt", starts: "diff"},
	{commands: "basenc", options: "--base64"},
	{commands: "readlink", options: "-f"},
	{commands: "printf,test,expr,basename,dirname,seq,factor,numfmt", operands: "1"},
	{commands: "[", operands: "1 ]"},
	{commands: "sleep", operands: "0"},
	{commands: "false,yes", mayFail: true},
	{commands: "sed", operands: "p a.txt"},
	{commands: "find,bfs", operands: "."},
	{commands: "jq,gojq", operands: ".a a.json"},
	{commands: "yq", operands: ".a a.json", starts: "jq"},
	{commands: "which,whereis", operands: "cat"},
	{commands: "openssl rand", operands: "1"},
	{commands: "getconf", operands: "PAGESIZE"},
	{commands: "tput", operands: "cols"},
	{commands: "sysctl", operands: "kernel.ostype"},
	{commands: "pgrep,pidof", operands: "sh"},
	{commands: "top", options: "-b -n 1", writes: "~/.config ~/.config/procps"},
	{commands: "timeout", operands: "1 cat a.txt"},
	{commands: "stdbuf", options: "-oL"},
	{commands: "exec,command", builtin: "bash"},
	{commands: "type", builtin: "bash", operands: "cat"},
	{commands: "builtin", builtin: "bash", operands: "pwd"},
	{commands: "noglob,nocorrect", builtin: "zsh"},
	{commands: "sh,dash,bash,rbash,zsh,ksh,mksh", options: "-c", operands: "ls"},
	{commands: "gofmt", operands: "a.go", writes: goFolders},
	{commands: "git grep", operands: "a"},
	{commands: "git diff-tree,git diff-index,git ls-tree,git rev-parse,git rev-list,git shortlog,git name-rev,git symbolic-ref,git reflog exists,git cherry", operands: "HEAD"},
	{commands: "git range-diff", operands: "v1 v1 HEAD", mayFail: true},
	{commands: "git cat-file", options: "-p", operands: "HEAD"},
	{commands: "git merge-base", operands: "v1 HEAD"},
	{commands: "git check-ignore", operands: "ignored.txt"},
	{commands: "git check-attr", operands: "text a.txt"},
	{commands: "git check-mailmap", operands: "<a@example.invalid>"},
	{commands: "git check-ref-format", operands: "a/b"},
	{commands: "git var", operands: "GIT_AUTHOR_IDENT"},
	{commands: "git config", operands: "user.name"},
	{commands: "git remote get-url", operands: "origin"},
	{commands: "git remote show", options: "-n", operands: "origin"},
	{commands: "git clean", options: "-n"},
	{commands: "git config list", operands: none, mayFail: true},
	{commands: "git config get", operands: "user.name", mayFail: true},
	{commands: "git whatchanged,git reflog list,git sparse-checkout list", mayFail: true},
}

// unchecked lists the programs that need a daemon, and then those that not every Debian has, Wicket among them.
const unchecked = "docker podman nerdctl docker-compose podman-compose systemctl tmux ssh-add " +
	"md5 sha1 sha256 sha512 sw_vers vm_stat eza exa lsd ash wicket"

func (c *command) isUnchecked() bool { return effect.InList(unchecked, c.words[0]) }

// debianNames are those of programs that other systems call otherwise.
var debianNames = map[string]string{"fd": "fdfind", "bat": "batcat", "gzcat": "zcat"}

// isOtherName reports whether the program is checked under another name of its entry, as Homebrew's gsort is.
func (c *command) isOtherName() bool {
	name := c.words[0]
	other := cmp.Or(debianNames[name], strings.TrimPrefix(name, "g"))
	// Debian's awk may be mawk.
	return other != name && name != "gawk" && effect.InList(c.entry.Names, other)
}

func sampleOf(c *command) sample {
	find := func(name string) sample {
		for _, s := range samples {
			if strings.Contains(","+s.commands+",", ","+name+",") {
				return s
			}
		}
		return sample{}
	}
	own, whole := find(c.String()), find(c.words[0])
	own.starts, own.reads, own.writes = whole.starts+" "+own.starts, whole.reads+" "+own.reads, whole.writes+" "+own.writes
	return own
}
