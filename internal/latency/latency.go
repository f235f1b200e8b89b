// Package latency keeps wall times in histograms, which take bounded memory and can be added up across shards.
package latency

import (
	"sync"
	"time"

	"github.com/DataDog/sketches-go/ddsketch"
	"github.com/DataDog/sketches-go/ddsketch/mapping"
	"github.com/DataDog/sketches-go/ddsketch/store"

	"github.com/snosim/snosim/internal/result"
)

// accuracy is the share by which a percentile may be off. The count, the mean and the extremes are exact.
const accuracy = 0.005

// Histogram holds milliseconds. The zero value is empty, and it is safe for concurrent use.
type Histogram struct {
	mu     sync.Mutex
	sketch *ddsketch.DDSketchWithExactSummaryStatistics
}

// locked takes the lock, and returns the sketch.
func (h *Histogram) locked() *ddsketch.DDSketchWithExactSummaryStatistics {
	h.mu.Lock()
	if h.sketch == nil {
		bins, _ := mapping.NewLogarithmicMapping(accuracy) // it is between 0 and 1
		// A dense store would allocate whatever range a damaged file names.
		h.sketch = ddsketch.NewDDSketchWithExactSummaryStatistics(bins, store.SparseStoreConstructor)
	}
	return h.sketch
}

// Add takes one measurement.
func (h *Histogram) Add(d time.Duration) {
	sketch := h.locked()
	defer h.mu.Unlock()
	_ = sketch.Add(float64(d) / float64(time.Millisecond)) // every duration is in its range
}

// Copy returns the histogram as it is now.
func (h *Histogram) Copy() *Histogram {
	sketch := h.locked()
	defer h.mu.Unlock()
	return &Histogram{sketch: sketch.Copy()}
}

// Encode returns the histogram in DDSketch's binary form.
func (h *Histogram) Encode() (encoded []byte) {
	sketch := h.locked()
	defer h.mu.Unlock()
	sketch.Encode(&encoded, false)
	return encoded
}

// Merge takes all the measurements of an encoded histogram.
func (h *Histogram) Merge(encoded []byte) error {
	sketch := h.locked()
	defer h.mu.Unlock()
	return sketch.DecodeAndMergeWith(encoded)
}

// Stats describes the measurements.
func (h *Histogram) Stats() result.Stats {
	sketch := h.locked()
	defer h.mu.Unlock()
	count := int(sketch.GetCount())
	// The sketch fails only where it is empty, and is then not asked.
	return result.StatsByRank(count, sketch.GetSum(), func(rank int) (value float64) {
		switch rank {
		case 0:
			value, _ = sketch.GetMinValue()
		case count - 1:
			value, _ = sketch.GetMaxValue()
		default:
			value, _ = sketch.GetValueAtQuantile((float64(rank) + 0.25) / float64(count-1)) // clear of a rounding error
		}
		return value
	})
}
