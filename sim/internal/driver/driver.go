// Package driver moves a run's clock and steps its loops. The Stepper skips idle time, and the
// Pacer follows the wall clock. Neither knows what the loops do, nor why a run ends.
package driver

import (
	"context"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
)

// Driver steps loops when they are woken or due. It sets the Wake of each loop that it is given.
type Driver interface {
	// AddHub takes a hub controller's loop, before Drive.
	AddHub(*Loop)
	// AddSNO takes an SNO's loop, before Drive or during it, from any goroutine.
	AddSNO(*Loop)
	// Drive returns when the run is over or ctx is done, and no loop runs any more. Call it once.
	Drive(ctx context.Context)
}

// Loop is one hub controller, or all the agents of one SNO.
type Loop struct {
	*reconcile.Loop
	// Boot, if set, is called once, before the first step. It may add agents, and set Tidy.
	Boot func()
	// Tidy, if set, is called after each step.
	Tidy func()
}

// step returns when the loop next has work.
func (l *Loop) step() clock.Time {
	if l.Boot != nil {
		l.Boot()
		l.Boot = nil
	}
	next := l.Step()
	if l.Tidy != nil {
		l.Tidy()
	}
	return next
}
