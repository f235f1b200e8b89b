package cli

import (
	"fmt"
	"io"

	"github.com/snosim/snosim/reports"
)

// output is standard output. It remembers a write that failed, so that no command can overlook one.
type output struct {
	to  io.Writer
	err error
}

func (o *output) Write(text []byte) (written int, err error) {
	if o.err == nil {
		written, o.err = o.to.Write(text)
	}
	return written, o.err
}

// say writes a line to standard error, and print a result to standard output.
func (p Process) say(format string, args ...any) {
	_, _ = fmt.Fprintln(p.Err, reports.Plain(fmt.Sprintf(format, args...))) // there is nowhere else to tell
}

func (p Process) print(text string) { _, _ = io.WriteString(p.Out, text) } // Main hears of a failure

// announce prints how to reach a hub, and waits for an interrupt. If nobody can be told, it does not wait.
func (p Process) announce(interrupt <-chan struct{}, text string) {
	if _, err := io.WriteString(p.Out, text); err == nil {
		<-interrupt
	}
}
