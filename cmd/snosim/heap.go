package main

// A run allocates fast and, unless its fleet is large, keeps little. Ballast is never touched, so it
// takes no memory, and has the collector run as seldom as if the heap were that much larger.
const ballastBytes = 256 << 20

var ballast []byte //nolint:unused // it only has to stay reachable

// tuneHeap prepares the process's heap for a run. It is called once, before anything else.
func tuneHeap() {
	ballast = make([]byte, ballastBytes)
	preferHugePages()
}
