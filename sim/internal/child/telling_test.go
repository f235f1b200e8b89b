package child

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestOnlyFailuresAreComplaints(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]int{
		"2026-01-01T00:00:00.000Z\terror\tsync\tno luck":          1,
		"E0101 00:00:00.000000      17 sync.go:9] no luck":        1,
		`{"level":"error", "msg":"no luck"}`:                      1,
		"2026/01/01 00:00:00 Could not start":                     1,
		"2026-01-01T00:00:00.000Z\tinfo\tsync\tstarted":           0,
		"2026-01-01T00:00:00.000Z\tdebug\tsync\tfailed, as usual": 0,
		"error: the object has been modified":                     0,
		"example.com/log.(*Logger).Error":                         0,
		"\t/src/error.go:12 +0x1d":                                0,
	} {
		kept := complaints{}
		kept.add(line, time.Time{})
		if len(kept) != want {
			t.Errorf("%q: kept %d, want %d", line, len(kept), want)
		}
	}
}

func TestComplaintsThatDifferInTimesAndNumbersAreOne(t *testing.T) {
	t.Parallel()
	kept, start := complaints{}, time.Now()
	lines := []string{"00:00:01 error in p1 on sno00001, id 18f677b5fb803ce0", "00:00:02 error in p2 on sno00001", "00:10:03 error in p1 on sno00002, id 18f677b65d221b94"}
	for i, line := range lines {
		kept.add(line, start.Add(time.Duration(i)))
	}
	want := []Complaint{{lines[1], 1, start.Add(1)}, {lines[2], 2, start.Add(2)}}
	if got := kept.list(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheStalestComplaintMakesRoom(t *testing.T) {
	t.Parallel()
	kept, start := complaints{}, time.Now()
	for i := range 600 {
		kept.add("a lasting error", start.Add(time.Duration(2*i)))
		kept.add(fmt.Sprintf("error in p%d", i), start.Add(time.Duration(2*i+1)))
	}
	if all := kept.list(); len(all) != 500 || all[0].Text != "error in p101" || all[498].Count != 600 {
		t.Errorf("kept %d, from %v", len(all), all[0])
	}
}
