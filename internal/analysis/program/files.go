package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// filePrograms list, create, move and remove files.
var filePrograms = []Spec{
	{
		Names: "ls gls dir vdir", Nature: effect.ReadOnly, Operands: []Role{Lists}, Default: ".",
		Options: []Option{
			{Names: "-a|--all -A|--almost-all --author -b|--escape -B|--ignore-backups -c -C -d|--directory " +
				"-e -f -F --file-type --full-time -g --group-directories-first -G|--no-group " +
				"-h|--human-readable --si -H|--dereference-command-line -i|--inode -k|--kibibytes -l -m " +
				"-n|--numeric-uid-gid -N|--literal -o -O -p -P -q|--hide-control-chars --show-control-chars " +
				"-Q|--quote-name -r|--reverse -s|--size -S -t -u -U -v -W -x -X -Z|--context --zero -1 -@ -% -,"},
			{Names: "-D|--dired -I -T -w", Traits: MayTakeValue},
			{Names: "-R|--recursive", Traits: Recursive},
			{Names: "-L|--dereference", Traits: FollowsLinks},
			{Names: "--color --classify --hyperlink", Value: Text, Traits: Attached},
			{Names: "--block-size --format --hide --ignore --indicator-style --quoting-style --sort --time " +
				"--time-style --tabsize --width", Value: Text},
		},
	},
	{
		Names: "stat gstat", Nature: effect.ReadOnly, Operands: []Role{Lists}, Refine: refineStat,
		Options: []Option{
			{Names: "-L|--dereference --file-system -F -l -n -q -r -s -x"},
			{Names: "-t|--terse", Traits: MayTakeValue},
			{Names: "-c|--format --printf --cached", Value: Text},
			{Names: "-f", Value: Lists, Traits: Attached},
		},
	},
	{
		Names: "getfacl", Nature: effect.ReadOnly, Operands: []Role{Lists}, Refine: refineGetfacl,
		Options: []Option{
			{Names: "-a|--access -d|--default -c|--omit-header -e|--all-effective -E|--no-effective -s|--skip-base " +
				"-P|--physical -t|--tabular -n|--numeric -p|--absolute-names --one-file-system"},
			{Names: "-R|--recursive", Traits: Recursive},
			{Names: "-L|--logical", Traits: FollowsLinks},
		},
	},
	{
		Names: "du gdu", Nature: effect.ReadOnly, Traits: Recursive | MayStopEarly, Operands: []Role{Lists}, Default: ".",
		Options: []Option{
			{Names: "-0|--null -A|--apparent-size -b|--bytes -c|--total -D|-H|--dereference-args -g " +
				"-h|--human-readable --inodes -k -l|--count-links -m -P|--no-dereference -S|--separate-dirs --si " +
				"-s|--summarize -x|--one-file-system"},
			{Names: "-a|--all", Traits: Enumerates},
			{Names: "-L|--dereference", Traits: FollowsLinks},
			{Names: "--time", Value: Text, Traits: Attached},
			{Names: "-B|--block-size -d|--max-depth -t|--threshold --time-style --exclude", Value: Text},
			{Names: "-X|--exclude-from", Value: ReadsOne},
			{Names: "--files0-from", Value: ReadsOne, Traits: Acts},
		},
	},
	{
		Names: "readlink greadlink", Nature: effect.ReadOnly, Operands: []Role{Lists}, Refine: refineReadlink,
		Options: []Option{{Names: "-f|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing " +
			"-n|--no-newline -q|--quiet -s|--silent -v|--verbose -z|--zero"}},
	},
	{
		Names: "realpath grealpath", Nature: effect.ReadOnly, Operands: []Role{Lists}, Prints: RealPath,
		Refine: refineOneOperand,
		Options: []Option{
			{Names: "-e|--canonicalize-existing -m|--canonicalize-missing -P|--physical -q|--quiet"},
			{Names: "-L|--logical -s|--strip|--no-symlinks -z|--zero", Traits: Rewrites},
			{Names: "--relative-to --relative-base", Value: Text, Traits: Rewrites},
		},
	},
	{
		Names: "mkdir", Nature: effect.EditsFiles, Traits: Abbreviates | MayStopEarly | KeepsContent, Operands: []Role{Writes},
		Options: []Option{{Names: "-p|--parents -v|--verbose -Z"}, {Names: "-m|--mode", Value: Text}},
	},
	{
		Names: "touch", Nature: effect.EditsFiles, Traits: Abbreviates | MayStopEarly | KeepsContent, Operands: []Role{Writes},
		Options: []Option{
			{Names: "-a -c|--no-create -f -h|--no-dereference -m"},
			{Names: "-d|--date -t --time -A", Value: Text},
			{Names: "-r|--reference", Value: Lists},
		},
	},
	{
		Names: "rm grm", Nature: effect.EditsFiles, Traits: Abbreviates, Operands: []Role{Deletes},
		Options: []Option{
			{Names: "-f|--force -i -I -d|--dir -v|--verbose -x|--one-file-system --no-preserve-root -P"},
			{Names: "-r|-R|--recursive", Traits: Recursive},
			{Names: "--interactive --preserve-root", Value: Text, Traits: Attached},
		},
	},
	{
		Names: "rmdir grmdir", Nature: effect.EditsFiles, Traits: Abbreviates, Operands: []Role{Deletes},
		Options: []Option{{Names: "-p|--parents -v|--verbose --ignore-fail-on-non-empty"}},
	},
	{Names: "unlink gunlink", Nature: effect.Mutates, Operands: []Role{Deletes}},
	{Names: "trash trash-put rimraf", Nature: effect.Mutates, Traits: Recursive, Operands: []Role{Deletes}},
	{
		Names: "cp gcp", Nature: effect.EditsFiles, Traits: Abbreviates, Operands: []Role{Reads}, Last: Destination,
		Refine: refineCopy,
		Options: []Option{
			{Names: "-c -d -f|--force -i|--interactive -H -n|--no-clobber -P|--no-dereference -p -u -v|--verbose " +
				"-x|--one-file-system -X -Z --attributes-only --remove-destination --strip-trailing-slashes"},
			{Names: "-r|-R|--recursive", Traits: Recursive},
			{Names: "-a|--archive", Means: "-a -r"},
			{Names: "-L|--dereference", Traits: FollowsLinks},
			{Names: "-T|--no-target-directory", Traits: OntoDestination},
			{Names: "-t|--target-directory", Value: Destination},
			{Names: "--preserve --reflink --update", Value: Text, Traits: Attached},
			{Names: "--no-preserve --sparse", Value: Text},
			// These make links, or names that the operands do not show.
			{Names: "-l|--link -b --parents", Traits: Changes},
			{Names: "-s|--symbolic-link", Traits: Changes | Symbolic},
			{Names: "--backup", Value: Text, Traits: Attached | Changes},
			{Names: "-S|--suffix", Value: Text, Traits: Changes},
		},
	},
	{
		Names: "mv gmv", Nature: effect.EditsFiles, Traits: Abbreviates, Operands: []Role{Moves}, Last: Destination,
		Options: []Option{
			{Names: "-f|--force -i|--interactive -n|--no-clobber -u -v|--verbose -Z|--context --strip-trailing-slashes"},
			{Names: "-T|-h|--no-target-directory", Traits: OntoDestination},
			{Names: "-t|--target-directory", Value: Destination},
			{Names: "--update", Value: Text, Traits: Attached},
			{Names: "-b", Traits: Changes},
			{Names: "--backup", Value: Text, Traits: Attached | Changes},
			{Names: "-S|--suffix", Value: Text, Traits: Changes},
		},
	},
	{
		Names: "ln gln", Nature: effect.Mutates, Traits: Abbreviates, Operands: []Role{LinkTarget}, Last: Destination,
		Refine: refineLink,
		Options: []Option{
			{Names: "-b -d|-F|--directory -f|--force -i|--interactive -L|--logical -n|-h|--no-dereference " +
				"-P|--physical -r|--relative -v|--verbose -w"},
			{Names: "-s|--symbolic", Traits: Symbolic},
			{Names: "-T|--no-target-directory", Traits: OntoDestination},
			{Names: "-t|--target-directory", Value: Destination},
			{Names: "--backup", Value: Text, Traits: Attached},
			{Names: "-S|--suffix", Value: Text},
		},
	},
	{Names: "link", Nature: effect.Mutates, Traits: OntoDestination, Operands: []Role{LinkTarget}, Last: Destination},
	{
		Names: "install ginstall", Nature: effect.Mutates, Traits: Abbreviates, Operands: []Role{Reads},
		Last: Destination, Refine: refineInstall,
		Options: []Option{
			{Names: "-b -c -C|--compare -d|--directory -D -p|--preserve-timestamps -s|--strip -S -v|--verbose -Z"},
			{Names: "-g|--group -m|--mode -o|--owner --suffix", Value: Text},
			{Names: "--backup", Value: Text, Traits: Attached},
			{Names: "-T|--no-target-directory", Traits: OntoDestination},
			{Names: "-t|--target-directory", Value: Destination},
			{Names: "--strip-program", Value: ShellCode},
		},
	},
	{Names: "ditto", Nature: effect.Mutates, Traits: Recursive | OntoDestination, Operands: []Role{Reads}, Last: Destination},
	{
		Names: "chmod", Nature: effect.Mutates, Traits: Abbreviates | KeepsContent, Operands: []Role{Pattern, Writes},
		Options: []Option{
			{Names: "-c|--changes -f|--silent|--quiet -v|--verbose -h -H -L -P --no-preserve-root --preserve-root"},
			{Names: "-R|--recursive", Traits: Recursive},
			// A mode may begin with a dash, as in chmod -x.
			{Names: "-r -w -x -X -s -t -u -g -o -a", Value: Text, Traits: Attached | GivesPattern},
			{Names: "-#", Value: Text, Traits: GivesPattern},
			{Names: "-N", Traits: GivesPattern},
			{Names: "--reference", Value: Lists, Traits: GivesPattern},
		},
	},
	{
		Names: "chown chgrp chflags", Nature: effect.Mutates, Traits: Abbreviates | KeepsContent,
		Operands: []Role{Pattern, Writes},
		Options: []Option{
			{Names: "-c|--changes -f|--silent|--quiet -v|--verbose --dereference -h|--no-dereference -H -L -P " +
				"--no-preserve-root --preserve-root"},
			{Names: "-R|--recursive", Traits: Recursive},
			{Names: "--from", Value: Text},
			{Names: "--reference", Value: Lists, Traits: GivesPattern},
		},
	},
	{
		Names: "chattr setfacl", Nature: effect.Mutates, Operands: []Role{Touches},
		Options: []Option{{Names: "-R|--recursive", Traits: Recursive}, {Names: "-m|--modify -x|--remove", Value: Text}},
	},
	{
		Names: "truncate gtruncate", Nature: effect.Mutates, Traits: Abbreviates | DropsContent, Operands: []Role{Writes},
		Options: []Option{
			{Names: "-c|--no-create -o|--io-blocks"},
			{Names: "-s|--size", Value: Text},
			{Names: "-r|--reference", Value: Lists},
		},
	},
	{
		Names: "fallocate", Nature: effect.Mutates, Operands: []Role{Writes},
		Options: []Option{{Names: "-l|--length -o|--offset", Value: Text}},
	},
	{
		Names: "shred gshred", Nature: effect.Mutates, Traits: Abbreviates | DropsContent, Operands: []Role{Writes},
		Options: []Option{
			{Names: "-f|--force -u -v|--verbose -x|--exact -z|--zero"},
			{Names: "--remove", Value: Text, Traits: Attached, Means: "-u"},
			{Names: "-n|--iterations -s|--size", Value: Text},
			{Names: "--random-source", Value: ReadsOne},
		},
	},
	{Names: "mkfifo", Nature: effect.Mutates, Operands: []Role{Writes}, Options: []Option{{Names: "-m|--mode", Value: Text}}},
	{Names: "mknod", Nature: effect.Mutates, Operands: []Role{Writes, Text}, Options: []Option{{Names: "-m|--mode", Value: Text}}},
	{Names: "dd gdd", Nature: effect.Mutates, Traits: DropsContent, Operands: []Role{Text}, Refine: refineDd},
	{
		Names: "mktemp gmktemp", Nature: effect.Mutates, Operands: []Role{Text, Refused}, Refine: refineMktemp,
		Options: []Option{
			{Names: "-d|--directory -u|--dry-run -q|--quiet -t"},
			{Names: "--suffix -p", Value: Text},
			{Names: "--tmpdir", Value: Text, Traits: Attached},
		},
	},
}

