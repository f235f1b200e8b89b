package observe

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// attempt is something that a writer tries to get done. sno is empty on the hub.
type attempt struct {
	sno, writer, verb, part string
	// resource stands for the kind, whose name may be unknown until it is served.
	resource schema.GroupResource
	key      kube.Key
}

// attemptOf takes all compliance Events about one template as one attempt, and all objects of one generated name.
// It also returns the policy concerned.
func attemptOf(sno string, r Request) (_ attempt, policy string) {
	a := attempt{sno, r.Identity, r.verb(), r.Part, r.Kind.Resource(), r.Object.Key()}
	if a.key.Name == "" && r.Object.GenerateName != "" {
		a.key.Name = r.Object.GenerateName + "…"
	}
	switch {
	case r.Kind.Is(api.Event):
		fields := kube.As[api.EventFields](r.Object.Rest)
		a.key.Name, policy = fields.Reason, fields.InvolvedObject.Name
	case machine.IsRendered(r.Object):
		a.key.Name = withoutDigests(a.key.Name)
	case r.Kind.Is(api.Policy) && strings.Contains(r.Object.Name, "."):
		policy = r.Object.Name
	case r.Kind.Is(api.Policy) && r.Object.Name != "":
		policy = api.ReplicaName(r.Object.Key())
	default:
		policy = r.Object.Labels[api.ParentPolicyLabel]
	}
	return a, policy
}

// routine reports whether a refusal is part of every controller's day, and means nothing.
func routine(r Request, err error) bool {
	return apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) && r.Verb != kube.Create && r.Verb != kube.Watch ||
		apierrors.IsResourceExpired(err) || message.NamespaceEnding(err.Error()) ||
		r.Kind.Is(api.Event) && r.Object.Rest != nil && !strings.HasPrefix(kube.As[api.EventFields](r.Object.Rest).Reason, api.ComplianceReasonPrefix)
}

func (o *Observer) refused(sno, cluster string, r Request, err error) {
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
			Seen: history.Seen{T: o.Now(), Cluster: cluster}, Policy: policy, Writer: r.Identity, Verb: key.verb, Part: key.part,
			Object: history.Ref{Kind: r.Object.Kind, Namespace: key.key.Namespace, Name: key.key.Name},
			OnHub:  sno == "", Code: code, Message: o.describe(r, err),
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

// patchedObject is how a server quotes the whole of an object that it cannot read once it is patched.
var patchedObject = regexp.MustCompile(`(patch: Invalid value: )"(?:[^"\\]|\\.)*"`)

// describe returns the server's words, less any value of a Secret that they quote.
func (o *Observer) describe(r Request, err error) string {
	words := patchedObject.ReplaceAllString(withoutDigests(err.Error()), `$1"…"`)
	if r.Kind.Is(api.Secret) {
		kube.MapText(r.Object.Rest.Tree(), func(text string) string {
			if len(text) > len("stringData") {
				words = strings.ReplaceAll(words, text, history.Redacted)
			}
			return text
		})
	}
	if r.Kind.Is(api.Secret) && r.foreign { // its body may hold only a part of the Secret
		words = o.Secrets.ReplaceInLog(words)
	}
	return words[:min(len(words), 2000)]
}

// worthRecording is how often a passing failure must repeat to be kept although it was overcome.
const worthRecording = 3

// accepted ends the refusal, if any, that a request overcomes. A dry run overcomes none but another, which its Part tells.
func (o *Observer) accepted(sno string, r Request) {
	if len(o.refusals) == 0 || r.DryRun && r.Part == "" {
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
		first, second := o.refusals[a], o.refusals[b]
		return cmp.Or(cmp.Compare(first.T, second.T), strings.Compare(first.Object.String(), second.Object.String()),
			strings.Compare(a.writer, b.writer), strings.Compare(a.verb, b.verb), strings.Compare(a.sno, b.sno),
			strings.Compare(a.part, b.part), strings.Compare(a.resource.Group, b.resource.Group))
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
