package fetch

import (
	"context"
	"errors"
	"fmt"
	"time"
)

var errSilent = errors.New("the server sent nothing")

// watchdog ends a download whose server has gone silent, and lets a slow one go on.
type watchdog struct {
	ctx            context.Context
	cancel         context.CancelCauseFunc
	quiet, overall *time.Timer
	silence        time.Duration
}

func watch(silence time.Duration) *watchdog {
	w := &watchdog{silence: silence}
	w.ctx, w.cancel = context.WithCancelCause(context.Background())
	w.quiet = time.AfterFunc(silence, func() { w.cancel(fmt.Errorf("it cannot be reached: %w for %s", errSilent, silence)) })
	w.overall = time.AfterFunc(MaxTime, func() { w.cancel(fmt.Errorf("the download took longer than the limit of %s", MaxTime)) })
	return w
}

// heard notes a sign of life.
func (w *watchdog) heard() { w.quiet.Reset(w.silence) }

// verdict returns why the download was ended, or nil.
func (w *watchdog) verdict() error { return context.Cause(w.ctx) }

func (w *watchdog) stop() {
	w.cancel(nil)
	w.quiet.Stop()
	w.overall.Stop()
}
