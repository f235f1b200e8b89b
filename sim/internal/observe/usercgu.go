package observe

import (
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/managed"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// isUsersCGU leaves out automatic CGUs, and those that somebody else keeps on an external hub.
func (o *Observer) isUsersCGU(cgu *kube.Object) bool {
	automatic := cgu.Namespace == api.ZTPNamespace && o.fleet[cgu.Name] != nil
	group := o.groupOf(cgu)
	return !automatic && (o.isOurs(cgu) || group != nil && o.isOurs(group))
}

func (o *Observer) userCGUChange(c kube.Change) {
	if !o.isUsersCGU(c.Latest()) {
		return
	}
	record := seeUserCGU(c.New)
	if c.Old == nil || !reflect.DeepEqual(record, seeUserCGU(c.Old)) {
		record.Object = history.RefOf(c.Latest())
		record.Selected = o.selectedBy(kube.As[api.CGUSpec](c.Latest().Spec))
		o.emit("", record)
	}
}

// closeUserCGUs records again, with their selectors, the invalid CGUs that select no cluster at the end.
func (o *Observer) closeUserCGUs() {
	for _, cgu := range o.hub.List(api.CGU, "") {
		if !o.isUsersCGU(cgu) {
			continue
		}
		record := seeUserCGU(cgu)
		record.Object, record.Selector = history.RefOf(cgu), o.emptySelector(kube.As[api.CGUSpec](cgu.Spec))
		if record.State == history.Invalid && record.Selector != "" {
			o.emit("", record)
		}
	}
}

func seeUserCGU(cgu *kube.Object) *history.UserCGU {
	if cgu == nil {
		return &history.UserCGU{State: history.Gone}
	}
	spec, status := kube.As[api.CGUSpec](cgu.Spec), kube.As[api.CGUStatus](cgu.Status)
	all := overall(status)
	if all.reason == history.EarlierBatch {
		all = standing{state: history.Running}
	}
	record := &history.UserCGU{
		State: all.state, Reason: all.reason, Message: all.message,
		Managed: spec.ManagedPolicies, Order: orderOf(status), Timeout: history.TimeOf(spec.Strategy.Duration()),
		Disabled: !spec.Enabled(), PreCaches: spec.PreCaching, Plan: status.Plan, Works: spec.WorkTemplates,
	}
	if group := cgu.Labels[api.GroupUpgradeLabel]; group != "" {
		record.Owner = history.Ref{Kind: api.GroupUpgrade.Name, Namespace: cgu.Namespace, Name: group}
	}
	for _, batch := range status.Plan {
		if len(batch) == 1 && slices.Contains(spec.Strategy.Canaries, batch[0]) {
			record.Canaries++
		}
	}
	for _, ref := range spec.BlockingCRs {
		record.Blockers = append(record.Blockers, history.Ref{Kind: api.CGU.Name, Namespace: ref.Namespace, Name: ref.Name})
	}
	return record
}

// emptySelector returns a CGU's selectors if they are all that it has, and no cluster meets one.
func (o *Observer) emptySelector(spec *api.CGUSpec) string {
	selectors, err := spec.Selectors()
	if err != nil || len(spec.Clusters) > 0 || slices.ContainsFunc(o.hub.List(api.ManagedCluster, ""), selectors.Match) {
		return ""
	}
	var asked []string
	for _, entry := range spec.ClusterSelector {
		if !strings.Contains(entry, "=") {
			entry += `=""`
		}
		asked = append(asked, entry)
	}
	for i := range spec.ClusterLabelSelectors {
		asked = append(asked, metav1.FormatLabelSelector(&spec.ClusterLabelSelectors[i]))
	}
	return strings.Join(asked, " or ")
}

func (o *Observer) readAsTALM(root *kube.Object) history.TALMReading {
	read := managed.Inspect(root)
	if o.plan.Behaviour.RawUnread {
		read = managed.InspectWithoutRaw(root)
	}
	reading := history.TALMReading{Invalid: read.Invalid, Panic: read.Panic, SetsVersion: read.Versions != nil || read.Undefined != ""}
	reading.PrecachePanic = read.Software.Panic
	if o.plan.Behaviour.Soak {
		soak, _ := api.SoakOf(root)
		reading.Soak = history.TimeOf(soak)
	}
	copies := kube.As[api.PolicySpec](root.Spec).CopyPolicyMetadata
	reading.MetadataKept = copies != nil && !*copies
	for _, s := range read.Subscriptions {
		if s.TemplatedName || s.TemplatedNamespace {
			reading.Templated = s.String()
		}
	}
	return reading
}
