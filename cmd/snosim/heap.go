package main

import (
	"math"
	"runtime/debug"
)

// A run allocates fast and, unless its fleet is large, keeps little. Ballast is never touched, so it
// takes no memory, and has the collector run as seldom as if the heap were that much larger.
const ballastBytes = 256 << 20

var ballast [][]byte //nolint:unused // it only has to stay reachable

// tuneHeap prepares the process's heap for a run. It is called once, before anything else.
func tuneHeap() {
	if debug.SetMemoryLimit(-1) != math.MaxInt64 {
		return // GOMEMLIMIT would count what is untouched as used
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // there is nothing to collect on the way
	ballast = untouched(ballastBytes)
	preferHugePages()
}

// untouched allocates address space without using memory. It comes in pieces, because
// Go clears the whole of an allocation that happens to begin on a page used before.
func untouched(bytes int) [][]byte {
	const pieceBytes = 16 << 20
	pieces := make([][]byte, bytes/pieceBytes)
	for i := range pieces {
		pieces[i] = make([]byte, pieceBytes)
	}
	return pieces
}
