package program

import (
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// keyTools make keys, and sign and encrypt files.
var keyTools = []Spec{
	{
		Names: "ssh-keygen", Operands: mentionedOperands, Refine: refineSSHKeygen,
		Options: []Option{
			{Names: "-A -B -c -e -g -h -H -i -k -K -l -L -p -q -Q -u -U -v -y"},
			{Names: "-a -b -C -D -E -f -F -I -m -M -n -N -O -P -r -R -s -t -V -w -Y -z -Z", Value: Text},
		},
		Passwords: &Passwords{Options: "-N -P"},
	},
	{
		Names: "gpg gpg2", Outside: signsIn, Traits: Abbreviates, Operands: mentionedOperands, Refine: refineGPG,
		Options: []Option{
			{Names: "-a|--armor -b|--detach-sign -c|--symmetric -d|--decrypt -e|--encrypt -s|--sign -q|--quiet -v|--verbose --batch --yes " +
				"--clear-sign|--clearsign --dearmor --enarmor --store --import --verify " + gpgKeyCommands},
			{Names: "-r|--recipient -R|--hidden-recipient -u|--local-user -z --default-key --homedir --keyring --keyserver --keyid-format " +
				"--passphrase --passphrase-fd --pinentry-mode --cipher-algo --digest-algo --trust-model --status-fd", Value: Text},
			{Names: "-f|--recipient-file --passphrase-file --options", Value: Mentions},
			{Names: "-o|--output", Value: Touches},
		},
	},
	{
		Names: "sops", Outside: signsIn, Version: "-v", Traits: SharesOptions, Operands: mentionedOperands, Refine: rewritesIfAsked,
		Options: []Option{
			{Names: "-e|--encrypt -d|--decrypt"},
			{Names: "-a|--age -k|--kms -p|--pgp --config --extract --input-type --output-type", Value: Text},
			{Names: "-i|--in-place", Traits: Changes},
			{Names: "--output", Value: Touches},
		},
		Sub: []Spec{
			{Names: "exec-env exec-file", Traits: Launches, Operands: []Role{Text, ShellCode}},
		},
	},
	{
		Names: "age rage", Operands: mentionedOperands,
		Options: []Option{
			{Names: "-e|--encrypt -d|--decrypt -a|--armor -p|--passphrase"},
			// An identity is used but never shown.
			{Names: "-r|--recipient -i|--identity", Value: Text},
			{Names: "-R|--recipients-file", Value: Mentions},
			{Names: "-o|--output", Value: Touches},
		},
	},
}

// gpgKeyCommands take the names of keys, and not of files.
const gpgKeyCommands = "-k --list-keys -K --list-secret-keys --fingerprint --export --export-secret-keys --edit-key --recv-keys --delete-keys"

func refineGPG(call *Call) {
	if call.Has(strings.Fields(gpgKeyCommands)...) {
		call.Uses = call.Uses[:len(call.Uses)-len(call.Operands)]
	}
}

// refineSSHKeygen tells the modes that only read the file of -f from those that write it.
func refineSSHKeygen(call *Call) {
	role := Touches
	if call.Has("-B", "-e", "-F", "-i", "-l", "-L", "-Q", "-r", "-y", "-Y") {
		role = Mentions
	}
	for _, file := range call.values("-f") {
		call.addUse(Use{Role: role, Word: file})
		if call.Has("-t") && role == Touches {
			call.addUse(Use{Role: Touches, Word: effect.Word{Text: file.Text + ".pub"}})
		}
	}
}
