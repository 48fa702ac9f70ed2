package shell

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/lang"
	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// The limits on what is read for one piece of code. Imports are an extra sign, so an app that has many is not stopped for that.
const (
	maxImports     = 8
	maxImportBytes = 32 << 10
)

// importedCommands lists the commands that code in dir starts through the project's modules, beyond its own uses.
// The files that a module opens do not count, since an app reads its configuration there.
func (f *frame) importedCommands(s *state, language effect.Language, dir, code string, args []effect.Word, own []program.Use) {
	if f.elsewhere || !effect.Known(dir) {
		return
	}
	reading := f.aside()
	reading.stored = true
	var definitions string
	var names []string
	// With python -m, modules are found from the working directory.
	locate := func(file string) string {
		if beside := disk.Join(dir, file); language != effect.Python || f.exists(beside) {
			return beside
		}
		return disk.Join(s.dir, file)
	}
	exists := func(file string) bool { return reading.spend(1) && effect.Known(file) && f.exists(locate(file)) }
	for _, module := range lang.Imports(language, code, maxImports, exists) {
		file := locate(module.Files[0])
		if text, _ := f.Files.Head(file, maxImportBytes); reading.spend(len(text) / bytesPerStep) {
			definitions, names = definitions+module.Taken(language, plainText(text)), append(names, f.shown(file))
		}
	}
	if definitions == "" {
		return
	}
	isOwn := map[string]bool{}
	for _, use := range own {
		isOwn[textOf(use)] = true
	}
	uses, _ := program.InlineUses(language, definitions+code, args, true)
	f.storedUses(s, strings.Join(names, ", "), slices.DeleteFunc(uses, func(use program.Use) bool {
		return use.Role != program.Command && use.Role != program.ShellCode || isOwn[textOf(use)]
	}))
}

func textOf(use program.Use) string {
	return effect.Display(effect.Join(use.Argv(), " "))
}