// refineStat drops the format of BSD's stat -f FORMAT, which GNU reads as a file.
func refineStat(call *Call) {
	if !call.Has("-f") || len(call.Uses) < 2 {
		return
	}
	if first := call.Uses[0].Word; first.Known() && strings.Contains(first.Text, "%") && !strings.Contains(first.Text, "/") {
		call.Uses = call.Uses[1:]
	}
}

// refineGetfacl covers the names that getfacl takes from its input: for "-", and on BSD or with POSIXLY_CORRECT for no operand.
func refineGetfacl(call *Call) {
	mayMeanInput := func(o Operand) bool { return o.Text == "-" || !o.Known() }
	if len(call.Operands) == 0 || slices.ContainsFunc(call.Operands, mayMeanInput) {
		call.distrust("it may take the names of files from its input")
	}
}

func refineReadlink(call *Call) {
	if call.Unproven == "" && len(call.Flags) == 1 && call.Has("-f", "-e", "-m") {
		call.Prints = RealPath
	}
	refineOneOperand(call)
}

// refineOneOperand is for an output that is only known for a single operand.
func refineOneOperand(call *Call) {
	if len(call.Operands) != 1 || call.Operands[0].Many {
		call.Prints = 0
	}
}

func refineCopy(call *Call) {
	var folder string
	for _, use := range call.UsesOf(Destination) {
		folder = use.Word.Text
	}
	for i, use := range call.Uses {
		if use.Role != Reads {
			continue
		}
		if call.Has("--parents") {
			call.addUse(Use{Role: Writes, Word: effect.Word{Text: folder + "/" + use.Word.Text}, Tree: use.Tree})
		}
		if call.Has("-l", "-s") {
			call.Uses[i].Role = LinkTarget
		}
		if use.Tree != nil && strings.HasSuffix(use.Word.Text, "/") {
			use.Word.Text, use.Doubt = use.Word.Text+".", "BSD cp copies the content of a folder that ends in a slash"
			call.addUse(use)
		}
	}
}

