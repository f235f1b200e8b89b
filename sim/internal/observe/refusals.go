package observe

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// attempt is something that a writer tries to get done. sno is empty on the hub.
type attempt struct {
	sno, writer string
	verb        kube.Verb
	object      history.Ref
}

// attemptOf takes all compliance Events about one template as one attempt. It also returns the policy concerned.
func attemptOf(sno string, r kube.Request) (_ attempt, policy string) {
	a := attempt{sno, r.Identity, r.Verb, history.RefOf(r.Object)}
	switch {
	case r.Kind.Is(api.Event):
		fields := kube.As[api.EventFields](r.Object.Rest)
		a.object.Name, policy = fields.Reason, fields.InvolvedObject.Name
	case machine.IsRendered(r.Object):
		a.object.Name = withoutDigests(a.object.Name)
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
		message.NamespaceEnding(err.Error()) ||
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
		record = &history.Refused{
			Seen: history.Seen{T: o.Now(), Cluster: cluster}, Policy: policy, Object: key.object, Writer: r.Identity, Verb: string(r.Verb),
			OnHub: sno == "", Code: code, Message: describe(r, err),
		}
		if !machine.IsRendered(r.Object) { // that is made from all of the pool's objects
			record.MadeFrom = madeFrom(r.Object)
		}
		o.refusals[key] = record
		if !record.Retryable() {
			o.emit(cluster, new(*record))
		}
	}
	record.Count++
	record.Last = o.Now()
}

// describe returns the server's words, less any value of a Secret that they quote.
func describe(r kube.Request, err error) string {
	words := withoutDigests(err.Error())
	if r.Kind.Is(api.Secret) {
		kube.MapText(r.Object.Rest.Tree(), func(text string) string {
			if len(text) > len("stringData") {
				words = strings.ReplaceAll(words, text, history.Redacted)
			}
			return text
		})
	}
	return words[:min(len(words), 2000)]
}

// worthRecording is how often a passing failure must repeat to be kept although it was overcome.
const worthRecording = 3

// accepted ends the refusal, if any, that a request overcomes. A dry run overcomes none.
func (o *Observer) accepted(sno string, r kube.Request) {
	if len(o.refusals) == 0 || r.DryRun {
		return
	}
	key, _ := attemptOf(sno, r)
	record := o.refusals[key]
	delete(o.refusals, key)
	if record != nil && (record.Count >= worthRecording || !record.Retryable()) {
		record.State = history.Overcome
		o.endRefusal(record)
	}
}

// closeRefusals records those that were never overcome, oldest first.
func (o *Observer) closeRefusals() {
	open := slices.SortedFunc(maps.Keys(o.refusals), func(a, b attempt) int {
		return cmp.Or(cmp.Compare(o.refusals[a].T, o.refusals[b].T), strings.Compare(a.object.String(), b.object.String()),
			strings.Compare(a.writer, b.writer), cmp.Compare(a.verb, b.verb), strings.Compare(a.sno, b.sno))
	})
	for _, key := range open {
		o.endRefusal(o.refusals[key])
	}
}

func (o *Observer) endRefusal(record *history.Refused) {
	last := *record
	last.First = record.T
	o.emit(record.Cluster, &last)
}
