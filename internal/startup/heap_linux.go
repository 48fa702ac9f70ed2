package startup

import (
	"syscall"
	"unsafe"
)

const (
	// heapAhead is about what the libraries' initialisation and one decision allocate.
	heapAhead = 640 << 10
	// populateWrite is MADV_POPULATE_WRITE, which maps pages and changes no byte of them.
	populateWrite = 23
)

// heapMark shows where the heap is growing.
var heapMark *[16]*byte

// Another core maps the heap's next pages, which spares this one a fault on the first touch of each.
func init() {
	heapMark = new([16]*byte)
	page := uintptr(unsafe.Pointer(heapMark)) &^ uintptr(syscall.Getpagesize()-1)
	go func() { _, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, page, heapAhead, populateWrite) }() // failing only costs time
}
