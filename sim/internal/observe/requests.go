package observe

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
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

// attempt is something that a writer tries to get done. sno is empty on the hub.
type attempt struct {
	sno, writer string
	verb        kube.Verb
	object      history.Ref
}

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
		if o.countWrite(activity, cluster, r); sno == "" {
			o.counts.HubWrites++
			o.counts.writes[writerKind{r.Identity, r.Kind.Name}]++
		} else {
			o.counts.SpokeWrites++
		}
	}
	for _, warning := range warnings {
		if note := (reconcile.Note{Cluster: cluster, Object: r.Kind.Name, Field: warning}); !o.noted[note] && strings.Contains(warning, "unknown field") {
			o.noted[note] = true
			o.emit(history.Record{Type: history.Warning, Cluster: cluster, Object: refOf(r.Object), Writer: r.Identity, Message: warning})
		}
	}
	if len(o.refusals) > 0 {
		key, _ := attemptOf(sno, r)
		if record := o.refusals[key]; record != nil {
			if delete(o.refusals, key); record.Count >= worthRecording || isVerdict(record.Code) {
				record.State = history.Overcome
				o.conclude(record)
			}
		}
	}
}

// worthRecording is how often a passing failure must repeat to be kept although it was overcome.
const worthRecording = 3

func isVerdict(code int) bool {
	return code != http.StatusConflict && code != http.StatusTooManyRequests && code < http.StatusInternalServerError
}

// attemptOf takes all compliance Events about one template as one attempt. It also returns the policy concerned.
func attemptOf(sno string, r kube.Request) (_ attempt, policy string) {
	a := attempt{sno, r.Identity, r.Verb, refOf(r.Object)}
	switch {
	case r.Kind.Is(api.Event):
		fields := kube.As[api.EventFields](r.Object.Rest)
		a.object.Name, policy = fields.Reason, fields.InvolvedObject.Name
	case r.Kind.Is(api.Policy) && strings.Contains(r.Object.Name, "."):
		policy = r.Object.Name
	case r.Kind.Is(api.Policy):
		policy = api.ReplicaName(r.Object.Key())
	default:
		policy = r.Object.Labels[api.ParentPolicyLabel]
	}
	return a, policy
}

// routine reports whether a refusal is part of every controller's day, and means nothing.
func routine(r kube.Request, err error) bool {
	return apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) && r.Verb != kube.Create && r.Verb != kube.Watch ||
		strings.Contains(err.Error(), "because it is being terminated") ||
		r.Kind.Is(api.Event) && r.Object.Rest != nil && !strings.HasPrefix(kube.As[api.EventFields](r.Object.Rest).Reason, api.ComplianceReasonPrefix)
}

func (o *Observer) refused(sno, cluster string, r kube.Request, err error) {
	code := http.StatusServiceUnavailable // no answer at all
	if status := apierrors.APIStatus(nil); errors.As(err, &status) {
		code = int(status.Status().Code)
	}
	if r.Verb == kube.Get && code == http.StatusNotFound {
		return
	}
	if sno == "" {
		o.counts.HubRejected++
		o.counts.refusedByCode[code]++
	} else {
		o.counts.SpokeRejected++
	}
	if routine(r, err) {
		return
	}
	key, policy := attemptOf(sno, r)
	record := o.refusals[key]
	if record == nil || record.Code != code {
		record = &history.Record{
			T: o.Now(), Type: history.Refused, Cluster: cluster, Policy: policy, Object: key.object, Writer: r.Identity, Verb: string(r.Verb),
			OnHub: sno == "", Code: code, Message: describe(r, err),
		}
		if strings.Contains(record.Message, "too large") {
			record.Reason = history.TooLarge
		} else if strings.Contains(record.Message, "database space exceeded") {
			record.Reason = history.NoSpace
		}
		if o.refusals[key] = record; isVerdict(code) {
			o.emit(*record)
		}
	}
	record.Count, record.Since = record.Count+1, o.Now()
}

// describe returns the server's words, less any value of a Secret that they quote.
func describe(r kube.Request, err error) string {
	message := err.Error()
	if r.Kind.Is(api.Secret) {
		kube.MapText(r.Object.Rest.Tree(), func(text string) string {
			if len(text) > len("stringData") {
				message = strings.ReplaceAll(message, text, history.Redacted)
			}
			return text
		})
	}
	return message[:min(len(message), 2000)]
}

// conclude records how a refusal ended.
func (o *Observer) conclude(record *history.Record) {
	last := *record
	last.T, last.First = 0, record.T
	o.emit(last)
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
