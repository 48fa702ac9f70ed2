package program

import (
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// storePrograms work on keys and database files.
var storePrograms = []Spec{
	{
		Names: "openssl", Traits: PlainOnly | SingleDash, Operands: []Role{Text},
		Options: []Option{
			{Names: "-in", Value: ReadsOne},
			{Names: "-key -inkey -CA -CAkey -signkey -config -extfile -kfile", Value: Mentions},
			{Names: "-out -keyout", Value: Writes},
		},
		Socket: &Socket{Words: "s_client"}, Passwords: &Passwords{Options: "-k -passin -passout"}, SecretOperands: []SecretOperand{{Words: "passwd"}},
		Sub: []Spec{
			{Names: "version", Nature: effect.ReadOnly, Options: []Option{{Names: "-a -v -d"}}},
			{
				Names: "rand", Nature: effect.ReadOnly, Operands: []Role{Text},
				Options: []Option{{Names: "-hex -base64"}, {Names: "-out -writerand", Value: Writes, Traits: Changes}},
			},
			{
				Names: "dgst|md5|sha1|sha256|sha384|sha512", Nature: effect.ReadOnly, Traits: OptionsFirst,
				Operands: []Role{Reads},
				Options: []Option{
					{Names: "-md5 -sha1 -sha256 -sha384 -sha512 -hex -binary -r -c"},
					{Names: "-hmac", Value: Text},
					{Names: "-sign -verify -signature", Value: Mentions, Traits: Acts},
					{Names: "-out", Value: Writes, Traits: Changes},
				},
			},
		},
	},
	{
		Names: "sqlite3", Traits: SingleDash, Operands: []Role{Mentions, Text}, Version: "-version", Refine: refineSqlite,
		Options: []Option{
			{Names: "-readonly -safe -batch -bail -echo -header -noheader -column -csv -json -line -list -table " +
				"-box -markdown -tabs"},
			{Names: "-cmd -separator -newline -nullvalue", Value: Text},
			{Names: "-init", Value: Mentions},
		},
	},
}

// sqliteCommands are the dot commands and SQL functions whose first argument leaves the database.
var sqliteCommands = []struct {
	commands, function string
	role               Role
}{
	{".shell .system", "", ShellCode},
	{".read .import .restore .open", "readfile", Mentions},
	{".output .once .backup .save .clone .log", "writefile", Touches},
}

func refineSqlite(call *Call) {
	if len(call.Operands) == 0 {
		return
	}
	text := effect.Join(append(call.values("-cmd"), call.OperandsFrom(1)...), "\n")
	if !call.Has("-readonly") && (text == "" || mayChangeDatabase(text)) {
		call.addUse(Use{Role: Touches, Word: call.Operands[0].Word, Doubt: "the statements may change the database"})
	}
	for line := range strings.Lines(text) {
		call.addSqliteLine(strings.TrimSpace(line))
	}
}

func mayChangeDatabase(text string) bool {
	text = strings.ToLower(text)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !strings.ContainsRune(letters+"_", r) }) {
		if effect.InList("insert update delete replace create drop alter vacuum reindex import restore read", word) {
			return true
		}
	}
	return false
}

func (c *Call) addSqliteLine(line string) {
	command, argument, _ := strings.Cut(line, " ")
	for _, entry := range sqliteCommands {
		if effect.InList(entry.commands, command) {
			c.addSqliteArgument(entry.role, strings.TrimSpace(argument))
		}
		if entry.function == "" {
			continue
		}
		for _, after := range strings.Split(line, entry.function)[1:] {
			if file, found := quotedArgument(after, "'"); found {
				c.addUse(Use{Role: entry.role, Word: fileWord(file)})
			}
		}
	}
}

func (c *Call) addSqliteArgument(role Role, argument string) {
	if code, isPipe := strings.CutPrefix(strings.Trim(argument, `'"`), "|"); isPipe {
		role, argument = ShellCode, code
	}
	if role == ShellCode {
		c.addUse(Use{Role: ShellCode, Word: effect.Word{Text: argument}})
		return
	}
	for field := range strings.FieldsSeq(argument) {
		if !strings.HasPrefix(field, "-") {
			c.addUse(Use{Role: role, Word: fileWord(strings.Trim(field, `'"`))})
			return
		}
	}
}