func refineLink(call *Call) {
	if call.Has("--relative") {
		call.Traits &^= Symbolic // the target is then given from the working directory
	}
	if len(call.Operands) == 1 && !call.Has("-t") {
		call.addUse(Use{Role: Destination, Word: effect.Word{Text: "."}})
	}
}

func refineInstall(call *Call) {
	if !call.Has("--directory") {
		return
	}
	for i := range call.Uses {
		if use := &call.Uses[i]; use.Role.IsPath() {
			use.Role = Writes
		}
	}
}

func refineDd(call *Call) {
	for _, operand := range call.Operands {
		key, file, _ := strings.Cut(operand.Text, "=")
		switch key {
		case "if":
			call.addUse(Use{Role: ReadsOne, Word: fileWord(file)})
		case "of":
			call.addUse(Use{Role: Writes, Word: fileWord(file)})
		}
	}
}

// fileWord is for a name where "-" does not stand for a standard stream.
func fileWord(name string) effect.Word {
	if name == "-" {
		name = "./-"
	}
	return effect.Word{Text: name}
}

// refineMktemp tells a new name in the temporary folder from one that is made elsewhere.
func refineMktemp(call *Call) {
	template, inTemp := "tmp.X", true
	if len(call.Operands) > 0 {
		template, inTemp = call.Operands[0].Text, call.Has("-t", "--tmpdir")
	}
	name := strings.TrimRight(template, "X") + effect.SafeToken + effect.Join(call.values("--suffix"), "")
	for _, folder := range call.values("-p", "--tmpdir") {
		name, inTemp = folder.Text+"/"+name, false
	}
	if inTemp {
		name = "/tmp/" + name
	}
	base, found := strings.CutPrefix(name, "/tmp/")
	switch {
	case call.Has("--dry-run"):
	case found && !strings.Contains(base, "/") && !effect.Wild(base) && call.Unproven == "":
		call.Prints = TempPath
	default:
		call.addUse(Use{Role: Writes, Word: effect.Word{Text: name}})
	}
}
