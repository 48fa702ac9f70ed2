package shell

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// invocation is a program being followed. Its frame's parent is the program's own effect.
type invocation struct {
	*frame
	call *program.Call
	// state has the folder that the program has changed to.
	state *state
	// env holds the assignments for what the program starts.
	env []effect.Word
	// printed is set once something that the program started has written its output.
	printed bool
}

// uses lists the effects of what a program opens and starts.
func (f *frame) uses(s *state, call *program.Call) {
	p := &invocation{frame: f, call: call, state: s}
	if maySeeShellFunctions(f.parent) {
		call.AddUgrepReads()
	}
	for _, use := range call.Uses {
		// Outside a repository git reads nothing, unless the call makes one, which heeds the same files.
		if use.Tree != nil && call.Traits.Has(program.UsesRepository) {
			use.Tree.Anywhere = true
			if use.Tree.SkipTracked {
				use.Tree.IgnoreFiles = p.gitIgnoreFiles()
			}
		}
		p.use(use)
	}
	if work := call.Discards(); work != 0 && !f.elsewhere {
		f.parent.Command.Discards, f.parent.Command.DiscardsIn = work, p.state.dir
	}
	p.checkBareNames()
	p.checkProjectFiles()
	if call.Traits.Has(program.UsesRepository) {
		p.checkRepository()
		p.checkWorkTree()
		p.gitHooks()
	}
	if !p.printed {
		f.printOutput(p.state, call)
	}
}

// sameShellCommands run a command in the shell that they belong to.
const sameShellCommands = "eval source . trap command builtin time noglob nocorrect"

// maySeeShellFunctions reports whether the client's own shell starts a command, and not a program such as xargs.
func maySeeShellFunctions(run *effect.Effect) bool {
	for outer := run.Parent; outer != nil; outer = outer.Parent {
		if argv := outer.Command.Argv; len(argv) > 0 && !effect.InList(sameShellCommands, argv[0].Text) {
			return false
		}
	}
	return !strings.Contains(run.Command.Argv[0].Text, "/")
}

// checkBareNames lists the folder behind an operand that is not opened, but may be a name as rg -l prints it.
// Without "./" before it, a file's name can be an option.
func (p *invocation) checkBareNames() {
	if p.call.Nature == effect.Opaque || p.call.Program.Traits.Has(program.Inert) {
		return
	}
	for _, operand := range p.call.Operands {
		isText := operand.Role.IsText() || operand.Role.IsOnlyRestricted()
		if tree := operand.Tree; isText && tree != nil && tree.Resplit && tree.Root == "." {
			namesOnly(p.touch(effect.Read, cmp.Or(tree.Dir, p.state.dir), operand.Word, nil))
		}
	}
}

func (p *invocation) use(use program.Use) {
	f, s := p.doubting(use.Doubt), p.state
	if use.Role.IsPath() {
		f.incidental = p.incidental // the other reading of an operand must be approved as well
		p.usePath(f, use)
		return
	}
	switch use.Role {
	case program.Dir:
		if place := f.touch(effect.Read, s.dir, effect.Word{Text: use.Word.Text}, nil); place != nil {
			place.NamesOnly, p.state = true, s.copy()
			p.state.dir = cmp.Or(place.Real, place.Name)
		}
	case program.URL:
		f.aside().fetch(s, use.Word)
	case program.Assignment:
		p.env = append(p.env, use.Word)
	case program.Command:
		if p.call.Traits.Has(program.ClearsEnvironment) {
			p.state = s.forgetting()
		}
		if p.call.Program.Language == effect.Python {
			f.module(s, use.Word, use.Args)
		}
		p.startCommand(p.starting(f), use.Argv())
	case program.ShellWords:
		p.starting(f).shellCode(p.childState(f), effect.Sh, effect.Join(use.Argv(), " "), nil)
	case program.ShellCode:
		p.startCode(f, use)
	case program.Code:
		f.inlineCode(s, p.call.Spec.Language, use.Word.Text, use.Args)
	case program.Script:
		p.starting(f).script(s, cmp.Or(use.Language, p.call.Spec.Language), use.Word, use.Args)
	case program.PackageScript:
		f.packageScript(s, use.Word, use.Args)
	case program.WorkspaceScript:
		f.workspaceScript(s, use.Word, use.Args)
	case program.Makefile:
		f.makefile(s, use.Word, use.Args)
	case program.Tasks:
		p.tasks(f, use.Word, use.Args)
	case program.RemoteCode:
		f.remoteCode(use.Word.Text)
	case program.Loads:
		if use.Word.Known() && effect.Known(s.dir) {
			p.load(disk.Join(s.dir, use.Word.Text))
		} else if strings.HasSuffix(use.Word.Text, "/.env") {
			p.load(disk.Child(p.Project, ".env"))
		}
	case program.Shows:
		f.show(use.Word.Text)
	case program.Manifest:
		p.manifest(f, use.Word)
	case program.GitAlias:
		p.gitAlias(f, use)
	case program.StoresGitSetting:
		p.gitSettings = append(p.gitSettings, use.Word.Text)
		f.revisitJobs(func(job) bool { return true })
	case program.Placeholder, program.GitSetting: // read by the use that they belong to
	default:
		f.unknown(effect.Commands, "an argument's role is not understood")
	}
}

