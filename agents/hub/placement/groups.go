package placement

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/kube"
)

const decisionSize = 100

// strategy is an api.DecisionStrategy, compiled. Its zero value makes one group of all.
type strategy struct {
	// names and selectors are of the named groups, in order.
	names     []string
	selectors []selector
	// A group holds at most count clusters, or else this percentage of all.
	count   int
	percent float64
	// objection is why the Placement is misconfigured. It then has no decisions at all.
	objection string
}

func (p placer) strategyOf(placement *kube.Object) *strategy {
	return kube.Memo(placement.Spec, func() *strategy {
		if !p.Release.FullPlacements {
			return &strategy{}
		}
		return compileStrategy(kube.As[api.PlacementSpec](placement.Spec).Strategy)
	})
}

func compileStrategy(given api.DecisionStrategy) *strategy {
	s, size := &strategy{}, cmp.Or(given.Groups.Size, &intstr.IntOrString{})
	s.count = int(size.IntVal)
	if size.Type == intstr.String {
		number, marked := strings.CutSuffix(size.StrVal, "%")
		percent, err := strconv.ParseFloat(number, 64)
		if err != nil || !marked {
			return &strategy{objection: ":" + size.StrVal + " invalid type: string is not a percentage"}
		}
		s.percent = percent
	}
	for _, named := range given.Groups.Named {
		compiled, err := compileSelector(named.Selector, false)
		if err != nil {
			return &strategy{objection: ":" + err.Error()}
		}
		s.names, s.selectors = append(s.names, named.Name), append(s.selectors, compiled)
	}
	return s
}

// groupOf returns the index of the first named group that takes the cluster, or the one after the last.
func (s *strategy) groupOf(cluster *kube.Object) int {
	for i, selector := range s.selectors {
		if selector.matches(cluster) {
			return i
		}
	}
	return len(s.selectors)
}

type group struct {
	name     string
	clusters []api.Decision
}

func (s *strategy) divide(clusters []*kube.Object) (groups []group) {
	if s.objection != "" {
		return nil
	}
	if len(clusters) == 0 {
		return []group{{clusters: []api.Decision{}}}
	}
	size := cmp.Or(s.count, int(math.Ceil(s.percent/100*float64(len(clusters)))))
	if size <= 0 {
		size = len(clusters)
	}
	members := make([][]api.Decision, len(s.names)+1)
	for _, cluster := range clusters {
		i := s.groupOf(cluster)
		members[i] = append(members[i], api.Decision{Cluster: cluster.Name})
	}
	for i, name := range slices.Concat(s.names, []string{""}) {
		for part := range slices.Chunk(members[i], size) {
			groups = append(groups, group{name, part})
		}
	}
	return groups
}

// writeDecisions gives each group its PlacementDecisions, and deletes those left over.
func (p placer) writeDecisions(placement *kube.Object, groups []group) (written []api.DecisionGroup, err error) {
	var names []string
	for index, g := range groups {
		labels := map[string]string{
			api.PlacementLabel:                         placement.Name,
			api.ClusterGroup + "/decision-group-name":  g.name,
			api.ClusterGroup + "/decision-group-index": strconv.Itoa(index),
		}
		first := len(names)
		for at := 0; at == 0 || at < len(g.clusters); at += decisionSize {
			name := fmt.Sprintf("%s-decision-%d", placement.Name, len(names)+1)
			wanted := api.PlacementDecision.New(placement.Namespace, name).OwnedBy(placement).WithLabels(labels)
			if err := p.writeDecision(wanted, g.clusters[at:min(at+decisionSize, len(g.clusters))]); err != nil {
				return nil, err
			}
			names = append(names, name)
		}
		written = append(written, api.DecisionGroup{Index: index, Name: g.name, Decisions: slices.Clone(names[first:]), Clusters: len(g.clusters)})
	}
	left := slices.DeleteFunc(binding.Decisions(p.API, placement.Key()), func(o *kube.Object) bool { return slices.Contains(names, o.Name) })
	return written, p.API.Delete(left...)
}

func (p placer) writeDecision(wanted *kube.Object, clusters []api.Decision) error {
	if err := p.API.Ensure(wanted); err != nil {
		return err
	}
	stored, err := p.API.SetStatus(cmp.Or(p.API.Get(api.PlacementDecision, wanted.Key()), wanted), kube.Of(api.DecisionStatus{Decisions: clusters}))
	if err == nil {
		_, err = p.API.Save(stored, stored.WithLabels(wanted.Labels))
	}
	return err
}
