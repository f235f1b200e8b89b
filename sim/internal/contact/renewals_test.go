package contact

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

func TestAHubThatTakesNoLeaseIsLost(t *testing.T) {
	unavailable := apierrors.NewServiceUnavailable("no leader")
	// At speed 15 the limit is 20 s.
	for name, test := range map[string]struct {
		play func(m *Monitor)
		lost bool
	}{
		"every one fails":          {func(m *Monitor) { renewEachSecond(m, 30, unavailable) }, true},
		"every one breaks off":     {func(m *Monitor) { renewEachSecond(m, 30, errors.New("EOF")) }, true},
		"they fail for less":       {func(m *Monitor) { renewEachSecond(m, 15, unavailable); time.Sleep(time.Hour) }, false},
		"they are throttled":       {func(m *Monitor) { renewEachSecond(m, 30, apierrors.NewTooManyRequests("busy", 1)) }, false},
		"one hangs":                {func(m *Monitor) { m.Renewing(); time.Sleep(30 * time.Second) }, true},
		"one hangs, and others go": {func(m *Monitor) { m.Renewing(); renewEachSecond(m, 30, nil) }, false},
		"one waits out a 429":      {func(m *Monitor) { m.Renewing(); m.Throttled(); time.Sleep(30 * time.Second) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				m := New(15)
				test.play(m)
				if err := m.Review(&ailing{}); (err != nil) != test.lost {
					t.Errorf("got %v", err)
				}
			})
		})
	}
}

func renewEachSecond(m *Monitor, times int, answer error) {
	for range times {
		m.Renewing()(answer)
		time.Sleep(time.Second)
	}
}
