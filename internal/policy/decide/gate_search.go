package decide

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/send"
	"github.com/wicket/wicket/internal/analysis/shell"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/rule"
)

const (
	// maxRemoteAnalyses bounds the texts for other machines in one call, since each has a budget of its own.
	maxRemoteAnalyses = 128
	// maxEmbeddedBytes bounds the code of one call that the shell analysis has not paid for.
	maxEmbeddedBytes = shell.MaxFileBytes
)

func unread() (send.Send, bool) {
	return send.Send{What: "may send, since it holds more code than the send gate reads"}, true
}

// sendSearch finds the built-in sends of one call, also in code that rules do not see.
type sendSearch struct {
	*judge
	finder   send.Finder
	analyses int
	// codeBytes counts the embedded code that was read.
	codeBytes int
	// skipped is set once a file was too large to read.
	skipped  bool
	dialogue *send.Dialogue
}

// text returns what a file holds, if it is there and within the limits.
func (s *sendSearch) text(file string) (string, bool) {
	text, ok := disk.Text(s.files, file, max(maxEmbeddedBytes-s.codeBytes, 0))
	mode, exists := s.files.Type(file)
	s.codeBytes, s.skipped = s.codeBytes+len(text), s.skipped || !ok && exists && mode.IsRegular()
	return text, ok
}

func (s *sendSearch) effect(e *effect.Effect) (send.Send, bool) {
	s.skipped = false
	found, ok := s.search(e)
	if !ok && s.skipped {
		return unread()
	}
	return found, ok
}

func (s *sendSearch) search(e *effect.Effect) (send.Send, bool) {
	switch {
	case e.Kind == effect.Tool && s.tool.class == declares && s.call.Declared.Sends != "":
		return send.Declared(s.call.Declared.Sends, s.call.Input), true
	case e.Kind == effect.Tool && s.tool.class == runsPowerShell:
		return s.finder.Code(effect.PowerShell, e.Origin.Text)
	case e.Kind == effect.Tool && s.tool.class != runsShell:
		return s.toolCall()
	case hidesCommands(e):
		return send.Send{What: "may send, since " + e.Gap.Why}, true
	case e.Kind == effect.Run:
		return s.command(e, true)
	case e.Kind == effect.Connect && strings.Contains(e.Origin.Text, "/dev/tcp/"):
		return s.shellDialogue().With(e.Origin.Text)
	}
	return send.Send{}, false
}

func hidesCommands(e *effect.Effect) bool {
	return e.Kind == effect.Unknown && (e.Gap.Hides == effect.Boundless || e.Gap.Hides == effect.Commands && e.Origin.StoredScript() == "")
}

// toolCall judges a tool under each of its names. Whether it is unknown goes by the last MCP name, which has the shortest server:
// the others may split the verb off, as in the tool "design" of a server "shop-get".
func (s *sendSearch) toolCall() (unknown send.Send, isUnknown bool) {
	var commands []string
	for _, name := range s.toolNames() {
		switch found, ok := s.finder.Tool(name, s.call.Input); {
		case ok && !found.Unknown:
			return found, true
		case rule.IsMCP(name):
			unknown, isUnknown = found, ok
		}
		if more := send.ToolCommands(name, s.call.Input); len(more) > len(commands) {
			commands = more
		}
	}
	for _, text := range commands {
		if found, ok := s.toolCommand(text); ok {
			return found, true
		}
	}
	return unknown, isUnknown
}

// toolCommand judges shell text that an MCP tool runs, with the scripts that it names on this machine.
func (s *sendSearch) toolCommand(text string) (send.Send, bool) {
	around := s.surroundings()
	if dir, _ := s.call.Input.Scalar("cwd"); dir != "" {
		around.Dir = disk.Join(around.Dir, s.expandHome(dir))
	}
	effects, ok := s.analyzeMore(text, around)
	if !ok {
		return unread()
	}
	if at := slices.IndexFunc(effects, hidesCommands); at >= 0 {
		return send.Send{What: "may send, since " + effects[at].Gap.Why}, true
	}
	return firstSend(effects, func(e *effect.Effect) (send.Send, bool) { return s.command(e, false) })
}

// analyzeMore reports false for shell text that is past a limit.
func (s *sendSearch) analyzeMore(text string, around shell.Surroundings) ([]*effect.Effect, bool) {
	if s.analyses == maxRemoteAnalyses {
		return nil, false
	}
	s.analyses++
	effects, err := shell.Analyze(nil, text, around)
	return effects, err == nil
}

// shellDialogue is all that the call is known to print, since any command may write to a connection of the shell's.
func (s *sendSearch) shellDialogue() *send.Dialogue {
	if s.dialogue == nil {
		texts := append(s.textsReadBy(effect.ReadOnly), s.printedText())
		s.dialogue = send.ReadDialogue(effect.Display(strings.Join(texts, "\n")))
	}
	return s.dialogue
}

// command judges a Run effect. Only one that is local can name this machine's files.
func (s *sendSearch) command(e *effect.Effect, isLocal bool) (send.Send, bool) {
	command := e.Command
	followed := len(command.Code)
	for _, embedded := range send.EmbeddedCode(s.withRedirectedInput(e, isLocal)) {
		if embedded.Language.IsShell() {
			if found, ok := s.remote(embedded.Text); ok {
				return found, true
			}
			continue
		}
		if s.codeBytes > maxEmbeddedBytes {
			return unread()
		}
		command.Code = append(command.Code, effect.Code{Language: embedded.Language, Text: embedded.Text})
		s.codeBytes += len(embedded.Text)
		if isLocal {
			command.Code = append(command.Code, s.fileCode(embedded, command.Dir)...)
		}
	}
	for i, code := range command.Code {
		if found, ok := s.finder.Code(code.Language, code.Text); ok {
			return found, true
		}
		if !code.Stored && i < followed {
			continue // what it starts is among the effects
		}
		if found, ok := s.started(code, command.Dir); ok {
			return found, true
		}
	}
	return s.finder.Command(e.Origin.Text, command, command.Input)
}

