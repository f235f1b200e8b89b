package driver

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/agent/clock"
)

// sleepers holds SNOs' loops by the second at which they are due. A fleet has far fewer of those than loops.
type sleepers struct {
	// seconds are the keys of at, the latest first.
	seconds []clock.Time
	// at may also hold a loop that has since been filed under another second.
	at map[clock.Time][]*stepped
}

// put files a loop under the time that its last step returned.
func (s *sleepers) put(l *stepped) {
	due := l.next.Ceil()
	if due == l.due {
		return
	}
	l.due = due
	if due == clock.Never {
		return
	}
	if s.at[due] == nil {
		i, _ := slices.BinarySearchFunc(s.seconds, due, func(a, b clock.Time) int { return cmp.Compare(b, a) })
		s.seconds = slices.Insert(s.seconds, i, due)
	}
	s.at[due] = append(s.at[due], l)
}

// first returns when the next loop is due.
func (s *sleepers) first() clock.Time {
	for len(s.seconds) > 0 {
		due := s.seconds[len(s.seconds)-1]
		if slices.ContainsFunc(s.at[due], func(l *stepped) bool { return l.due == due }) {
			return due
		}
		s.drop()
	}
	return clock.Never
}

// take visits, and forgets, the loops that are due.
func (s *sleepers) take(now clock.Time, visit func(*stepped)) {
	for len(s.seconds) > 0 && s.seconds[len(s.seconds)-1] <= now {
		due, loops := s.drop()
		for _, l := range loops {
			if l.due == due {
				l.due = clock.Never
				visit(l)
			}
		}
	}
}

func (s *sleepers) drop() (due clock.Time, loops []*stepped) {
	last := len(s.seconds) - 1
	due, s.seconds = s.seconds[last], s.seconds[:last]
	loops = s.at[due]
	delete(s.at, due)
	return due, loops
}
