// Package child runs a user's controller as a process that cannot outlive snosim.
package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/prometheus/procfs"

	"github.com/snosim/snosim/internal/result"
)

// Process is one controller. Its methods are for one goroutine.
type Process struct {
	// Identity is the agent that it replaces; Place its SNO, or empty for the hub.
	Identity, Place string
	// Command and Env may hold ${port}, and the keys of Values likewise.
	Command     []string
	Env, Values map[string]string
	// Ready is a path that answers on the port once it is ready. Without one, Heard, if set, tells.
	Ready string
	Heard func() bool
	// LogDir, if set, gets its log, after Scrub.
	LogDir string
	Scrub  func(line string) string
	// Say, if set, hears what Start is waiting for.
	Say func(string)
	// OnExit is called if it ends unasked.
	OnExit func(error)

	log     *log
	port    string
	current *life
	down    bool
	used    result.Process
}

// life is one start of the process.
type life struct {
	command *exec.Cmd
	// leash, once closed by snosim or by its death, has the process's whole group killed.
	leash    io.Closer
	watchdog *exec.Cmd
	ended    chan struct{}
	asked    sync.Once
}

func (p *Process) name() string { return strings.TrimPrefix(p.Place+"-"+p.Identity, "-") }

// Start starts the process and waits until it is ready.
func (p *Process) Start(ctx context.Context) (err error) {
	if p.log, err = newLog(p.LogDir, p.name(), p.Scrub); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	p.port = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	if err := errors.Join(listener.Close(), p.launch(ctx)); err != nil {
		return err
	}
	return p.awaitReady(ctx)
}

func (p *Process) failure(what string) error {
	return fmt.Errorf("the controller %s %s. Its last lines:\n%s", p.name(), what, p.log.tail())
}

func (p *Process) launch(ctx context.Context) (err error) {
	pairs := []string{"${port}", p.port}
	for key, value := range p.Values {
		pairs = append(pairs, "${"+key+"}", value)
	}
	fill, forever := strings.NewReplacer(pairs...), context.WithoutCancel(ctx)
	l := &life{command: exec.CommandContext(forever, p.Command[0]), ended: make(chan struct{})}
	for _, argument := range p.Command[1:] {
		l.command.Args = append(l.command.Args, fill.Replace(argument))
	}
	l.command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
	for key, value := range p.Env {
		l.command.Env = append(l.command.Env, key+"="+fill.Replace(value))
	}
	// The watchdog leads the group, so that there is no moment at which the controller runs without it.
	l.watchdog = exec.CommandContext(forever, "/bin/sh", "-c", "trap '' TERM INT; read _; kill -s KILL 0")
	l.watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if l.leash, err = l.watchdog.StdinPipe(); err != nil {
		return err
	}
	if err := l.watchdog.Start(); err != nil {
		return err
	}
	l.command.Stdout, l.command.Stderr, l.command.WaitDelay = p.log, p.log, time.Second
	l.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: l.watchdog.Process.Pid}
	if err := l.command.Start(); err != nil {
		l.release()
		return fmt.Errorf("the controller %s cannot be started: %w", p.name(), err)
	}
	p.current = l
	go func() {
		_ = l.command.Wait() // ProcessState tells
		l.asked.Do(func() { p.OnExit(p.failure("exited: " + l.command.ProcessState.String())) })
		close(l.ended)
	}()
	return nil
}

func (l *life) release() {
	_ = l.leash.Close()
	_ = l.watchdog.Wait() // it ends by its own kill
}

// Stop ends the process and all that it has started.
func (p *Process) Stop() {
	l := p.current
	if l == nil {
		return
	}
	p.Usage() // while there is a process to read the peak from
	p.current = nil
	l.asked.Do(func() {})
	l.release()
	<-l.ended
	state := l.command.ProcessState
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" { // there it is in KiB, and includes what snosim held when it forked
		peak = 0
	}
	p.used.CPUSeconds, p.used.PeakBytes = p.used.CPUSeconds+(state.UserTime()+state.SystemTime()).Seconds(), max(p.used.PeakBytes, peak)
}

// KeepDown stops the process when a fault begins, and starts it again when that ends.
func (p *Process) KeepDown(ctx context.Context, down bool) error {
	was := p.down
	if p.down = down; down && !was {
		p.Stop()
	} else if was && !down {
		p.used.Restarts++
		return p.launch(ctx)
	}
	return nil
}

// Usage returns what the process has consumed so far.
func (p *Process) Usage() result.Process {
	cpu := 0.0
	if p.current != nil {
		if proc, err := procfs.NewProc(p.current.command.Process.Pid); err == nil {
			status, _ := proc.NewStatus() // without /proc, Stop finds out
			stat, _ := proc.Stat()
			cpu, p.used.PeakBytes = stat.CPUTime(), max(p.used.PeakBytes, int64(status.VmHWM))
		}
	}
	return result.Process{Name: p.name(), CPUSeconds: p.used.CPUSeconds + cpu, PeakBytes: p.used.PeakBytes, Restarts: p.used.Restarts}
}

// Close stops the process and closes its log.
func (p *Process) Close() error {
	p.Stop()
	return p.log.close()
}
