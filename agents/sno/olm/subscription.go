package olm

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// namespace is one pass over all the Subscriptions of a namespace, which OLM resolves together.
type namespace struct {
	*manager
	name          string
	subscriptions []*subscription
	catalogs      []*kube.Object
}

// subscription is one, with the status that the pass will write.
type subscription struct {
	*kube.Object
	spec   *api.SubscriptionSpec
	status api.SubscriptionStatus
	// source is nil if its namespace sees no such catalog.
	source *kube.Object
}

func (m *manager) subscribe(key kube.Key) (left time.Duration, err error) {
	stored := m.API.List(api.Subscription, key.Name)
	if len(stored) == 0 {
		return 0, nil
	}
	groups := m.API.List(api.OperatorGroup, key.Name)
	n := &namespace{manager: m, name: key.Name, catalogs: m.catalogsFor(key.Name, groups)}
	for _, o := range stored {
		if o.Live() {
			n.subscriptions = append(n.subscriptions, n.read(o))
		}
	}
	if len(groups) == 1 { // with any other number OLM only logs
		if left, err = n.resolve(); err != nil {
			return 0, err
		}
	}
	for _, s := range n.subscriptions {
		if err = n.save(s); err != nil {
			return 0, err
		}
	}
	return left, nil
}

func (n *namespace) read(o *kube.Object) *subscription {
	s := &subscription{Object: o, spec: kube.As[api.SubscriptionSpec](o.Spec), status: *kube.As[api.SubscriptionStatus](o.Status)}
	if at := slices.IndexFunc(n.catalogs, func(c *kube.Object) bool { return c.Key() == s.spec.Catalog() }); at >= 0 {
		s.source = n.catalogs[at]
	}
	n.judgeCatalog(s)
	switch {
	case n.csv(s.status.CurrentCSV) != nil:
		s.status.State, s.status.InstalledCSV = api.AtLatestKnown, s.status.CurrentCSV
	case s.status.CurrentCSV != "" && !n.isBare(s):
		s.status.State = api.UpgradePending
	}
	return s
}

// isBare reports whether a Subscription came with its status, and without the CSV and the plan that this tells of.
// Nothing can be known of its operator, so it is left as it is.
func (n *namespace) isBare(s *subscription) bool {
	return s.status.State == api.AtLatestKnown && n.csv(s.status.InstalledCSV) == nil && n.planOf(s) == nil
}

func (n *namespace) csv(name string) *kube.Object {
	return n.API.Get(api.CSV, kube.Key{Namespace: n.name, Name: name})
}

func (n *namespace) planOf(s *subscription) *kube.Object {
	return n.API.Get(api.InstallPlan, kube.Key{Namespace: n.name, Name: s.status.InstallPlanRef.Name})
}

func (n *namespace) judgeCatalog(s *subscription) {
	status, reason, message := api.True, "UnhealthyCatalogSourceFound", ""
	switch {
	case s.source == nil:
		message = fmt.Sprintf("targeted catalogsource %s missing", s.spec.Catalog())
	case api.CatalogState(s.source) != api.CatalogReady:
		message = fmt.Sprintf("targeted catalogsource %s unhealthy", s.spec.Catalog())
	default:
		status, reason, message = api.False, "AllCatalogSourcesHealthy", "all available catalogsources are healthy"
	}
	s.status.Conditions = s.status.Conditions.Set(n.Now(), api.CatalogsUnhealthy, status, reason, message)
}

// followPlan tells what a pending Subscription waits for.
func (n *namespace) followPlan(s *subscription, plan *kube.Object) {
	conditions, phase := s.status.Conditions, api.PhaseOf(plan)
	switch {
	case s.status.State != api.UpgradePending || s.status.InstallPlanRef.Name == "" || phase == api.PlanComplete:
		conditions = conditions.Without(api.PlanPending).Without(api.PlanMissing)
	case plan == nil:
		conditions = conditions.Without(api.PlanPending).Set(n.Now(), api.PlanMissing, api.True, "ReferencedInstallPlanNotFound", "")
	case phase != "":
		blocked := kube.As[api.InstallPlanStatus](plan.Status).Conditions.Get("Installed").Message
		conditions = conditions.Without(api.PlanMissing).Set(n.Now(), api.PlanPending, api.True, phase, blocked)
	}
	s.status.Conditions = conditions
}

func (n *namespace) save(s *subscription) (err error) {
	plan := n.planOf(s)
	n.followPlan(s, plan)
	if !reflect.DeepEqual(&s.status, kube.As[api.SubscriptionStatus](s.Status)) {
		s.status.LastUpdated = n.Now()
		s.Object, err = n.API.SetStatus(s.Object, kube.Of(s.status))
		if err != nil {
			return err
		}
	}
	first := slices.IndexFunc(n.subscriptions, func(other *subscription) bool { return other.spec.Package == s.spec.Package })
	if n.subscriptions[first] != s { // they share one Operator
		return nil
	}
	return n.describe(s, plan)
}
