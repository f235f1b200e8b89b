package contact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/testkit"
)

var (
	errRefused      = errors.New("connection refused")
	errUnauthorized = apierrors.NewUnauthorized("Unauthorized")
	errHangs        = errors.New("a ping gets no answer")
)

// ailing is a hub whose pings fail within some windows of wall time.
type ailing struct {
	failure error
	// windows holds each one's start and end, in seconds.
	windows    [][2]float64
	retryAfter time.Duration
	unwatched  bool
	began      time.Time
	pings      int
}

func (h *ailing) Ping(ctx context.Context) (time.Duration, error) {
	h.pings++
	now := time.Since(h.began).Seconds()
	if !slices.ContainsFunc(h.windows, func(w [2]float64) bool { return w[0] <= now && now < w[1] }) {
		return h.retryAfter, nil
	}
	if errors.Is(h.failure, errHangs) {
		<-ctx.Done()
	}
	return 0, h.failure
}

func (h *ailing) Blind() (time.Duration, error) {
	if h.unwatched {
		return time.Since(h.began), errors.New("watching policies: forbidden")
	}
	return 0, nil
}

// runFor does with a monitor what a run of some wall time does, and returns why that is invalid.
func runFor(t *testing.T, d time.Duration, m *Monitor, hub *ailing) error {
	hub.began = time.Now()
	ctx, cancel := context.WithTimeout(t.Context(), d+time.Millisecond)
	defer cancel()
	if err := m.Watch(ctx, hub); err != nil {
		return err
	}
	doubt := m.Doubt(t.Context(), hub)
	return cmp.Or(m.Review(hub), doubt)
}

func TestWhenAHubIsLost(t *testing.T) {
	for name, test := range map[string]struct {
		hub    ailing
		speed  float64
		lasts  time.Duration
		reason string
		// outages and away are what a run that stays valid tells.
		outages int
		away    time.Duration
	}{
		"a sound hub":       {speed: 5, lasts: time.Hour},
		"a restart":         {hub: ailing{failure: errRefused, windows: [][2]float64{{10, 40}}}, speed: 5, lasts: time.Minute, outages: 1, away: 150 * time.Second},
		"that, much faster": {hub: ailing{failure: errRefused, windows: [][2]float64{{10, 40}}}, speed: 15, lasts: time.Minute, reason: "over 20s, which is 5m0s of simulated time: connection refused"},
		"dead at speed 1":   {hub: ailing{failure: errRefused, windows: [][2]float64{{60, 780}}}, speed: 1, lasts: 15 * time.Minute, reason: "away for over 2m0s"},
		"a hang":            {hub: ailing{failure: errHangs, windows: [][2]float64{{10, 100}}}, speed: 5, lasts: time.Hour, reason: "no answer within 5s"},
		"a short hang":      {hub: ailing{failure: errHangs, windows: [][2]float64{{10, 20}}}, speed: 5, lasts: time.Hour, outages: 1, away: time.Minute},
		"away at the end":   {hub: ailing{failure: errRefused, windows: [][2]float64{{58, 100}}}, speed: 5, lasts: time.Minute, reason: "away when the run ended"},
		"mostly away":       {hub: ailing{failure: errRefused, windows: [][2]float64{{10, 50}, {55, 95}}}, speed: 5, lasts: 100 * time.Second, reason: "away 2 times, for 6m40s of the run's 8m20s"},
		"seldom away":       {hub: ailing{failure: errRefused, windows: [][2]float64{{10, 50}, {55, 95}}}, speed: 5, lasts: time.Hour, outages: 2, away: 400 * time.Second},
		"an expired token":  {hub: ailing{failure: errUnauthorized, windows: [][2]float64{{10, 16}}}, speed: 1, lasts: time.Hour, reason: "no longer takes the credential"},
		"a renewed token":   {hub: ailing{failure: errUnauthorized, windows: [][2]float64{{10, 13}, {20, 23}}}, speed: 1, lasts: time.Hour, outages: 2, away: 6 * time.Second},
		"401 at the end":    {hub: ailing{failure: errUnauthorized, windows: [][2]float64{{60, 100}}}, speed: 1, lasts: time.Minute, reason: "no longer takes the credential"},
		"no watch":          {hub: ailing{unwatched: true}, speed: 1, lasts: time.Hour, reason: "could not follow it for 5m1s: watching policies"},
		"none at the end":   {hub: ailing{unwatched: true}, speed: 1, lasts: time.Minute, reason: "could not follow it when the run ended"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				m := New(test.speed)
				err := runFor(t, test.lasts, m, &test.hub)
				if test.reason != "" {
					testkit.Contains(t, fmt.Sprint(err), test.reason)
					return
				}
				testkit.Check(t, err)
				if outages, away := m.Outages(); outages != test.outages || away != test.away {
					t.Errorf("%d outages for %s, want %d for %s", outages, away, test.outages, test.away)
				}
			})
		})
	}
}

func TestASlowHubThatAnswersOthersIsNotAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, hub := New(60), &ailing{failure: errHangs, windows: [][2]float64{{0, 50}}}
		for i := range 20 {
			time.AfterFunc(time.Duration(i)*3*time.Second+time.Second/2, m.Answered)
		}
		testkit.Check(t, runFor(t, time.Minute, m, hub))
		if outages, _ := m.Outages(); outages != 0 {
			t.Errorf("%d outages", outages)
		}
	})
}

func TestPingsWaitAsTheHubAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := &ailing{retryAfter: 10 * time.Second}
		testkit.Check(t, runFor(t, 30*time.Second, New(1), hub))
		if hub.pings != 4 { // at 1, 11 and 21 s, and at the end
			t.Errorf("%d pings", hub.pings)
		}
	})
}
