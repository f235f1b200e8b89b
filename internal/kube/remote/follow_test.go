package remote

import (
	"context"
	"io"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/testkit"
)

func TestAFailedWatchGoesOnFromItsVersion(t *testing.T) {
	for name, test := range map[string]struct {
		failure   reply
		throttled int
	}{
		"a refused connection": {failure: fails(syscall.ECONNREFUSED)},
		"a broken connection":  {failure: fails(io.EOF)},
		"429":                  {failure: refuses(429, ""), throttled: 1},
		"429 with a wait":      {failure: refuses(429, "1"), throttled: 1},
		"429 as an event":      {failure: streams(errorEvent(429)), throttled: 1},
		"503":                  {failure: refuses(503, "")},
		"401":                  {failure: refuses(401, "")},
		"an end at once":       {failure: streams()},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := script(t, lists(5, ""), streams(event("ADDED", item("x", 6)), event("BOOKMARK", item("", 7))), test.failure).play()
				s.mustHaveAsked("list", "watch 5", "watch 7", "watch 7")
				s.mustHaveWaited(2, 0, 0)
				s.mustHaveWaited(3, 800*time.Millisecond, 1600*time.Millisecond)
				s.mustHold("x")
				if s.throttled != test.throttled {
					t.Errorf("it counted %d of %d answers with 429", s.throttled, test.throttled)
				}
			})
		})
	}
}

func TestTheBackoffDoublesWithJitterAndStartsAfreshLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		refused := fails(syscall.ECONNREFUSED)
		s := script(t, slices.Concat([]reply{lists(5, "")}, slices.Repeat([]reply{refused}, 7), []reply{staysOpen(5 * time.Minute), refused})...).play()
		var jitter time.Duration
		for i := range 7 {
			least := min(800*time.Millisecond<<i, 30*time.Second)
			jitter += s.mustHaveWaited(i+2, least, 2*least) - least
		}
		if jitter == 0 {
			t.Error("no wait had any jitter")
		}
		s.mustHaveWaited(9, 5*time.Minute, 5*time.Minute)
		s.mustHaveWaited(10, 800*time.Millisecond, 1600*time.Millisecond)
		timeouts := map[int]bool{}
		for _, watch := range s.asked[1:] {
			seconds, _ := strconv.Atoi(watch.query.Get("timeoutSeconds"))
			timeouts[seconds] = true
			if seconds < 300 || seconds > 600 {
				t.Errorf("a watch was asked for %d s", seconds)
			}
		}
		if len(timeouts) == 1 {
			t.Error("every watch had the same timeout")
		}
	})
}

func TestAWatchNeverComesSoonerThanAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := script(t, append([]reply{lists(5, "")}, slices.Repeat([]reply{refuses(429, "5")}, 12)...)...).play()
		for request := 2; request <= 13; request++ {
			s.mustHaveWaited(request, 5*time.Second, 7500*time.Millisecond)
		}
		if s.throttled != 12 {
			t.Errorf("it counted %d of 12 answers with 429", s.throttled)
		}
	})
}

func TestOnlyALostVersionCostsTheWholeScope(t *testing.T) {
	tooLarge := `{"message":"Too large resource version","details":{"causes":[{"reason":"ResourceVersionTooLarge"}]}}`
	for name, lost := range map[string]reply{
		"410": refuses(410, ""), "410 as an event": streams(errorEvent(410)), "too large": answers(504, "", tooLarge), "garbage": streams("<html>\n"),
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				brokenOff := streams(event("ADDED", item("kept", 2)))
				whole := streams(event("ADDED", item("kept", 2)), event("ADDED", item("new", 8)), endOfWhole(9))
				s := script(t, lists(5, "", item("gone", 1), item("kept", 2)), lost, brokenOff, refuses(429, ""), whole).play()
				s.mustHaveAsked("list", "watch 5", "watch whole", "watch whole", "watch whole", "watch 9")
				s.mustHold("kept", "new")
			})
		})
	}
}

func TestAServerThatCannotStreamTheWholeScopeIsListed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := script(t, lists(5, "", item("gone", 1)), refuses(410, ""), refuses(422, ""), lists(9, "", item("new", 8))).play()
		s.mustHaveAsked("list", "watch 5", "watch whole", "list", "watch 9")
		s.mustHold("new")
	})
}

func TestAFirstListBacksOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := script(t, refuses(429, ""), fails(syscall.ECONNREFUSED), lists(5, "")).play()
		s.mustHaveAsked("list", "list", "list", "watch 5")
		s.mustHaveWaited(2, 1600*time.Millisecond, 3200*time.Millisecond)
		if s.throttled != 1 {
			t.Errorf("it counted %d of 1 answer with 429", s.throttled)
		}
	})
}

func TestTheWaitForAFirstListEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := script(t), time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		s.Sync(ctx, &s.running, "test", configMaps, Scope{Kind: api.Secret})
		if waited := time.Since(began); waited != time.Second {
			t.Errorf("it waited %s", waited)
		}
	})
}

func TestBlindTellsSinceWhenNoWatchHasWorked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := script(t, lists(5, ""), staysOpen(time.Minute), streams(errorEvent(500)), streams(errorEvent(500)), refuses(403, ""))
		testkit.Check(t, s.Follow(&s.running, "test", configMaps))
		time.Sleep(time.Minute / 2)
		if blind, cause := s.Blind(); blind != 0 || cause != nil {
			t.Errorf("with an open watch it is blind for %s: %v", blind, cause)
		}
		time.Sleep(time.Minute)
		if blind, cause := s.Blind(); blind != time.Minute/2 || codeOf(cause) != 403 {
			t.Errorf("it is blind for %s: %v", blind, cause)
		}
	})
}

func TestAnObjectThatGetsItsLabelBackReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const label = `"run":"1"`
		s := script(t, lists(5, "", item("x", 1, label)), streams(event("DELETED", item("x", 6, label)), event("ADDED", item("x", 7, label))))
		testkit.Check(t, s.Follow(&s.running, "test", Scope{Kind: api.ConfigMap, Labels: "run"}))
		synctest.Wait()
		s.mustHold("x")
	})
}

func TestAnObjectThatLosesItsLabelStaysInAScopeWithoutLabels(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		labelled := item("x", 1, `"run":"1"`)
		s := script(t, lists(5, "", labelled), staysOpen(time.Hour), lists(5, "", labelled), streams(event("DELETED", item("x", 6))))
		for _, scope := range []Scope{configMaps, {Kind: api.ConfigMap, Labels: "run"}} {
			testkit.Check(t, s.Follow(&s.running, "test", scope))
			synctest.Wait()
		}
		s.mustHaveAsked("list", "watch 5", "list", "watch 5", "watch 6")
		s.mustHold("x")
	})
}
