package placement

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/kube"
)

// schedulingDisabled is the annotation that leaves a Placement's decisions to somebody else.
const schedulingDisabled = api.ClusterGroup + "/experimental-scheduling-disable"

// scheduler is a Placement, compiled.
type scheduler struct {
	placer
	key        kube.Key
	spec       *api.PlacementSpec
	scope      scope
	predicates *predicates
	strategy   *strategy
}

func (p placer) schedulerOf(placement *kube.Object) scheduler {
	return scheduler{p, placement.Key(), kube.As[api.PlacementSpec](placement.Spec), p.scopeOf(placement), p.predicatesOf(placement), p.strategyOf(placement)}
}

// standing is all that a Placement makes of one cluster, scores apart.
type standing struct {
	member, matched bool
	welcome         welcome
	group           int
}

func (s scheduler) standingOf(cluster *kube.Object) standing {
	member := s.scope.holds(cluster)
	if !member || !s.match(s.key, s.predicates, cluster) {
		return standing{member: member}
	}
	return standing{true, true, welcomeOf(s.spec.Tolerations, cluster), s.strategy.groupOf(cluster)}
}

func (p placer) placementsConcerned(c kube.Change, add func(kube.Key)) {
	edited, resized := reconcile.NotStatus(c), false
	if c.Old != nil && c.New != nil {
		before, after := kube.As[api.ClusterStatus](c.Old.Status), kube.As[api.ClusterStatus](c.New.Status)
		resized = !before.Allocatable.Equal(after.Allocatable)
		edited = edited || resized || !slices.Equal(before.Claims, after.Claims)
	}
	for _, placement := range p.API.List(api.Placement, "") {
		if !edited && !p.predicatesOf(placement).hasCEL {
			continue
		}
		s := p.schedulerOf(placement)
		before, after := s.standingOf(c.Old), s.standingOf(c.New)
		if before != after || resized && after.matched && s.spec.NumberOfClusters != nil {
			add(s.key)
		}
	}
}

// schedule is the outcome of one pass over the fleet.
type schedule struct {
	// members counts the clusters of the Placement's sets.
	members int
	picked  []*kube.Object
	// objection is why the Placement is misconfigured: the name of the check, if it has one, a colon and a sentence.
	objection string
	// next is when a toleration runs out.
	next clock.Time
}

// schedule runs the checks in the real order, each only if the one before has left a cluster.
func (s scheduler) schedule() schedule {
	decided := map[string]bool{}
	for _, decision := range binding.Decisions(s.API, s.key) {
		for _, cluster := range api.DecidedBy(decision) {
			decided[cluster] = true
		}
	}
	result, matched := schedule{next: clock.Never}, false
	for _, cluster := range s.API.List(api.ManagedCluster, "") {
		standing := s.standingOf(cluster)
		if standing.member {
			result.members++
		}
		matched = matched || standing.matched
		until := standing.welcome.take
		if decided[cluster.Name] {
			until = standing.welcome.keep
		}
		if until > s.Now() {
			result.picked, result.next = append(result.picked, cluster), min(result.next, until)
		}
	}
	weights, objection := weightsOf(s.spec.Prioritizers)
	if matched {
		objection = cmp.Or(checkTolerations(s.spec.Tolerations), objection)
	}
	if result.members > 0 {
		objection = cmp.Or(s.predicates.objection, objection)
	}
	if objection != "" {
		return schedule{members: result.members, objection: objection, next: clock.Never}
	}
	if limit := s.spec.NumberOfClusters; limit != nil && *limit < len(result.picked) {
		result.picked = contest{s.API, s.key, result.picked, decided}.winners(weights, max(0, *limit))
	}
	return result
}

func (s scheduler) satisfied(result schedule) (status, reason, message string) {
	switch {
	case s.scope.bound == 0:
		return api.False, api.NoSetBindings, "No valid ManagedClusterSetBindings found in placement namespace"
	case len(s.scope.names) == 0:
		return api.False, api.NoIntersection, fmt.Sprintf("None of ManagedClusterSets [%s] is bound to placement namespace", strings.Join(s.spec.ClusterSets, ","))
	case result.members == 0:
		return api.False, api.AllSetsEmpty, fmt.Sprintf("All ManagedClusterSets [%s] have no member ManagedCluster", strings.Join(s.scope.names, ","))
	case len(result.picked) == 0:
		return api.False, "NoManagedClusterMatched", "No ManagedCluster matches any of the cluster predicate"
	case s.spec.NumberOfClusters != nil && *s.spec.NumberOfClusters > len(result.picked):
		return api.False, "NotAllDecisionsScheduled", fmt.Sprintf("%d cluster decisions unscheduled", *s.spec.NumberOfClusters-len(result.picked))
	}
	return api.True, "AllDecisionsScheduled", "All cluster decisions scheduled"
}

func (s scheduler) conditions(before api.Conditions, result schedule) api.Conditions {
	status, reason, message := api.False, "Succeedconfigured", "Placement configurations check pass"
	if objection := cmp.Or(s.strategy.objection, result.objection); objection != "" {
		status, reason, message = api.True, "Misconfigured", objection
	}
	conditions := before.Set(s.Now(), api.PlacementMisconfigured, status, reason, message)
	status, reason, message = s.satisfied(result)
	return conditions.Set(s.Now(), api.PlacementSatisfied, status, reason, message)
}

func (p placer) decidePlacement(key kube.Key) (time.Duration, error) {
	placement := p.API.Get(api.Placement, key)
	if !placement.Live() || placement.Annotations[schedulingDisabled] == "true" {
		delete(p.judged, key)
		return 0, nil
	}
	s := p.schedulerOf(placement)
	if s.scope.broken {
		return 0, nil // the real pass fails before any write, until the set is mended
	}
	s.noteAssumptions()
	result := s.schedule()
	groups, err := p.writeDecisions(placement, s.strategy.divide(result.picked))
	if err != nil {
		return 0, err
	}
	_, err = p.API.SetStatus(placement, kube.Edit(placement.Status, func(status *api.PlacementStatus) {
		status.Selected, status.Groups, status.Conditions = len(result.picked), groups, s.conditions(status.Conditions, result)
	}))
	if result.next == clock.Never {
		return 0, err
	}
	return p.Left(result.next), err
}
