package talm

import (
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/managed"
	"github.com/snosim/snosim/internal/kube"
)

// monitored is the JSON list of a root's Subscriptions, as a CGU's status holds it.
type monitored string

// noteSubscriptions stores the Subscriptions of each root, so a later edit of the root does not change them.
func (u *upgrade) noteSubscriptions(roots []*kube.Object) error {
	u.status.Content = nil
	for _, root := range roots {
		policy := u.inspect(root)
		if policy.PanicStage == managed.ReadingSubscriptions {
			return errPanic
		}
		if len(policy.Subscriptions) == 0 {
			continue
		}
		list := kube.Memo(root.Spec, func() monitored { return listOf(policy.Subscriptions) })
		u.status.Content = kube.Union(u.status.Content, map[string]string{root.Name: string(list)})
	}
	return nil
}

func listOf(subscriptions []managed.Subscription) monitored {
	var refs []api.Ref
	for _, s := range subscriptions {
		refs = append(refs, api.Ref{APIVersion: s.APIVersion, Kind: api.Subscription.Name, Namespace: s.Namespace, Name: s.Name})
	}
	return monitored(kube.Of(refs).JSON())
}

// subscriptions returns those that were stored for a policy.
func (u *upgrade) subscriptions(index int) []api.Ref {
	list, stored := u.status.Content[u.status.Policies[index].Name]
	if !stored {
		return nil
	}
	if u.lists[list] == nil {
		u.lists[list] = *kube.As[[]api.Ref](kube.OfText([]byte(list)))
	}
	return u.lists[list]
}

func (u *upgrade) approvePlans(cluster string, subscriptions []api.Ref) error {
	for _, subscription := range subscriptions {
		if err := u.approvePlan(cluster, subscription); err != nil {
			return err
		}
	}
	return nil
}

// approvePlan approves a Subscription's manual InstallPlan, which the hub can reach only through views and actions.
// A template in the Subscription's name goes into the view's, which the hub then refuses.
func (u *upgrade) approvePlan(cluster string, subscription api.Ref) error {
	view := kube.Key{Namespace: cluster, Name: u.safeName(longestObject, u.cgu.Namespace, subscription.Kind, subscription.Name)}
	group, _, _ := strings.Cut(subscription.APIVersion, "/")
	seen, err := u.view(view, "subscription."+group, kube.Key{Namespace: subscription.Namespace, Name: subscription.Name})
	if seen == nil {
		return err
	}
	status := kube.As[api.SubscriptionStatus](seen.Status)
	if status.State != api.UpgradePending || status.InstallPlan.Name == "" {
		return nil
	}
	key := kube.Key{Namespace: view.Namespace, Name: status.InstallPlan.Name}
	plan, err := u.view(key, "installplan."+api.InstallPlan.Group, kube.Key{Namespace: seen.Namespace, Name: key.Name})
	if plan == nil {
		return err
	}
	spec := kube.As[api.InstallPlanSpec](plan.Spec)
	if spec.Approved || !strings.EqualFold(spec.Approval, api.ManualApproval) {
		return nil
	}
	if action := u.API.Get(api.Action, key); action != nil {
		if kube.As[api.ResultStatus](action.Status).Conditions.Get(api.Completed).Status != api.False {
			return nil
		}
		if err := u.API.Delete(action); err != nil { // it carried a version that had gone stale
			return err
		}
	}
	// The real TALM sends no more than this, so the plan loses its labels and its owner.
	approved := api.InstallPlan.New("", plan.Name).WithSpec(kube.Edit(plan.Spec, func(s *api.InstallPlanSpec) { s.Approved = true }))
	approved.ResourceVersion = plan.ResourceVersion
	return u.API.Ensure(u.newObject(api.Action, key).WithSpec(kube.Of(api.ActionSpec{
		ActionType: "Update", Kube: api.ActionWork{Resource: "installplan", Namespace: plan.Namespace, Template: kube.OfObject(approved)},
	})))
}

// view keeps a view of an object on the cluster, and returns what it shows, or nil.
func (u *upgrade) view(key kube.Key, resource string, target kube.Key) (*kube.Object, error) {
	scope := api.ViewScope{Resource: resource, Namespace: target.Namespace, Name: target.Name}
	view := u.API.Get(api.View, key)
	if view == nil {
		return nil, u.API.Ensure(u.newObject(api.View, key).WithSpec(kube.Of(api.ViewSpec{Scope: scope})))
	}
	// Subscriptions of one name share a view, whatever their namespaces.
	if kube.As[api.ViewSpec](view.Spec).Scope != scope {
		var err error
		if view, err = u.API.Update(view.WithSpec(kube.Edit(view.Spec, func(s *api.ViewSpec) { s.Scope = scope }))); err != nil {
			return nil, err
		}
	}
	status := kube.As[api.ResultStatus](view.Status)
	if processing := status.Conditions.Get("Processing"); processing.Status != api.True || processing.Reason != "GetResourceProcessing" {
		return nil, nil
	}
	return kube.ObjectOf(status.Result)
}
