package reports

import (
	"math"
	"strconv"
)

// share is a length or a place as a part of a chart's side, from 0 to 1. Charts are laid out in
// those and their text is the page's own, so that they can be read at any width.
type share float64

func (s share) String() string { return strconv.FormatFloat(100*float64(s), 'f', 2, 64) + "%" }

// axis goes from zero to end.
type axis struct {
	end   float64
	Ticks []tick
}

type tick struct {
	At    share
	Label string
}

func (a axis) share(value float64) share { return share(max(0, min(1, value/a.end))) }

func newAxis(end, step float64, label func(float64) string) axis {
	a := axis{end: end}
	for value := 0.0; value <= end; value += step {
		a.Ticks = append(a.Ticks, tick{a.share(value), label(value)})
	}
	return a
}

// roundStep returns the first of 1, 2, 5, 10, 20… that is at least so large.
func roundStep(least float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, digit := range [...]float64{1, 2, 5} {
			if digit*power >= least {
				return digit * power
			}
		}
	}
}

// countAxis has whole numbers only.
func countAxis(most int) axis {
	const mostSteps = 6
	end := float64(max(1, most))
	step := roundStep(end / mostSteps)
	return newAxis(math.Ceil(end/step)*step, step, func(count float64) string { return strconv.Itoa(int(count)) })
}

const minute, hour, day = 60, 60 * minute, 24 * hour

var timeSteps = [...]float64{1, 2, 5, 10, 15, 30, minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute, hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour}

// timeAxis has the steps of a clock.
func timeAxis(seconds float64, mostSteps int) axis {
	end := max(1, seconds)
	least := end / float64(mostSteps)
	for _, step := range timeSteps {
		if step >= least {
			return newAxis(end, step, span)
		}
	}
	return newAxis(end, day*roundStep(least/day), span)
}
