package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// jobRunners start commands later, or many at a time.
var jobRunners = []Spec{
	{
		Names: "at batch", Outside: &Outside{Needs: Daemon, RunsCode: "-f"}, Traits: Launches, Version: "-V", Operands: textOperands, Refine: refineAt,
		Options: []Option{{Names: "-b -m -M -v"}, {Names: "-f -o -q -t -u", Value: Text}, {Names: "-c -l -r|-d", Traits: StartsNothing}},
	},
	{
		Names: "crontab", Outside: &Outside{Needs: Daemon, RunsCode: "-", RunsFiles: true}, Operands: []Role{Mentions}, Refine: refineCrontab, Named: cronJobs,
		Options: []Option{{Names: "-i"}, {Names: "-u", Value: Text}, {Names: "-l -n", Traits: StartsNothing}, {Names: "-e -r", Traits: StartsNothing | Changes}},
	},
	{
		Names: "run-parts", Traits: Launches | Abbreviates, Version: "-V", Operands: textOperands, Refine: refineRunParts,
		Options: []Option{
			{Names: "-v|--verbose -d|--debug --report --reverse --exit-on-error --stdin --lsbsysinit --new-session"},
			{Names: "-a|--arg -u|--umask --regex", Value: Text},
			{Names: "--test --list", Traits: StartsNothing},
		},
	},
	{
		Names: "parallel", Traits: Launches,
		Options: []Option{
			{Names: "-0|--null -k|--keep-order -u|--ungroup -v -t|--verbose -q|--quote -m -X -r --bar --eta --progress --tag " +
				"--line-buffer|--lb --pipe --will-cite --no-notice"},
			{Names: "-j|--jobs|-P|--max-procs -n|--max-args -N|--max-replace-args -L -d|--delimiter -C|--colsep -I -S|--sshlogin " +
				"--halt|--halt-on-error --delay --timeout --retries --block|--block-size --env --load --memfree --nice --tagstring --tmpdir", Value: Text},
			{Names: "-a|--arg-file", Value: Mentions},
			{Names: "--joblog|--jl --results|--res", Value: Touches},
			{Names: "--dry-run", Traits: StartsNothing},
		},
		Operands: commandOperands, Refine: refineParallel,
	},
}

// refineAt hands the job, which is a file or the standard input, to sh.
func refineAt(call *Call) {
	files := call.values("-f")
	call.addUse(commandUse("sh", files[max(len(files)-1, 0):]...))
}

func refineCrontab(call *Call) {
	if !call.Traits.Has(StartsNothing) {
		call.Nature = effect.Mutates
		call.addManifests(call.OperandsFrom(0))
	}
}

// cronJobs lists the commands of a crontab. An unknown part is most often the old table, to which a line is added.
func cronJobs(_ *Call, table effect.Word) []Use {
	var jobs []Use
	for line := range strings.Lines(table.Text) {
		line = strings.TrimLeft(strings.TrimPrefix(line, effect.Hole), " \t")
		if line == "" || !strings.Contains(digits+"*@", line[:1]) {
			continue
		}
		timeFields := 5
		if line[0] == '@' {
			timeFields = 1
		}
		for range timeFields {
			line = strings.TrimLeft(line[strings.IndexAny(line+" ", " \t"):], " \t")
		}
		jobs = append(jobs, Use{Role: ShellCode, Word: effect.Word{Text: line}, Doubt: "cron runs it later"})
	}
	return jobs
}

func refineRunParts(call *Call) {
	for _, folder := range call.Operands {
		call.addUse(Use{
			Role: ShellCode, Word: effect.Word{Text: `for part in "$0"/*; do "$part" "$@"; done`},
			Args:  append([]effect.Word{folder.Word}, call.values("--arg")...),
			Doubt: "run-parts runs it if its name and mode fit",
		})
	}
}

// These bound how many of parallel's listed inputs are put into its command one by one.
const maxParallelJobs, maxParallelLists = 1024, 64

func refineParallel(call *Call) {
	command := call.firstUse(Command)
	if command == nil {
		startShellByDefault(call)
		return
	}
	template, inputs := command.Argv(), [][]effect.Word{nil}
	call.dropUses(Command)
	if i := slices.IndexFunc(template, isParallelSource); i >= 0 {
		template, inputs = template[:i], call.parallelInputs(template[i:])
	} else if !call.Has("--pipe") {
		call.Traits |= FeedsInput
	}
	for _, input := range inputs {
		job := Use{Role: ShellCode, Word: effect.Word{Text: effect.Join(input, " ")}}
		if len(template) > 0 {
			job.Word.Text, job.Args = call.parallelCode(effect.Join(template, " "), len(input)), append(effect.Literal("sh"), input...)
		}
		call.Uses = append(call.Uses, job)
	}
}

func isParallelSource(word effect.Word) bool { return strings.HasPrefix(word.Text, ":::") }

// parallelInputs returns the inputs of each job: one from every list. A file's inputs are unknown.
func (c *Call) parallelInputs(words []effect.Word) [][]effect.Word {
	jobs := [][]effect.Word{nil}
	for len(words) > 0 {
		end := slices.IndexFunc(words[1:], isParallelSource) + 1
		if end == 0 {
			end = len(words)
		}
		list := words[1:end]
		if len(list)*len(jobs) > maxParallelJobs || len(jobs[0]) == maxParallelLists {
			c.giveUp("parallel has too many jobs")
			return nil
		}
		if strings.HasPrefix(words[0].Text, "::::") || len(list) == 0 {
			list = []effect.Word{{Text: effect.Hole, Hint: &effect.Hint{Names: slices.DeleteFunc(slices.Clone(list), isComputed)}}}
		}
		var longer [][]effect.Word
		for _, job := range jobs {
			for _, input := range list {
				longer = append(longer, append(slices.Clip(job), input))
			}
		}
		jobs, words = longer, words[end:]
	}
	return jobs
}

func isComputed(word effect.Word) bool { return !word.Known() }

// parallelCode writes the replacement strings of a command as the shell's parameters.
func (c *Call) parallelCode(template string, sources int) string {
	placeholder, inputs := c.lastValue("-I", "{}").Text, `"$1"`
	if sources > 1 {
		inputs = `"$@"`
	}
	pairs := []string{placeholder, inputs, "{.}", `"${1%.*}"`, "{/}", `"${1##*/}"`, "{//}", `"${1%/*}"`}
	for i := 1; i <= sources; i++ {
		pairs = append(pairs, "{"+strconv.Itoa(i)+"}", `"${`+strconv.Itoa(i)+`}"`)
	}
	code := strings.NewReplacer(pairs...).Replace(template)
	if code == template && !c.Has("--pipe") {
		code += " " + inputs
	}
	return code
}
