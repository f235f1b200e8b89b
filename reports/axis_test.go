package reports

import (
	"strings"
	"testing"
)

func labelsOf(a axis) string {
	var labels []string
	for _, t := range a.Ticks {
		labels = append(labels, t.Label)
	}
	return strings.Join(labels, " ")
}

func TestAxes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		axis axis
		want string
	}{
		{countAxis(0), "0 1"},
		{countAxis(1), "0 1"},
		{countAxis(7), "0 2 4 6 8"},
		{countAxis(3500), "0 1000 2000 3000 4000"},
		{countAxis(20_000), "0 5000 10000 15000 20000"},
		{timeAxis(0, 6), "0s 1s"},
		{timeAxis(100, 6), "0s 30s 1m 1m30s"},
		{timeAxis(2*hour+1, 6), "0s 30m 1h 1h30m 2h"},
		{timeAxis(9*day, 6), "0s 48h 96h 144h 192h"},
	} {
		if got := labelsOf(c.axis); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
