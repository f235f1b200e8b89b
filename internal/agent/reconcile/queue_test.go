package reconcile

import (
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/kube"
)

func TestQueueAgreesWithASearchOfAMap(t *testing.T) {
	t.Parallel()
	var q queue
	naive := map[kube.Key]clock.Time{}
	popAndCompare := func() {
		keys := slices.SortedFunc(maps.Keys(naive), kube.Key.Compare)
		first := slices.MinFunc(keys, func(a, b kube.Key) int { return int(naive[a] - naive[b]) })
		next := q.next()
		e := q.pop()
		if e.key != first || next != naive[first] {
			t.Fatalf("want %s at %d, got %s at %d", first, naive[first], e.key, next)
		}
		q.forget(e)
		delete(naive, first)
	}
	for i := range int64(5000) {
		pick := func(what string, n float64) int { return int(draw.Stream(1).Nth(i).For(what).Float() * n) }
		if pick("pop", 3) == 0 && len(naive) > 0 {
			popAndCompare()
			continue
		}
		key := kube.Key{Namespace: strconv.Itoa(pick("namespace", 3)), Name: strconv.Itoa(pick("name", 10))}
		due := clock.Time(pick("due", 20))
		q.add(q.entryOf(key), due)
		if earlier, queued := naive[key]; !queued || due < earlier {
			naive[key] = due
		}
	}
	for len(naive) > 0 {
		popAndCompare()
	}
	if q.next() != clock.Never || q.heap != nil || q.byKey != nil {
		t.Errorf("an idle queue holds %+v", q)
	}
}
