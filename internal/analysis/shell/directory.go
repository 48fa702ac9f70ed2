package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// cdBuiltin follows cd and pushd. Going to a folder counts as reading its name.
func (f *frame) cdBuiltin(s *state, argv []effect.Word) flow {
	inner := f.within(f.builtinEffect(s, argv, ""))
	target, physical := f.expander(s).cdTarget(argv)
	if target.Text == "" {
		return either(s)
	}
	if cdPath, ok := s.variable("CDPATH"); ok && effect.Join(cdPath.values, "") != "" && !path.IsAbs(target.Text) {
		target = effect.Word{Text: effect.Hole + "/" + target.Text}
	}
	// The shell removes ".." from the text first, and asks the kernel only if that leads nowhere.
	logical := effect.Word{Text: disk.Join(s.dir, target.Text)}
	if !target.Known() {
		logical = target
	}
	place := f.resolve(s.dir, logical, true)
	// A name in /proc would mean something else after the move.
	if physical || !place.IsDir && target.Known() || strings.HasPrefix(place.Name, "/proc/") {
		place = f.resolve(s.dir, target, true)
		place.Name = cmp.Or(place.Real, place.Name)
	}
	place.NamesOnly = true
	inner.emitPath(effect.Read, place)
	f.print(stream{Word: effect.Word{Text: cdOutput(argv)}})

	moved := s.copy()
	moved.dir, moved.oldDir = place.Name, s.dir
	if argv[0].Text == "pushd" {
		moved.dirStack = append(slices.Clip(s.dirStack), s.dir)
	}
	if moved.index("PWD") >= 0 || moved.index("OLDPWD") >= 0 {
		moved = moved.restored("PWD", &state{}).restored("OLDPWD", &state{})
	}
	result := flow{ok: []*state{moved}}
	exists := place.Real != "" && f.changes.isFolder(place.Real, place.IsDir) || place.Name == TemporaryPath
	if stops := f.stored && !f.tested && s.options&(errExit|errExitUnsure) == errExit; !exists && !stops || argv[0].Text == "chdir" {
		result.failed = []*state{s}
	}
	return result
}

func (x *expander) cdTarget(argv []effect.Word) (target effect.Word, physical bool) {
	args := argv[1:]
	for len(args) > 0 && slices.Contains([]string{"-L", "-P", "--"}, args[0].Text) {
		physical, args = physical || args[0].Text == "-P", args[1:]
	}
	switch {
	case len(args) == 0 && argv[0].Text != "pushd":
		return x.scalar("HOME"), physical
	case len(args) == 1 && args[0].Text == "-":
		return effect.Word{Text: x.scalar("OLDPWD").Text}, physical
	case len(args) == 1 && !strings.HasPrefix(args[0].Text, "-") && !strings.HasPrefix(args[0].Text, "+"):
		return effect.Word{Text: args[0].Text}, physical
	}
	// Other forms pick from the folder stack or, in zsh, edit the current path.
	return effect.Word{Text: effect.Hole}, physical
}

func cdOutput(argv []effect.Word) string {
	if argv[0].Text == "pushd" || argv[len(argv)-1].Text == "-" {
		return effect.Hole
	}
	return ""
}

func (f *frame) popdBuiltin(s *state, argv []effect.Word) flow {
	f.builtinEffect(s, argv, "")
	f.print(unknownStream)
	moved := s.copy()
	moved.dir, moved.oldDir, moved.dirStack = effect.Hole, s.dir, nil
	if last := len(s.dirStack) - 1; last >= 0 && len(argv) == 1 {
		moved.dir, moved.dirStack = s.dirStack[last], s.dirStack[:last]
		return flow{ok: []*state{moved}}
	}
	f.unknown(effect.Details, "the folder that popd goes to is not known")
	return flow{ok: []*state{moved}, failed: []*state{s}}
}

func (f *frame) pwdBuiltin(s *state, argv []effect.Word) flow {
	f.builtinEffect(s, argv, "")
	dir := s.dir
	if len(argv) > 1 && argv[len(argv)-1].Text != "-L" && effect.Known(dir) {
		dir = disk.Real(&f.changes, dir)
	}
	f.printText(dir + "\n")
	return either(s)
}
