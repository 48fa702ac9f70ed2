package program

import "testing"

func TestTextPrograms(t *testing.T) {
	checkExamples(t, []example{
		{"cat a b", "read-only; reads a; reads b; prints input"},
		{"cat -n a", "read-only; reads a"},
		{"cat --frob a", "opaque; reads a"},
		{"cat '…'", "opaque; reads …"},
		{"cat -- -n", "opaque; reads -n"},
		{"head -20", "read-only; prints lines"},
		{"head -§ a", "read-only; reads a"},
		{"head -c 5", "read-only"},
		{"head a -n 5", "read-only; reads a"},
		{"head a -n .env", "read-only; reads? .env; reads a"},
		{"tail -fn +3 log", "read-only; reads log"},
		{"tail --follow=name log", "read-only; reads log"},
		{"wc -l", "read-only; prints token"},
		{"wc -l a", "read-only; reads a"},
		{"wc --files0-from=list", "opaque; reads-one list"},
		{"sort -t, -k2,2nr", "read-only; prints lines"},
		{"sort -ro out a", "mutates; writes out; reads a"},
		{"sort --out=out a", "mutates; writes out; reads a"},
		{"sort --compress-program=./x a", "opaque; shell ./x; reads a"},
		{"uniq -c a", "read-only; reads a"},
		{"uniq a out", "mutates; reads a; writes out"},
		{"tee -a log", "read-only; writes log; prints input"},
		{"cut -d= -f2 .env", "read-only; reads .env"},
		{"tr -d …", "read-only"},
		{"base64 -i a -o b", "mutates; writes b; reads a"},
		{"base64 -di", "read-only"},
		{"base64 -iw0", "opaque"},
		{"shasum -a 256 a", "read-only; reads a"},
		{"sha256sum -c sums", "opaque; reads sums"},
		{"iconv -f utf8 -o b a", "mutates; writes b; reads a"},
		{"iconv -f ./map a", "read-only; reads a; reads-one ./map"},
		{"split -l 5 a part", "mutates; reads a; writes part§"},
		{"csplit a /x/", "mutates; reads a; writes x§"},
	})
}
