package talm

import (
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// approvePlans approves the manual InstallPlans of the Subscriptions in a cluster's current policy,
// which the hub can reach only through views and actions. It reports whether any is still awaited.
func (u *upgrade) approvePlans(index int, cluster string) (awaited bool, err error) {
	policy := u.status.Policies[index]
	replica := u.API.Get(api.Policy, kube.Key{Namespace: cluster, Name: api.ReplicaName(kube.Key{Namespace: policy.Namespace, Name: policy.Name})})
	if replica == nil {
		return false, nil
	}
	for _, t := range api.Wanted(replica) {
		ref := t.Ref()
		if !api.Subscription.Describes(ref.APIVersion, ref.Kind) || ref.Name == "" || ref.Namespace == "" || t.ComplianceType.Is(api.MustNotHave) ||
			strings.ContainsAny(ref.Namespace+ref.Name, "{<") {
			continue
		}
		awaited = true
		name := u.safeName(longestObject, u.cgu.Namespace, "subscription", ref.Name)
		if err := u.approvePlan(kube.Key{Namespace: cluster, Name: name}, kube.Key{Namespace: ref.Namespace, Name: ref.Name}); err != nil {
			return false, err
		}
	}
	return awaited, nil
}

func (u *upgrade) approvePlan(view, subscription kube.Key) error {
	seen, err := u.view(view, api.Subscription, subscription)
	if seen == nil {
		return err
	}
	status := kube.As[api.SubscriptionStatus](seen.Status)
	if status.State != "UpgradePending" || status.InstallPlan.Name == "" {
		return nil
	}
	key := kube.Key{Namespace: view.Namespace, Name: status.InstallPlan.Name}
	plan, err := u.view(key, api.InstallPlan, kube.Key{Namespace: subscription.Namespace, Name: key.Name})
	if plan == nil {
		return err
	}
	if spec := kube.As[api.InstallPlanSpec](plan.Spec); spec.Approved || !strings.EqualFold(spec.Approval, "Manual") {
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
func (u *upgrade) view(key kube.Key, kind *kube.Kind, target kube.Key) (*kube.Object, error) {
	view := u.API.Get(api.View, key)
	if view == nil {
		scope := api.ViewScope{Resource: strings.ToLower(kind.Name) + "." + kind.Group, Namespace: target.Namespace, Name: target.Name}
		return nil, u.API.Ensure(u.newObject(api.View, key).WithSpec(kube.Of(api.ViewSpec{Scope: scope})))
	}
	status := kube.As[api.ResultStatus](view.Status)
	if processing := status.Conditions.Get("Processing"); processing.Status != api.True || processing.Reason != "GetResourceProcessing" {
		return nil, nil
	}
	return kube.ObjectOf(status.Result)
}