// manifest follows the files that a patch or a list names.
func (p *invocation) manifest(f *frame, file effect.Word) {
	content := f.contentOf(p.state.dir, file, f.resolve(p.state.dir, file, true))
	contents := []effect.Word{content.Word}
	if content.file != "" {
		contents = nil
		for _, text := range f.texts(content.file) {
			contents = append(contents, effect.Word{Text: text.content})
		}
	}
	for _, content := range contents {
		if !f.spend(len(content.Text) / (4 * bytesPerStep)) {
			return
		}
		for _, use := range p.call.Spec.Named(p.call, content) {
			p.use(use)
		}
	}
}

func (p *invocation) dialect() effect.Language {
	if language := p.call.Spec.Language; language.IsShell() {
		return language
	}
	return effect.Sh
}

// starting returns the frame for what the program starts. Only a plain wrapper runs it exactly once, with its own streams.
func (p *invocation) starting(f *frame) *frame {
	if p.call.Nature == effect.ReadOnly && p.call.Traits.Has(program.Launches) && !p.call.Traits.Has(program.FeedsInput) {
		p.printed = true
		return f
	}
	inner := f.branch()
	inner.out, inner.elsewhere = nil, f.elsewhere || p.call.Traits.Has(program.Elsewhere)
	if !p.call.Traits.Has(program.Launches) {
		inner.in.shared = true
	}
	if inner.elsewhere {
		return inner.doubting("it runs in a container")
	}
	return inner
}

// childState is the state for shell code, whose assignments need approval as they would before a command.
func (p *invocation) childState(f *frame) *state {
	s := p.state
	for _, word := range p.env {
		s = f.store(s, exportedVariable(word))
	}
	return s
}

func (p *invocation) startCommand(f *frame, argv []effect.Word) {
	if !p.call.Traits.Has(program.FeedsInput) {
		f.launch(p.state, p.env, argv)
		return
	}
	commands := p.withInput(argv)
	f.in = unknownStream
	for _, command := range commands {
		f.launch(p.state, p.env, command)
	}
}

func (p *invocation) startCode(f *frame, code program.Use) {
	if !p.call.Traits.Has(program.FeedsInput) {
		p.starting(f).shellCode(p.childState(f), p.dialect(), code.Word.Text, code.Args)
		return
	}
	inner := p.starting(f)
	inner.in = unknownStream
	for _, batch := range p.inputBatches(true) {
		inner.shellCode(p.childState(f), p.dialect(), code.Word.Text, slices.Concat(code.Args, batch))
	}
}

func (f *frame) fetch(s *state, word effect.Word) {
	text := effect.Fill(word.Text, "x")
	if !strings.Contains(text, "://") && !strings.HasPrefix(text, "file:") {
		text = "//" + text
	}
	address, err := url.Parse(text)
	switch {
	case err == nil && strings.EqualFold(address.Scheme, "file") && word.Known():
		f.touch(effect.Read, s.dir, effect.Word{Text: address.Path}, nil)
	case err == nil && strings.Contains(word.Text, address.Hostname()):
		f.emit(&effect.Effect{Kind: effect.Connect, Name: address.Hostname()})
	default:
		f.emit(&effect.Effect{Kind: effect.Connect, Name: effect.Hole})
	}
}
