package observe

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/tmpl"
)

// Probe takes the closing look at an SNO's policies that are not Compliant. explain compares the
// SNO with them field by field.
func (o *Observer) Probe(cluster string, sno kube.Reader, explain func() map[string][]history.Mismatch) {
	var mismatches map[string][]history.Mismatch
	for _, policy := range sno.List(api.Policy, cluster) {
		record, healthy := history.Record{Type: history.Probe, Cluster: cluster, Policy: policy.Name}, api.StateOf(policy) == api.Compliant && !o.fleet[cluster].fought
		for _, t := range kube.As[api.PolicySpec](policy.Spec).Templates {
			template, err := t.Object()
			if err != nil {
				continue
			}
			record.Message = cmp.Or(record.Message, tmpl.Brief(template.Annotations[api.HubTemplatesError]))
			if kind := sno.Lookup(template.APIVersion, template.Kind); kind != nil {
				live := cmp.Or(sno.Get(kind, kube.Key{Namespace: cluster, Name: template.Name}), sno.Get(kind, kube.Key{Name: template.Name}))
				if live != nil && !kind.Is(api.ConfigurationPolicy) && !o.plan.Rules.WritesStatus(kind.Name) {
					record.Object, record.Field = history.Ref{Kind: kind.Name, Name: template.Name}, template.APIVersion
				}
				healthy = healthy && (live == nil || api.StateOf(live) == api.Compliant)
			}
		}
		if healthy {
			continue
		}
		for _, details := range kube.As[api.PolicyStatus](policy.Status).Details {
			if len(details.History) > 0 && details.Compliant != api.Compliant {
				record.Names = append(record.Names, o.plan.Scrub.Replace(briefly(details.History[0].Message)))
			}
		}
		if mismatches == nil {
			mismatches = explain()
		}
		for _, m := range mismatches[policy.Name] {
			m.Wanted, m.Actual, m.Says = o.plan.Scrub.Replace(m.Wanted), o.plan.Scrub.Replace(m.Actual), o.plan.Scrub.Replace(m.Says)
			m.Unmodelled = strings.HasPrefix(m.Field, "status") && !o.writesStatus(m.Object.Kind)
			record.Mismatches = append(record.Mismatches, m)
		}
		o.Record(record)
	}
}

// briefly takes templates' sources out of a compliance message, clause by clause.
func briefly(message string) string {
	const separator = "; violation - "
	clauses := strings.Split(message, separator)
	for i, clause := range clauses {
		if clauses[i] = tmpl.Brief(clause); strings.Contains(clauses[i], `the template {"`) || strings.Contains(clauses[i], `the template "`) {
			clauses[i] = clauses[i][:strings.Index(clauses[i], "the template ")] + "the template (the message was cut short)"
		}
	}
	return strings.Join(clauses, separator)
}

func (o *Observer) writesStatus(kind string) bool {
	return o.plan.Rules.WritesStatus(kind) || kind == api.Namespace.Name || slices.ContainsFunc(api.SpokeCustom, func(k *kube.Kind) bool { return k.Name == kind })
}

// Close records what only the end of a run can tell, and returns the largest objects.
func (o *Observer) Close() []result.ObjectSize {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, key := range slices.SortedFunc(maps.Keys(o.refusals), func(a, b attempt) int {
		return cmp.Or(cmp.Compare(o.refusals[a].T, o.refusals[b].T), strings.Compare(a.object.String(), b.object.String()),
			strings.Compare(a.writer, b.writer), cmp.Compare(a.verb, b.verb), strings.Compare(a.sno, b.sno))
	}) {
		o.conclude(o.refusals[key])
	}
	managed := false
	for _, cluster := range kube.Keys(o.fleet) {
		o.closeCluster(cluster, o.fleet[cluster])
		managed = managed || o.fleet[cluster].renewed > 0
	}
	for _, root := range o.hub.List(api.Policy, "") {
		if managed && !api.IsReplica(root) && !o.reached[root.Key()] && root.Labels[api.CopyOfLabel] == "" && o.planned(root) && !kube.As[api.PolicySpec](root.Spec).Disabled {
			o.emit(o.link(root))
		}
	}
	largest := slices.SortedFunc(maps.Values(o.largest), func(a, b result.ObjectSize) int {
		return cmp.Or(b.Bytes*a.Limit-a.Bytes*b.Limit, strings.Compare(a.Kind, b.Kind), strings.Compare(a.Object, b.Object))
	})
	return largest[:min(len(largest), 12)]
}

// planned leaves out the policies that somebody else keeps on an external hub.
func (o *Observer) planned(root *kube.Object) bool {
	return o.plan.Hub != "external" || root.Labels[api.RunLabel] != ""
}

func (o *Observer) closeCluster(cluster string, w *watched) {
	lease := history.Record{Type: history.Lease, Cluster: cluster, Since: w.renewed}
	if o.Now()-w.renewed > history.TimeOf(5*time.Minute) {
		lease.Reason = history.Lapsed
	} else if w.skewed {
		lease.Reason = history.Skewed
	}
	if w.renewed > 0 && (lease.Reason != "" || !api.ConditionsOf(o.hub.Get(api.ManagedCluster, kube.Key{Name: cluster})).IsTrue(api.Available)) {
		o.emit(lease)
	}
	if !w.removing {
		return
	}
	left := []*kube.Object{o.hub.Get(api.ManagedCluster, kube.Key{Name: cluster})}
	for _, kind := range o.hub.Stored() {
		if kind.Namespaced {
			left = append(left, o.hub.List(kind, cluster)...)
		}
	}
	for _, waitsForOthers := range [...]bool{false, true} {
		for _, object := range left {
			if object != nil && object.Deleting() && (object.Kind == api.ClusterInstance.Name) == waitsForOthers {
				o.emit(history.Record{Type: history.Leftover, Cluster: cluster, Object: refOf(object), Field: strings.Join(object.Finalizers, ", ")})
			}
		}
	}
}

// link follows the chain from a policy that reached no cluster to where it breaks.
func (o *Observer) link(root *kube.Object) history.Record {
	record := history.Record{Type: history.Link, Policy: api.ReplicaName(root.Key()), Reason: history.NoBinding}
	for _, route := range binding.Routes(o.hub, root.Key()) {
		placement := binding.Placement(o.hub, route.Binding)
		switch ref := binding.Of(route.Binding).PlacementRef; {
		case placement == nil:
			record.Reason, record.Object, record.Message = history.NoPlacement, refOf(route.Binding), ref.Kind+" "+ref.Name
			return record
		case kube.As[api.PlacementStatus](placement.Status).Conditions.Get(api.PlacementSatisfied).Reason == api.NoSetBindings:
			record.Reason, record.Object = history.NoSet, refOf(placement)
			return record
		}
		selector := kube.As[api.RuleSpec](placement.Spec).ClusterSelector
		for _, predicate := range kube.As[api.PlacementSpec](placement.Spec).Predicates {
			selector = predicate.Required.LabelSelector
		}
		record.Reason, record.Object, record.Message = history.NoMatch, refOf(placement), "it asks for "+metav1.FormatLabelSelector(selector)
	}
	return record
}
