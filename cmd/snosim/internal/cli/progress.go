package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/snosim/snosim/reports"
	"github.com/snosim/snosim/sim"
)

// progress shows how a run stands: as bars on a terminal, and otherwise as a line now and then.
type progress struct {
	out       io.Writer
	terminal  bool
	container *mpb.Progress
	bars      []*mpb.Bar
	simulated atomic.Int64
	lastLine  time.Time
	closed    sync.Once
}

func newProgress(out io.Writer) *progress {
	file, isFile := out.(*os.File)
	return &progress{out: out, terminal: isFile && term.IsTerminal(int(file.Fd()))}
}

func (p *progress) say(text string) {
	out := p.out
	if p.container != nil {
		out = p.container
	}
	_, _ = fmt.Fprintln(out, reports.Plain(text)) // there is nowhere else to tell
}

func (p *progress) show(s sim.Progress) {
	const period = 10 * time.Second
	if !p.terminal {
		if time.Since(p.lastLine) >= period {
			p.lastLine = time.Now()
			p.say(fmt.Sprintf("%s simulated: of %d, %d installed, %d managed, %d converged, %d failed", s.Simulated.Round(time.Second), s.Total, s.Installed, s.Managed, s.Converged, s.Failed))
		}
		return
	}
	if p.simulated.Store(int64(s.Simulated)); p.container == nil {
		p.addBars(s.Total)
	}
	for i, count := range [...]int{s.Installed, s.Managed, s.Converged} {
		p.bars[i].SetCurrent(int64(count))
	}
}

func (p *progress) addBars(total int) {
	p.container = mpb.New(mpb.WithOutput(p.out), mpb.WithWidth(40))
	for i, name := range [...]string{"installed", "managed", "converged"} {
		after := []decor.Decorator{decor.CountersNoUnit("%d/%d", decor.WCSyncSpace)}
		if i == 0 {
			after = append(after, decor.Any(func(decor.Statistics) string {
				return "  " + time.Duration(p.simulated.Load()).Round(time.Second).String() + " simulated"
			}))
		}
		// A total given later never completes the bar, whose count may fall again.
		bar := p.container.AddBar(0, mpb.PrependDecorators(decor.Name(name, decor.WCSyncSpaceR)), mpb.AppendDecorators(after...))
		bar.SetTotal(int64(total), false)
		p.bars = append(p.bars, bar)
	}
}

func (p *progress) close() {
	p.closed.Do(func() {
		for _, bar := range p.bars {
			bar.Abort(false)
		}
		if p.container != nil {
			p.container.Wait()
		}
	})
}
