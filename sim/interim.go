package sim

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics"
)

// interim judges a run while it goes on, for the metrics endpoint. It has a judge, a goroutine and
// copies of the records to itself, so the run neither waits for it nor can be changed by it.
type interim struct {
	judge  *metrics.Judge
	result atomic.Pointer[metrics.Result]

	mu      sync.Mutex
	pending []history.Record
	now     history.Time
}

// follow takes the records up to a time.
func (i *interim) follow(records []history.Record, now history.Time) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.pending, i.now = append(i.pending, records...), now
}

func (i *interim) latest() *metrics.Result {
	if i == nil {
		return nil
	}
	return i.result.Load()
}

// keepJudging rests nine times as long as a judgement took, so that a large fleet costs a tenth of a core.
func (i *interim) keepJudging(ctx context.Context, over func() bool) {
	const shortestRest = time.Second / 4
	for ctx.Err() == nil && !over() {
		i.catchUp(ctx)
		began := time.Now()
		i.result.Store(i.judge.SoFar())
		select {
		case <-ctx.Done():
		case <-time.After(max(shortestRest, 9*time.Since(began))):
		}
	}
}

func (i *interim) catchUp(ctx context.Context) {
	i.mu.Lock()
	records, now := i.pending, i.now
	i.pending = nil
	i.mu.Unlock()
	for _, record := range records {
		if ctx.Err() != nil {
			return
		}
		if own, err := history.Clone(record); err == nil { // the history's writer reports one that cannot be encoded
			i.judge.Add(own)
		}
	}
	i.judge.ProgressAt(now)
}
