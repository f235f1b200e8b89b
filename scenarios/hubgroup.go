package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// A group with install: hub is the hub itself, as one more cluster of the fleet.

func (l *loader) checkHubGroup(g *plan.Group, written *yamlfile.Node) {
	at := func(field string) yamlfile.Position { return cmp.Or(written.Get(field), written).Position }
	if g.Name != api.LocalCluster {
		l.problems.Add(at("name"), fmt.Sprintf("a hub manages itself as %s, not as %.60q", api.LocalCluster, g.Name), "write {name: local-cluster, install: hub}")
	}
	if written.Get("count") != nil && g.Count != 1 {
		l.problems.Add(at("count"), "a group with install: hub is the one hub", "leave count out")
	}
}

// musterHub adds the hub as the last member, so that it takes no place in a batch. nameTaken: a site is called as it is.
func (l *loader) musterHub(groups []*plan.Group, nameTaken bool) {
	if groups == nil {
		return
	}
	g := groups[0]
	if len(groups) > 1 {
		l.problems.Add(groups[1].At, "the hub is in the fleet already", "keep one group with install: hub")
	}
	if nameTaken {
		l.problems.Add(g.At, "there is already a cluster named "+api.LocalCluster, "that name is the hub's: rename the site")
	}
	labels := api.LocalClusterLabels()
	if !l.Controllers[api.TALM].Off {
		// TALM passes over no cluster, but it was through with this one before there were any policies.
		labels[api.ZTPDone] = ""
	}
	for key, value := range g.Labels {
		labels[key] = strings.ReplaceAll(value, "${cluster}", api.LocalCluster)
	}
	l.Members = append(l.Members, plan.Member{Name: api.LocalCluster, Group: g, Install: history.SelfManaged, Labels: labels, NodeImages: g.NodeImages.Min})
	l.refuseForHub()
}

// hubMember returns the hub, or nil if it does not manage itself.
func (l *loader) hubMember() *plan.Member {
	last := len(l.Members) - 1
	if last < 0 || l.Members[last].Install != history.SelfManaged {
		return nil
	}
	return &l.Members[last]
}

// keepHubAccepted is for a ManagedCluster that the input has only to label the hub. Applied to a real one, it leaves the spec alone.
func (l *loader) keepHubAccepted() {
	for _, m := range slices.Concat(l.revisions()...) {
		isHub := api.ManagedCluster.Describes(m.APIVersion, m.Kind) && m.Name == api.LocalCluster
		if isHub && kube.At(m.Spec.Tree(), "hubAcceptsClient") == nil {
			m.Spec = kube.OfTree(kube.With[any](m.Spec.Map(), "hubAcceptsClient", true))
		}
	}
}

// remoteFaults befall only a cluster that is apart from its hub, or that is yet to be installed.
var remoteFaults = []plan.FaultType{
	plan.Partition, plan.PowerLoss, plan.ClockSkew,
	plan.FaultType(plan.InstallFailed), plan.FaultType(plan.InstallHung), plan.FaultType(plan.BMCError),
}

// refuseForHub refuses what asks by name or by label for something that cannot be done to the hub.
func (l *loader) refuseForHub() {
	refuse := func(s *plan.Selection, cause, hint string) {
		if s != nil && (slices.Contains(s.Names, api.LocalCluster) || s.Labels[api.LocalCluster] == "true" || s.Labels[nameLabel] == api.LocalCluster) {
			l.problems.Add(s.At, cause, hint)
		}
	}
	for _, f := range l.Faults {
		if slices.Contains(remoteFaults, f.Type) {
			refuse(f.Clusters, fmt.Sprintf("%s cannot befall local-cluster, which is the hub itself", f.Type), "hub-outage stops the hub")
		}
	}
	for _, step := range l.Timeline {
		if step.Remove {
			refuse(step.Clusters, "local-cluster cannot be removed: it is the hub itself", "to run without it, leave its group out")
		}
	}
	if l.RealSpokes != nil {
		refuse(&l.RealSpokes.Clusters, "local-cluster cannot be a real spoke: its API server is the hub's", "--hub embedded makes that one real")
	}
}

// spareHub chooses again, among the SNOs alone, wherever the hub was chosen along with them for such a thing.
func (l *loader) spareHub() {
	snos := &loader{Plan: &plan.Plan{Spec: l.Spec, Members: l.Members[:len(l.Members)-1]}}
	for i, f := range l.Faults {
		if slices.Contains(remoteFaults, f.Type) {
			l.Victims[i] = snos.choose(f.Clusters, "fault", i)
		}
	}
	for i := range l.Actions {
		if a := &l.Actions[i]; a.Remove {
			a.Chosen = snos.chooseFor(i)
		}
	}
	if l.RealSpokes != nil {
		l.Real = snos.choose(&l.RealSpokes.Clusters, "real", 0)
	}
}
