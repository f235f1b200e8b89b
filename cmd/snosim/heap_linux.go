package main

import (
	"runtime/debug"
	"syscall"
)

// preferHugePages asks for huge pages under the first gibibytes of the heap to come. A fleet's objects lie all
// over it, so that with small pages much of the CPU goes to translating addresses. Go has no setting
// for this, but it reuses the addresses of a slice that was freed, and the advice stays with them.
func preferHugePages() {
	for bytes := 8 << 30; bytes >= 512<<20; bytes /= 2 {
		// An allocation that the kernel refuses is fatal, so try first, and leave as much again.
		if trial, err := syscall.Mmap(-1, 0, 2*bytes, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON); err == nil {
			_ = syscall.Munmap(trial)
			for _, piece := range untouched(bytes) {
				_ = syscall.Madvise(piece, syscall.MADV_HUGEPAGE) // without it the run is only slower
			}
			debug.FreeOSMemory()
			return
		}
	}
}
