package framework

import (
	"cmp"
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
	lead := fields.Reason[:min(len(fields.Reason), len(api.ComplianceReasonPrefix))]
	if fields.InvolvedObject.Kind != api.Policy.Name || !strings.EqualFold(lead, api.ComplianceReasonPrefix) {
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
		api.Record(side.client, a.Stamp(), side.policy, "PolicyStatusSync", "Policy "+key.Name+" status was updated in cluster namespace "+key.Namespace)
	}
	return nil
}

// byTemplate finds the compliance Events about one template of one Policy. Their names end in the time, and so put the oldest first.
var byTemplate = &kube.Index{Kind: api.Event, Values: func(event *kube.Object) []string {
	policy := subjectOf(event)
	if policy.Name == "" || !strings.HasPrefix(event.Name, policy.Name) {
		return nil
	}
	fields := kube.As[api.EventFields](event.Rest)
	template := fields.Reason[max(len(api.ComplianceReasonPrefix), strings.LastIndexByte(fields.Reason, '/')+1):]
	return []string{templateID(policy, fields.InvolvedObject.UID, template)}
}}

func templateID(policy kube.Key, uid, template string) string {
	return policy.Namespace + "/" + policy.Name + "/" + uid + "/" + strings.ToLower(template)
}

// historyFromEvents adds a template's latest Events to the history that its Policy has of it.
func (a *addon) historyFromEvents(policy *kube.Object, template string) []api.HistoryEntry {
	events := a.API.Find(byTemplate, templateID(policy.Key(), string(policy.UID), template))
	events = events[max(0, len(events)-historyLength):]
	history := historyOf(kube.As[api.PolicyStatus](policy.Status), template)
	var news []api.HistoryEntry
	for _, event := range slices.Backward(events) {
		if slices.ContainsFunc(history, func(e api.HistoryEntry) bool { return e.EventName == event.Name }) {
			continue
		}
		fields := kube.As[api.EventFields](event.Rest)
		message := strings.TrimSpace(strings.TrimPrefix(fields.Message, "(combined from similar events):"))
		news = append(news, api.HistoryEntry{EventName: event.Name, LastTimestamp: fields.LastTimestamp, Message: message})
	}
	return newestFirst(slices.Concat(news, history))
}

func (a *addon) statusFromEvents(policy *kube.Object) api.PolicyStatus {
	before, templates := kube.As[api.PolicyStatus](policy.Status), kube.As[api.PolicySpec](policy.Spec).Templates
	status := api.PolicyStatus{Compliant: api.Compliant, Details: make([]api.TemplateDetails, len(templates))}
	for i, t := range templates {
		d := &status.Details[i]
		d.Meta.Name = templateName(i, t)
		d.History = a.historyFromEvents(policy, d.Meta.Name)
		if len(d.History) > 0 {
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
	return history[:min(len(history), historyLength)]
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
