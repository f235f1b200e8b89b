package framework

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const historyLength = 10

// subjectOf returns the Policy that a compliance Event is about; no name for any other Event.
func subjectOf(event *kube.Object) kube.Key {
	fields := kube.As[api.EventFields](event.Rest)
	if fields.InvolvedObject.Kind != api.Policy.Name || !strings.HasPrefix(strings.ToLower(fields.Reason), api.ComplianceReasonPrefix) {
		return kube.Key{}
	}
	return kube.Key{Namespace: event.Namespace, Name: fields.InvolvedObject.Name}
}

func (a *addon) syncStatus(key kube.Key) error {
	local, replica := a.API.Get(api.Policy, key), a.Hub.Get(api.Policy, key)
	if local == nil || replica == nil || key.Namespace != a.Cluster ||
		!local.Spec.Equal(replica.Spec) || !kube.SameText(local.Annotations, replica.Annotations) {
		return nil // spec sync comes first, and its write leads back here
	}
	status := kube.Of(a.statusFromEvents(local))
	if local.Status.Equal(status) {
		status = local.Status
	}
	for _, side := range [...]struct {
		client *kube.Client
		policy *kube.Object
	}{{a.API, local}, {a.Hub, replica}} {
		if side.policy.Status.Equal(status) {
			continue
		}
		if _, err := side.client.SetStatus(side.policy, status); err != nil {
			return err
		}
		api.Record(side.client, a.Stamp(), side.policy, "PolicyStatusSync", fmt.Sprintf("Policy %s status was updated in cluster namespace %s", key.Name, key.Namespace))
	}
	return nil
}

func (a *addon) statusFromEvents(policy *kube.Object) api.PolicyStatus {
	before, templates := kube.As[api.PolicyStatus](policy.Status), kube.As[api.PolicySpec](policy.Spec).Templates
	status := api.PolicyStatus{Compliant: api.Compliant, Details: make([]api.TemplateDetails, len(templates))}
	for i, t := range templates {
		d := &status.Details[i]
		d.Meta.Name = templateName(i, t)
		d.History = slices.Clone(historyOf(before, d.Meta.Name))
	}
	for _, event := range a.API.List(api.Event, policy.Namespace) {
		if !strings.HasPrefix(event.Name, policy.Name) || subjectOf(event) != policy.Key() {
			continue
		}
		fields := kube.As[api.EventFields](event.Rest)
		template := fields.Reason[max(len(api.ComplianceReasonPrefix), strings.LastIndexByte(fields.Reason, '/')+1):]
		for i := range status.Details {
			if d := &status.Details[i]; strings.EqualFold(d.Meta.Name, template) && fields.InvolvedObject.UID == string(policy.UID) {
				message := strings.TrimSpace(strings.TrimPrefix(fields.Message, "(combined from similar events):"))
				d.History = append(d.History, api.HistoryEntry{EventName: event.Name, LastTimestamp: fields.LastTimestamp, Message: message})
			}
		}
	}
	for i := range status.Details {
		d := &status.Details[i]
		if d.History = newestFirst(d.History); len(d.History) > 0 {
			d.Compliant = api.StateOfMessage(d.History[0].Message)
		}
		status.Compliant = api.Worse(status.Compliant, d.Compliant)
	}
	if status.Compliant == "" && a.Release.StickyState {
		status.Compliant = before.Compliant
	}
	return status
}

func newestFirst(history []api.HistoryEntry) []api.HistoryEntry {
	stamp := func(e api.HistoryEntry) int64 {
		nanoseconds, _ := strconv.ParseInt(e.EventName[strings.LastIndexByte(e.EventName, '.')+1:], 16, 64)
		return nanoseconds
	}
	slices.SortStableFunc(history, func(a, b api.HistoryEntry) int {
		if len(a.EventName) == len(b.EventName) { // hex digits of one length sort as text does
			return strings.Compare(b.EventName, a.EventName)
		}
		return cmp.Compare(stamp(b), stamp(a))
	})
	history = slices.CompactFunc(history, func(a, b api.HistoryEntry) bool { return a.EventName == b.EventName })
	return slices.Clone(history[:min(len(history), historyLength)])
}

func historyOf(status *api.PolicyStatus, template string) []api.HistoryEntry {
	for _, d := range status.Details {
		if d.Meta.Name == template {
			return d.History
		}
	}
	return nil
}

func newestMessage(policy *kube.Object, template string) string {
	if history := historyOf(kube.As[api.PolicyStatus](policy.Status), template); len(history) > 0 {
		return history[0].Message
	}
	return ""
}
