package api

import (
	"strconv"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// EventFields are the top-level fields of a core/v1 Event.
type EventFields struct {
	InvolvedObject     Ref         `json:"involvedObject"`
	Related            *Ref        `json:"related,omitempty"`
	Reason             string      `json:"reason,omitempty"`
	Message            string      `json:"message,omitempty"`
	Type               string      `json:"type,omitempty"`
	Action             string      `json:"action,omitempty"`
	Source             EventSource `json:"source"`
	ReportingComponent string      `json:"reportingComponent"`
	ReportingInstance  string      `json:"reportingInstance"`
	FirstTimestamp     clock.Time  `json:"firstTimestamp,omitempty"`
	LastTimestamp      clock.Time  `json:"lastTimestamp,omitempty"`
	EventTime          clock.Micro `json:"eventTime,omitempty"`
	Count              int32       `json:"count,omitempty"`
}

// EventSource says who recorded an Event.
type EventSource struct {
	Component string `json:"component,omitempty"`
	Host      string `json:"host,omitempty"`
}

// RefTo returns the reference that an Event uses for an object.
func RefTo(o *kube.Object) Ref {
	return Ref{APIVersion: o.APIVersion, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name, UID: string(o.UID)}
}

// NewEvent completes and names an Event. stamp must differ from that of the subject's other Events.
func NewEvent(stamp clock.Time, fields EventFields) *kube.Object {
	fields.FirstTimestamp, fields.LastTimestamp, fields.Count = stamp, stamp, 1
	if fields.Type == "" {
		fields.Type = "Normal"
	}
	subject := fields.InvolvedObject
	event := Event.New(subject.Namespace, subject.Name+"."+strconv.FormatInt(int64(stamp), 16))
	event.Rest = kube.Of(fields)
	return event
}

// Record writes an ordinary Event. As with client-go's recorder, the caller never hears of a failure.
func Record(c *kube.Client, stamp clock.Time, subject *kube.Object, reason, message string) {
	_, _ = c.Create(NewEvent(stamp, EventFields{
		InvolvedObject: RefTo(subject), Reason: reason, Message: message, Source: EventSource{Component: c.Identity},
	}))
}

// RecordOfCluster is Record for a ManagedCluster, whose Events lie in its namespace.
func RecordOfCluster(c *kube.Client, stamp clock.Time, cluster *kube.Object, reason, message string) {
	subject := cluster.Copy()
	subject.Namespace = cluster.Name
	Record(c, stamp, subject, reason, message)
}

// ComplianceReasonPrefix begins the reason of every compliance Event.
const ComplianceReasonPrefix = "policy: "

// ComplianceEvent returns the fields of the Event that tells status sync of a template's state.
func ComplianceEvent(component, host string, policy, template Ref, message string) EventFields {
	fields := EventFields{
		InvolvedObject: policy, Related: &template, Message: message, Action: "ComplianceStateUpdate",
		Reason: ComplianceReasonPrefix + policy.Namespace + "/" + template.Name,
		Source: EventSource{component, host}, ReportingComponent: component, ReportingInstance: host,
	}
	if StateOfMessage(message) != Compliant {
		fields.Type = "Warning"
	}
	return fields
}

// OwnerRef returns a reference to an object's first owner; ok is false if it has none.
func OwnerRef(o *kube.Object) (owner Ref, ok bool) {
	if len(o.OwnerReferences) == 0 {
		return Ref{}, false
	}
	first := o.OwnerReferences[0]
	return Ref{APIVersion: first.APIVersion, Kind: first.Kind, Namespace: o.Namespace, Name: first.Name, UID: string(first.UID)}, true
}
