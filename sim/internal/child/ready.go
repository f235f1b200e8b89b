package child

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// ReadyWithin is how long a controller may take to get ready.
const ReadyWithin = 45 * time.Second

// remindEvery is how often a wait for that is told of again.
const remindEvery = 10 * time.Second

func (p *Process) awaitReady(ctx context.Context) error {
	start := time.Now()
	p.say("waiting up to %s for the controller %s to %s", ReadyWithin, p.name(), p.sign())
	reminder := time.NewTicker(remindEvery)
	defer reminder.Stop()
	for !p.ready(ctx, start) {
		if time.Since(start) > ReadyWithin {
			return p.failure(fmt.Sprintf("did not get ready within %s: it was to %s", ReadyWithin, p.sign()))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-p.current.ended:
			return p.failure("exited before it was ready: " + p.current.command.ProcessState.String())
		case <-reminder.C:
			p.remind()
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}

// sign words what ready looks for.
func (p *Process) sign() string {
	switch {
	case p.Ready != "":
		return "answer 200 at " + p.readyURL()
	case p.Heard != nil:
		return "make its first request"
	}
	return "run for a second"
}

func (p *Process) remind() {
	complaint := ""
	if all := p.Complaints(); len(all) > 0 {
		complaint = fmt.Sprintf("; it logged: %.400s", all[len(all)-1].Text)
	}
	p.say("still waiting for the controller %s to %s%s", p.name(), p.sign(), complaint)
}

func (p *Process) say(format string, args ...any) {
	if p.Say != nil {
		p.Say(fmt.Sprintf(format, args...))
	}
}

func (p *Process) readyURL() string {
	return "http://127.0.0.1:" + p.port + "/" + strings.TrimPrefix(p.Ready, "/")
}

func (p *Process) ready(ctx context.Context, since time.Time) bool {
	if p.Ready == "" {
		return p.Heard != nil && p.Heard() || p.Heard == nil && time.Since(since) > time.Second
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.readyURL(), nil)
	if err != nil {
		return false
	}
	response, err := (&http.Client{Timeout: time.Second, Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}
