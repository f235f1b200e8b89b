package talm

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const noAutoImport = "import.open-cluster-management.io/disable-auto-import"

// groupPassPerCluster is what each cluster in a group upgrade's status adds to a pass over it. The changes of that time are handled together.
const groupPassPerCluster = 5 * time.Millisecond

// group is one pass over one ImageBasedGroupUpgrade.
type group struct {
	manager
	ibgu   *kube.Object
	spec   *api.GroupUpgradeSpec
	status api.GroupUpgradeStatus
}

func (m manager) groupUpgrades() reconcile.Controller {
	groupOf := func(cgu *kube.Object) kube.Key {
		return kube.Key{Namespace: cgu.Namespace, Name: cgu.Labels[api.GroupUpgradeLabel]}
	}
	return reconcile.Controller{
		Hop: timing.TALM, Workers: 1, Extra: m.groupCost, Reconcile: reconcile.Once(m.reconcileGroup),
		Watches: []reconcile.Watch{reconcile.Self(api.GroupUpgrade).Where(reconcile.NotStatus), reconcile.Mapped(api.CGU, groupOf)},
	}
}

func (m manager) groupCost(key kube.Key) time.Duration {
	ibgu := m.API.Get(api.GroupUpgrade, key)
	if ibgu == nil {
		return 0
	}
	return groupPassPerCluster * time.Duration(len(kube.As[api.GroupUpgradeStatus](ibgu.Status).Clusters))
}

func (m manager) reconcileGroup(key kube.Key) error {
	ibgu := m.API.Get(api.GroupUpgrade, key)
	if !ibgu.Live() {
		return nil
	}
	g := &group{m, ibgu, kube.As[api.GroupUpgradeSpec](ibgu.Spec), *kube.As[api.GroupUpgradeStatus](ibgu.Status)}
	g.status.ObservedGeneration = ibgu.Generation
	g.status.Clusters = g.clusterStates()
	// The next step's CGU selects by these labels.
	if err := g.labelClusters(); err != nil {
		return err
	}
	if err := g.followPlan(); err != nil {
		return err
	}
	return reconcile.Err(m.API.SetStatus(ibgu, kube.Of(g.status)))
}

// cguOf returns the CGU of a step of the plan, or nil.
func (g *group) cguOf(index int) *kube.Object {
	return g.API.Get(api.CGU, kube.Key{Namespace: g.ibgu.Namespace, Name: g.spec.Plan[index].CGUName(g.ibgu.Name, index)})
}

// followPlan keeps a CGU for the first step that has not ended. How the earlier ones ended makes no difference.
func (g *group) followPlan() error {
	for index := range g.spec.Plan {
		cgu := g.cguOf(index)
		if cgu != nil && kube.As[api.CGUStatus](cgu.Status).Ended() {
			continue
		}
		waiting := fmt.Sprintf("Waiting for plan step %d to be completed", index)
		g.status.Conditions = g.status.Conditions.Set(g.Now(), api.Progressing, api.True, inProgress, waiting)
		if cgu != nil {
			return nil
		}
		return g.startStep(index)
	}
	g.status.Conditions = g.status.Conditions.Set(g.Now(), api.Progressing, api.False, api.Completed, "All plan steps are completed")
	return nil
}

func (g *group) startStep(index int) error {
	step := g.spec.Plan[index]
	spec := api.CGUSpec{Enable: new(true), Strategy: api.RemediationStrategy{MaxConcurrency: step.Strategy.MaxConcurrency, Timeout: step.Strategy.Timeout}}
	spec.Actions.AfterCompletion.DeleteObjects = new(true)
	for i, action := range step.Actions {
		if i == 0 {
			spec.ClusterLabelSelectors = narrowed(g.spec.Selectors, action)
		}
		template := g.newTemplate(action)
		if err := g.API.Ensure(template.OwnedBy(g.ibgu)); err != nil {
			return err
		}
		spec.WorkTemplates = append(spec.WorkTemplates, template.Name)
	}
	if slices.Contains(step.Actions, api.ActionUpgrade) { // a cluster that times out keeps the annotation
		spec.Actions.BeforeEnable.AddAnnotations = map[string]string{noAutoImport: "true"}
		spec.Actions.AfterCompletion.RemoveAnnotations = []string{noAutoImport}
	}
	cgu := api.CGU.New(g.ibgu.Namespace, step.CGUName(g.ibgu.Name, index)).OwnedBy(g.ibgu).WithSpec(kube.Of(spec))
	cgu.Labels = map[string]string{api.GroupUpgradeLabel: g.ibgu.Name}
	if suffix, given := g.ibgu.Annotations[suffixAnnotation]; given {
		cgu.Annotations = map[string]string{suffixAnnotation: suffix}
	}
	return g.API.Ensure(cgu)
}

// comesAfter holds the labels of which a cluster needs one for a step that begins with an action.
var comesAfter = map[api.GroupAction][]string{
	api.ActionUpgrade:          {completedLabel[api.ActionPrep]},
	api.ActionRollback:         {completedLabel[api.ActionUpgrade]},
	api.ActionFinalizeUpgrade:  {completedLabel[api.ActionUpgrade]},
	api.ActionFinalizeRollback: {completedLabel[api.ActionRollback]},
	api.ActionAbortOnFailure:   {failedLabel[api.ActionPrep], failedLabel[api.ActionUpgrade]},
}

// narrowed leaves the clusters that are ready for an action.
func narrowed(selectors []metav1.LabelSelector, action api.GroupAction) (narrow []metav1.LabelSelector) {
	for _, selector := range selectors {
		if action == api.ActionAbort {
			notUpgraded := metav1.LabelSelectorRequirement{Key: completedLabel[api.ActionUpgrade], Operator: metav1.LabelSelectorOpDoesNotExist}
			selector.MatchExpressions = append(slices.Clip(selector.MatchExpressions), notUpgraded)
		}
		if comesAfter[action] == nil {
			narrow = append(narrow, selector)
		}
		for _, label := range comesAfter[action] {
			narrow = append(narrow, metav1.LabelSelector{MatchLabels: kube.With(selector.MatchLabels, label, ""), MatchExpressions: selector.MatchExpressions})
		}
	}
	return narrow
}
