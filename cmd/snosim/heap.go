package main

import (
	"context"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// A run allocates fast and, unless its fleet is large, keeps little. Ballast is never touched, so it
// takes no memory, and has the collector run as seldom as if the heap were that much larger.
const ballastBytes = 256 << 20

// ballast is nil where the user has set GOMEMLIMIT.
var ballast [][]byte

// tuneHeap prepares the process's heap for a run. It is called once, before anything else.
func tuneHeap() {
	if debug.SetMemoryLimit(-1) != math.MaxInt64 {
		return // GOMEMLIMIT would count what is untouched as used
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // there is nothing to collect on the way
	ballast = untouched(ballastBytes)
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

// The room of a fleet on the fake hub is about twice what it keeps in the end, with the DU profile.
const leastRoom, roomPerCluster = 256 << 20, 420 << 10

// makeRoom gives a run from its start the memory that it would take by its end, so that the collector runs less often.
// A heap that outgrows the room is collected as usual again. Call free when the fleet is no longer needed.
func makeRoom(clusters int) (free func()) {
	if ballast == nil || os.Getenv("GOGC") != "" {
		return func() {}
	}
	room := leastRoom + int64(clusters)*roomPerCluster
	limit, percent := debug.SetMemoryLimit(ballastBytes+room), debug.SetGCPercent(-1)
	ctx, over := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	watching.Go(func() {
		awaitLiveHeap(ctx, ballastBytes+room*2/3)
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	})
	return func() {
		runtime.GC() // or the reports would come on top of the fleet
		over()
		watching.Wait()
	}
}

// awaitLiveHeap returns once a collection has kept that many bytes, or ctx is done.
func awaitLiveHeap(ctx context.Context, bytes int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for metrics.Read(live); int64(live[0].Value.Uint64()) < bytes; metrics.Read(live) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(50 * time.Millisecond):
		}
	}
}