// withRedirectedInput returns the command with the text of the file that "<" gives it. That read is the effect before it.
func (s *sendSearch) withRedirectedInput(e *effect.Effect, isLocal bool) *effect.Command {
	if !isLocal || len(send.EmbeddedCode(e.Command)) == 0 {
		return e.Command
	}
	// A launcher, such as docker exec, hands its input on.
	for run := e; run != nil && run.Index > 0; run = run.Parent {
		read := s.effects[run.Index-1]
		if read.Kind != effect.Read || read.Parent != run.Parent || !strings.Contains(read.Origin.Text, "<") {
			continue
		}
		if text, ok := s.text(read.Path.Real); ok {
			command := *e.Command
			command.Input = text
			return &command
		}
	}
	return e.Command
}

// started looks at the shell commands that code starts.
func (s *sendSearch) started(code effect.Code, dir string) (send.Send, bool) {
	if code.Text == "" {
		return send.Send{}, false
	}
	around := s.surroundings()
	around.Dir = dir
	return firstSend(shell.AnalyzeCode(code.Language, code.Text, around), func(e *effect.Effect) (send.Send, bool) {
		return s.finder.Command(e.Origin.Text, e.Command, e.Command.Input)
	})
}

// firstSend judges each Run effect in turn. An analysis that gave up may hide a send.
func firstSend(effects []*effect.Effect, judge func(*effect.Effect) (send.Send, bool)) (send.Send, bool) {
	for _, e := range effects {
		if e.Kind == effect.Unknown && e.Gap.Hides == effect.Boundless {
			return unread()
		}
		if e.Kind != effect.Run {
			continue
		}
		if found, ok := judge(e); ok {
			return found, true
		}
	}
	return send.Send{}, false
}

// remote judges shell text for another machine. What is computed there is opaque, like that machine's scripts.
func (s *sendSearch) remote(text string) (send.Send, bool) {
	if effect.Fill(text, "") == "" {
		return send.Send{}, false
	}
	effects, ok := s.analyzeMore(text, shell.Surroundings{Files: noFiles{}, Dir: "/", Project: "/", Home: "/", KeepsCode: true})
	if !ok {
		return unread()
	}
	return firstSend(effects, func(e *effect.Effect) (send.Send, bool) { return s.command(e, false) })
}

// fileCode returns what the files hold, and what the call may have written to them.
func (s *sendSearch) fileCode(embedded send.Embedded, dir string) []effect.Code {
	var codes []effect.Code
	for _, file := range s.storedFiles(embedded, dir) {
		if text, ok := s.text(file); ok {
			codes = append(codes, effect.Code{Language: embedded.Language, Text: text, Stored: true})
		}
	}
	if slices.ContainsFunc(embedded.Files, func(name string) bool { return s.writesMatch(s.codePattern(dir, name)) }) {
		printed := s.printedText()
		s.codeBytes += len(printed)
		for _, text := range append(s.textsReadBy(effect.EditsFiles), printed) {
			codes = append(codes, effect.Code{Language: embedded.Language, Text: text, Written: true})
		}
	}
	return codes
}

// codePattern resolves the folder of a file's name, whose last part may be a pattern.
func (j *judge) codePattern(dir, name string) (folder, pattern string) {
	folder, pattern = path.Split(j.expandHome(name))
	return disk.Resolve(j.files, dir, folder+".").Real, pattern
}

func matchesCode(pattern, name string) bool {
	same, _ := path.Match(pattern, name)
	return pattern == name || same && !strings.HasSuffix(name, "_test.go")
}

func (j *judge) storedFiles(embedded send.Embedded, dir string) []string {
	var files []string
	for _, name := range embedded.Files {
		folder, pattern := j.codePattern(dir, name)
		if folder == "" {
			continue
		}
		for _, entry := range j.files.List(folder) {
			if !entry.IsDir() && matchesCode(pattern, entry.Name()) {
				files = append(files, disk.Real(j.files, disk.Child(folder, entry.Name())))
			}
		}
	}
	slices.Sort(files)
	return files
}

func (j *judge) writesMatch(folder, pattern string) bool {
	return slices.ContainsFunc(j.effects, func(e *effect.Effect) bool {
		return e.Kind == effect.Write && path.Dir(e.Path.Real) == folder && matchesCode(pattern, path.Base(e.Path.Real))
	})
}

// textsReadBy returns what the files hold that the call's programs of one nature read, such as those that copy or move.
func (s *sendSearch) textsReadBy(nature effect.Nature) []string {
	var texts []string
	for _, e := range s.effects {
		if e.Kind != effect.Read || e.Parent == nil || e.Parent.Command.Nature != nature {
			continue
		}
		if text, ok := s.text(e.Path.Real); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// printedText joins the literal text that the call could put in a file.
func (j *judge) printedText() string {
	var texts []string
	for _, e := range j.effects {
		if e.Kind != effect.Run || len(e.Command.Argv) == 0 {
			continue
		}
		switch e.Command.Program() {
		case "cat", "tee":
			texts = append(texts, e.Command.Input)
		case "echo", "printf":
			texts = append(texts, strings.ReplaceAll(effect.Join(e.Command.Argv[1:], " "), `\n`, "\n"))
		}
	}
	return strings.Join(texts, "\n")
}
