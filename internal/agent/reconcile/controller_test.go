package reconcile

import (
	"errors"
	"slices"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/kube"
)

var failed = answer{err: errors.New("try again")}

func TestChangesOfOneInstantAreReconciledOnceAndInOrderOfKey(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{})
	b.expect(time.Minute)
	b.touch("c", "a", "c", "b", "a")
	b.expect(time.Hour, "1m0s a", "1m0s b", "1m0s c")
}

func TestAHopRunsFromTheFirstChange(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Hop: slowHop})
	b.touch("b")
	b.expect(9 * time.Second)
	b.touch("b", "a")
	b.expect(10*time.Second - 1)
	b.expect(time.Minute, "10s b", "19s a")
}

func TestAHopIsDrawnForEachKey(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Hop: timing.Install})
	site := b.loop.Site
	site.Timings = timing.NewTable()
	first, second := site.Takes(timing.Install, "sno1", "a"), site.Takes(timing.Install, "sno1", "b")
	b.touch("a", "b")
	want := []string{first.String() + " a", second.String() + " b"}
	if second < first {
		slices.Reverse(want)
	}
	b.expect(24*time.Hour, want...)
}

func TestARequeueTakesNoHop(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Hop: slowHop, Reconcile: answers(answer{after: time.Minute}, answer{after: time.Nanosecond})})
	b.touch("a")
	b.expect(time.Hour, "10s a", "1m10s a", "1m10.000000001s a")
}

func TestAChangeTakesThePlaceOfALaterRequeue(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Reconcile: answers(answer{after: 10 * time.Minute})})
	b.touch("a")
	b.expect(time.Minute, "0s a")
	b.touch("a")
	b.expect(time.Hour, "1m0s a")
}

func TestBackoffDoublesFrom5msTo1000s(t *testing.T) {
	t.Parallel()
	const failures = 70 // more than a Duration has bits
	b := newBench(t, Controller{Reconcile: answers(slices.Repeat([]answer{failed}, failures)...)})
	b.touch("a")
	var want []string
	at, gap := time.Duration(0), 5*time.Millisecond
	for range failures + 1 {
		want = append(want, at.String()+" a")
		at, gap = at+gap, min(2*gap, 1000*time.Second)
	}
	b.expect(48*time.Hour, want...)
}

func TestAnErrorOutweighsARequeue(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Reconcile: answers(answer{time.Minute, failed.err})})
	b.touch("a")
	b.expect(time.Hour, "0s a", "5ms a")
}

func TestEachKeyHasItsOwnBackoff(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Reconcile: Once(func(kube.Key) error { return failed.err })})
	b.touch("a")
	b.expect(20*time.Millisecond, "0s a", "5ms a", "15ms a")
	b.touch("b")
	b.expect(40*time.Millisecond, "20ms b", "25ms b", "35ms a", "35ms b")
}

func TestSuccessResetsTheBackoff(t *testing.T) {
	t.Parallel()
	for name, success := range map[string]answer{"done": {}, "requeue": {after: time.Hour}} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, Controller{Reconcile: answers(failed, failed, success, failed)})
			b.touch("a")
			b.expect(time.Second, "0s a", "5ms a", "15ms a")
			b.touch("a")
			b.expect(2*time.Hour, "1s a", "1.005s a")
		})
	}
}

func TestSuccessResetsTheBackoffOfACostlyKey(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Cost: time.Second, Reconcile: answers(append(slices.Repeat([]answer{failed}, 10), answer{}, failed)...)})
	b.touch("a")
	b.runTo(time.Minute)
	b.touch("a")
	b.expect(time.Hour, "1m0s a", "1m1s a") // the eleventh failure in a row would wait 5.12s
}

func TestARefusalIsRetriedOnlyWhereTheLoopSaysSo(t *testing.T) {
	t.Parallel()
	for retry, want := range map[bool][]string{false: {"0s a"}, true: {"0s a", "5ms a"}} {
		b := newBench(t, Controller{Reconcile: answers(answer{err: apierrors.NewBadRequest("no")})})
		b.loop.RetryRefusals = retry
		b.touch("a")
		b.expect(time.Hour, want...)
	}
}

func TestWorkersAndCostLimitThroughput(t *testing.T) {
	t.Parallel()
	larger := func(key kube.Key) time.Duration { return time.Duration(len(key.Name)) * time.Second }
	for name, c := range map[string]struct {
		controller Controller
		tuning     Tuning
		want       []string
	}{
		"no cost":        {Controller{Workers: 1}, Tuning{}, []string{"0s a", "0s bb", "0s c"}},
		"one by default": {Controller{Cost: 4 * time.Second}, Tuning{}, []string{"0s a", "4s bb", "8s c"}},
		"two workers":    {Controller{Cost: 4 * time.Second, Workers: 2}, Tuning{}, []string{"0s a", "2s bb", "4s c"}},
		"extra":          {Controller{Cost: 4 * time.Second, Extra: larger}, Tuning{}, []string{"0s a", "5s bb", "11s c"}},
		"tuned workers":  {Controller{Cost: 4 * time.Second, Workers: 2}, Tuning{Workers: 4}, []string{"0s a", "1s bb", "2s c"}},
		"tuned cost":     {Controller{Cost: 4 * time.Second, Workers: 2}, Tuning{Cost: 6 * time.Second}, []string{"0s a", "3s bb", "6s c"}},
	} {
		t.Run(name, func(t *testing.T) {
			b := emptyBench(t)
			b.add("agent", c.tuning, c.controller)
			b.touch("a", "bb", "c")
			b.expect(time.Hour, c.want...)
		})
	}
}

func TestIdleWorkersSaveNothingUp(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Cost: time.Second})
	b.touch("a")
	b.expect(time.Minute, "0s a")
	b.touch("b", "c")
	b.expect(time.Hour, "1m0s b", "1m1s c")
}

func TestAKeyIsNotWorkedOnTwiceAtOnce(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Cost: time.Second, Workers: 10})
	b.touch("a")
	b.expect(500*time.Millisecond, "0s a")
	b.touch("a", "b")
	b.expect(time.Hour, "500ms b", "1s a")
}

func TestACostUnderASecondDoesNotHoldAKeyBack(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Cost: 999 * time.Millisecond, Workers: 999, Reconcile: answers(failed)})
	b.touch("a")
	b.expect(time.Hour, "0s a", "5ms a")
}

func TestAControllerWorksOneGrainAhead(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Cost: 500 * time.Millisecond})
	b.loop.Grain = time.Second
	b.touch("a", "b", "c")
	b.expect(0, "0s a", "0s b")
	if next := b.loop.Step().Ceil().Sub(clock.Epoch); next != time.Second {
		t.Errorf("c is due at %s, want 1s", next)
	}
}

func TestReportTellsWaitingForAWorkerFromALateLoop(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Cost: 2 * time.Second})
	var got []Work
	b.loop.Report = func(w Work) { got = append(got, w) }
	b.touch("a", "b")
	b.loop.Step()
	b.clock.Set(clock.Epoch.Add(7 * time.Second))
	b.loop.Step()
	want := []Work{{Agent: "agent", Depth: 1}, {Agent: "agent", Queued: 2 * time.Second, Late: 5 * time.Second}}
	if !slices.Equal(got, want) {
		t.Errorf("want %v, got %v", want, got)
	}
}
