package testkit

import (
	"strconv"
	"strings"
	"testing"
	"time"
)

// Eventually waits for what another goroutine or process brings about. Its limit only ends a test that would hang.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

// FellBehind reports whether a run's output, or its reason, says that the machine could not keep up with a paced clock.
func FellBehind(said string) bool { return strings.Contains(said, "snosim itself fell behind") }

// Paced does what snosim advises after a run that fell behind: it makes the run again, at a third of the speed.
// run returns what snosim said. Any other outcome is final, and the caller checks it.
func Paced(t testing.TB, speed int, run func(speed string) (said string)) {
	t.Helper()
	for ; speed >= 1; speed /= 3 {
		if !FellBehind(run(strconv.Itoa(speed))) {
			return
		}
		t.Logf("the run fell behind at speed %d", speed)
	}
	t.Fatal("the run fell behind at every speed")
}
