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
	requests      map[string]int // of foreign processes
	refusedByCode map[int]int
}

type writerKind struct{ writer, kind string }

// Requests returns a handler that records what next answers. sno names the SNO, or is empty for the hub.
func (o *Observer) Requests(sno string, next kube.Handler) kube.Handler {
	return func(r kube.Request) (kube.Response, error) {
		response, err := next(r)
		o.answered(sno, r, response.Warnings, err)
		return response, err
	}
}

// Foreign records a request of another process. kind is nil where it is about nothing that snosim knows.
func (o *Observer) Foreign(sno string, r kube.Request, err error) {
	o.mu.Lock()
	o.counts.requests[r.Identity]++
	o.mu.Unlock()
	if r.Kind != nil {
		o.answered(sno, r, nil, err)
	}
}

// RequestsFrom returns how many requests the foreign process on an SNO or, with "", the hub has made.
func (o *Observer) RequestsFrom(_, identity string) int { return o.RequestsOf(identity) }

// RequestsOf returns how many requests a foreign process has made.
func (o *Observer) RequestsOf(identity string) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.counts.requests[identity]
}

func (o *Observer) answered(sno string, r kube.Request, warnings []string, err error) {
	cluster, activity := sno, &o.onHub
	if sno == "" {
		cluster = o.ClusterOf(r.Object)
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
		o.countUpdate(activity, cluster, r)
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
