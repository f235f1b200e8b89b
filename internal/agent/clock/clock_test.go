package clock

import (
	"encoding/json"
	"testing"
	"testing/synctest"
	"time"
)

func TestSteppedStandsAtTheEpochUntilItIsSet(t *testing.T) {
	t.Parallel()
	var c Stepped
	newYear := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	if c.Now() != Of(newYear) {
		t.Errorf("it starts at %s", c.Now().UTC())
	}
	c.Set(Epoch.Add(time.Hour))
	if !c.Now().UTC().Equal(newYear.Add(time.Hour)) || c.Now().Sub(Epoch) != time.Hour {
		t.Errorf("an hour on it reads %s", c.Now().UTC())
	}
}

func TestCeil(t *testing.T) {
	t.Parallel()
	next := Epoch.Add(time.Second)
	for given, want := range map[Time]Time{Epoch: Epoch, Epoch + 1: next, next - 1: next, Never: Never} {
		if got := given.Ceil(); got != want {
			t.Errorf("Ceil(%d) = %d, want %d", given, got, want)
		}
	}
}

func TestTick(t *testing.T) {
	t.Parallel()
	for now, want := range map[time.Duration]time.Duration{
		-time.Hour:       time.Minute,
		0:                time.Minute,
		time.Minute - 1:  time.Minute,
		time.Minute:      time.Minute,
		time.Minute + 1:  2 * time.Minute,
		10 * time.Minute: 10 * time.Minute,
	} {
		start := Epoch.Add(7 * time.Second)
		if got := start.Tick(time.Minute, start.Add(now)).Sub(start); got != want {
			t.Errorf("at %s the tick is at %s, want %s", now, got, want)
		}
	}
}

type stamps struct {
	Time  Time
	Micro Micro
}

func TestTimesAreWrittenAsKubernetesDoes(t *testing.T) {
	t.Parallel()
	at := Epoch.Add(13*time.Hour + 999_900_700)
	const want = `{"Time":"2026-01-01T13:00:00Z","Micro":"2026-01-01T13:00:00.999900Z"}`
	if got, err := json.Marshal(stamps{at, Micro(at)}); err != nil || string(got) != want {
		t.Errorf("want %s, got %s, %v", want, got, err)
	}
}

func TestAnOddTimeIsReadAsNotSet(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]Time{
		`"2026-01-01T00:00:01Z"`:        Epoch.Add(time.Second),
		`"2026-01-01T02:00:00+02:00"`:   Epoch,
		`"2026-01-01T00:00:00.000001Z"`: Epoch.Add(time.Microsecond),
		`"0001-01-01T00:00:00Z"`:        0,
		`"yesterday"`:                   0,
		`17`:                            0,
		`null`:                          0,
	} {
		var got stamps
		err := json.Unmarshal([]byte(`{"Time":`+text+`,"Micro":`+text+`}`), &got)
		if err != nil || got != (stamps{want, Micro(want)}) {
			t.Errorf("%s: want %d, got %v, %v", text, want, got, err)
		}
	}
}

// In a synctest bubble the wall clock is fake too: Sleep moves it at once, and exactly.
func TestPacedRunsAtItsSpeed(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := Paced{Zero: Epoch, Speed: 10}
		reads := func(when string, want time.Duration) {
			t.Helper()
			if got := c.Now().Sub(Epoch); got != want {
				t.Errorf("%s it reads %s, want %s", when, got, want)
			}
		}
		reads("before Begin", -time.Minute)
		c.Begin(time.Now().Add(20 * time.Second))
		reads("long before the start", -time.Minute)
		time.Sleep(19 * time.Second)
		reads("a second before the start", -10*time.Second)
		time.Sleep(time.Second)
		reads("at the start", 0)
		time.Sleep(time.Minute)
		reads("a minute later", 10*time.Minute)
	})
}

func TestPacedUntilIsWallTimeOfAtMostAnHour(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := Paced{Zero: Epoch, Speed: 10}
		c.Begin(time.Now())
		time.Sleep(time.Second)
		for at, want := range map[Time]time.Duration{
			Epoch:                       -time.Second,
			Epoch.Add(10 * time.Second): 0,
			Epoch.Add(time.Minute):      5 * time.Second,
			Epoch.Add(11 * time.Hour):   time.Hour,
			Never:                       time.Hour,
		} {
			if got := c.Until(at); got != want {
				t.Errorf("Until(%s) = %s, want %s", at.UTC(), got, want)
			}
		}
	})
}
