package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

type counts struct {
	result.API
	writes        map[writerKind]int
	byWriter      map[string]int // on the hub and on SNOs
	refusedByCode map[int]int
}

type writerKind struct{ writer, kind string }

// Request is an agent's request or, with the further fields, another process's.
type Request struct {
	kube.Request
	// From is the SNO on which that process runs, or empty.
	From string
	// Action and Part are as in hosted.Exchange.
	Action, Part string

	foreign bool
}

func (r Request) verb() string { return cmp.Or(r.Action, string(r.Verb)) }

// Requests returns a handler that records what next answers. sno names the SNO, or is empty for the hub.
func (o *Observer) Requests(sno string, next kube.Handler) kube.Handler {
	return func(r kube.Request) (kube.Response, error) {
		response, err := next(r)
		o.answered(sno, Request{Request: r}, response.Warnings, err)
		return response, err
	}
}

func (o *Observer) answered(sno string, r Request, warnings []string, err error) {
	cluster, activity := sno, &o.onHub
	if sno == "" {
		cluster = cmp.Or(o.ClusterOf(r.Object), r.From)
	} else {
		activity = &o.fleet[sno].onSNO
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if err != nil {
		o.refused(sno, cluster, r, err)
		return
	}
	if r.IsWrite() {
		o.counts.byWriter[r.Identity]++
		o.countUpdate(activity, cluster, r.Request)
		if sno == "" {
			o.counts.HubWrites++
			o.counts.writes[writerKind{r.Identity, r.Kind.Name}]++
		} else {
			o.counts.SpokeWrites++
		}
	}
	for _, warning := range warnings {
		note := reconcile.Note{Cluster: cluster, Object: r.Kind.Name, Field: warning}
		if !o.noted[note] && message.UnknownField(warning) {
			o.noted[note] = true
			o.emit(cluster, &history.Warning{Object: history.RefOf(r.Object), Writer: r.Identity, Message: warning})
		}
	}
	o.accepted(sno, r)
}

// API returns the counts so far, and the hub's refusals by code.
func (o *Observer) API() (result.API, map[int]int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	totals, byCode := o.counts.API, map[int]int{}
	for key, count := range o.counts.writes {
		totals.Writes = append(totals.Writes, result.WriteCount{Writer: key.writer, Kind: key.kind, Count: count})
	}
	slices.SortFunc(totals.Writes, func(a, b result.WriteCount) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Writer, b.Writer), strings.Compare(a.Kind, b.Kind))
	})
	for code, count := range o.counts.refusedByCode {
		byCode[code] = count
	}
	return totals, byCode
}

// WritesByWriter returns how many writes each identity has made, anywhere.
func (o *Observer) WritesByWriter() map[string]int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return kube.Copy(o.counts.byWriter)
}
