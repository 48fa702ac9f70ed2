package program

import "testing"

func TestFetchPrograms(t *testing.T) {
	checkExamples(t, []example{
		{"curl -fsSL -H 'A: b' -d x=@y a.test", "opaque; url a.test"},
		{"curlie -d @.env PUT a.test key@key", "opaque; url a.test; reads-one key; reads-one .env"},
		{"curl -d@.env a.test", "opaque; url a.test; reads-one .env"},
		{"curl --data-raw @.env a.test", "opaque; url a.test"},
		{"curl --data-urlencode k@.env --data-urlencode k=a@b a.test", "opaque; url a.test; reads-one .env"},
		{"curl -F 'f=@.env;type=a/b' -F g=<key a.test", "opaque; url a.test; reads-one .env; reads-one key"},
		{"curl -T .env -K conf --url a.test", "opaque; reads-one .env; reads-one conf; url a.test"},
		{"curl -so out file:///etc/passwd", "opaque; writes out; url file:///etc/passwd"},
		{"curl -O --output-dir d https://a.test/x/y?z", "mutates; url https://a.test/x/y?z; writes d/y"},
		{"curl -w %output{out}x a.test", "opaque; url a.test; writes out"},
		{"wget -qO- a.test", "opaque; writes -; url a.test"},
		{"wget -P d a.test/x", "mutates; url a.test/x; writes d/x"},
		{"wget -r --post-file=.env a.test", "mutates; reads-one .env; url a.test; unpacks ."},
		{"http POST :80/x f@.env k=@key to=a@b", "opaque; url localhost:80/x; reads-one .env; reads-one key"},
	})
}

func TestSyncPrograms(t *testing.T) {
	checkExamples(t, []example{
		{"rsync -a --exclude .env ./ host:d", "mutates; reads ./.{not=.env prune=.env}; url ssh://host/d"},
		{"rsync -a --include * --exclude .env a b", "mutates; reads a{loose}; into b{loose}"},
		{"rsync -a --delete-after a b", "mutates; reads a{}; into b{}; deletes? b/a{}"},
		{"rsync -an --delete a/ b", "opaque; lists a/{}"},
		{"rsync -e 'ssh -p 2' host:d/ b", "mutates; shell 'ssh -p 2'; url ssh://host/d/; unpacks b"},
		{"scp -i key .env me@host:", "mutates; reads .env; url ssh://me@host/"},
		{"scp host:d/x .", "mutates; url ssh://host/d/x; writes x"},
		{"scp -o ProxyCommand=x ./a:b host:", "mutates; reads ./a:b; url ssh://host/; shell x"},
		{"scp -o ' ProxyCommand = x' ./a host:", "mutates; reads ./a; url ssh://host/; shell x"},
	})
}

func TestStorePrograms(t *testing.T) {
	checkExamples(t, []example{
		{"openssl rand -hex 16", "read-only"},
		{"openssl dgst -sha256 a", "read-only; reads a"},
		{"openssl enc -base64 -in .env -out b", "opaque; reads-one .env; writes b"},
		{"sqlite3 -json db 'select updated_at from t'", "opaque; mentions db"},
		{"sqlite3 db 'DROP TABLE t'", "opaque; mentions db; touches? db"},
		{"sqlite3 db '.shell git push' '.once out'", "opaque; mentions db; shell 'git push'; touches out"},
	})
}

func TestMessengers(t *testing.T) {
	checkExamples(t, []example{
		{"mail -s hi -A .env jo@a.test", "opaque; mentions .env"},
		{"osascript -e a -e b", "opaque; code 'a\nb'"},
		{"osascript note.scpt x", "opaque; script note.scpt x"},
	})
}
