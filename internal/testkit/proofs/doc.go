// Package proofs tests every proof of "read-only" against the real program.
//
// It generates argument lists from the table of programs. Those that Wicket allows without any rule run under strace, in
// a box that has no network and cannot write. The test fails on a write, a program start, a connection or a read
// of a file that the effects do not list, and on an option that the program saw where Wicket saw none.
// It also fails on a look at a folder outside the project that an argument names. The standard input is empty.
//
// It needs Linux, bubblewrap and strace. What lacks a program is skipped, unless WICKET_REQUIRE_ALL=1.
// The default run is a sample with a fixed seed; for a long one:
//
//	go test ./internal/testkit/proofs -v -timeout 0 -proofs.each 20 -proofs.seed 2
//
// Add -proofs.prefix DIR to try other versions of the programs, from DIR/bin.
package proofs
