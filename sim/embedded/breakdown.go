package embedded

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// unusableFolder is the error for a temporary folder that is missing, closed to us, or full.
func unusableFolder(cause error) error {
	return fmt.Errorf("the embedded API server cannot use the temporary folder %s: %w "+
		"(it needs 200 MB there, and more for a large fleet: make room, set TMPDIR to another folder, or use --hub fake)", os.TempDir(), cause)
}

// breakdown catches what etcd takes to be fatal, which is above all a write that fails. etcd would
// panic or end the process, on a goroutine of its own. That goroutine is held for good instead, with
// its locks, so a server that has broken down answers nothing more and cannot be shut down.
type breakdown struct {
	// happened is closed once err is set.
	happened chan struct{}
	err      error
	once     sync.Once
	tell     func(error)
}

// logger writes nothing, and hands what is fatal to OnWrite.
func (b *breakdown) logger() *zap.Logger {
	return zap.NewNop().WithOptions(zap.WithFatalHook(b), zap.WithPanicHook(b))
}

// OnWrite never returns: etcd must not go on after a write that it has lost.
func (b *breakdown) OnWrite(entry *zapcore.CheckedEntry, fields []zapcore.Field) {
	b.once.Do(func() {
		b.err = errorOf(entry.Message, fields)
		close(b.happened)
		if b.tell != nil {
			b.tell(b.err)
		}
	})
	select {}
}

func errorOf(message string, fields []zapcore.Field) error {
	for _, field := range fields {
		if cause, is := field.Interface.(error); is {
			return unusableFolder(fmt.Errorf("etcd %s: %w", message, cause))
		}
	}
	return errors.New("the embedded etcd broke down: " + message)
}

// unless does work that a breakdown would hold up for ever, and leaves it to itself if one comes.
func (b *breakdown) unless(work func() error) error {
	select {
	case <-b.happened:
		return b.err
	default:
	}
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-b.happened:
		return b.err
	}
}
