package klusterlet

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// act answers an action. The real agent takes them in the order of their making, and each has its own delay here,
// so one that makes a namespace goes ahead of the others.
func (k *klusterlet) act(key kube.Key) error {
	if !unanswered(k.Hub.Get(api.Action, key)) {
		return nil
	}
	for _, other := range k.Hub.List(api.Action, k.Cluster) {
		spec := kube.As[api.ActionSpec](other.Spec)
		if other.Key() != key && unanswered(other) && spec.ActionType == "Create" && names(api.ViewScope{Resource: spec.Kube.Resource}, api.Namespace) {
			if err := k.answer(other); err != nil {
				return err
			}
		}
	}
	return k.answer(k.Hub.Get(api.Action, key))
}

func unanswered(action *kube.Object) bool {
	return action.Live() && len(kube.As[api.ResultStatus](action.Status).Conditions) == 0
}

// answer carries out an action once; its outcome, good or bad, is the action's last word.
func (k *klusterlet) answer(action *kube.Object) error {
	if !unanswered(action) {
		return nil
	}
	spec := kube.As[api.ActionSpec](action.Spec)
	conditions := api.Conditions{}.Set(k.Now(), api.Completed, api.True, "ActionDone", "Resource action is done.")
	if err := k.carryOut(kube.Verb(strings.ToLower(spec.ActionType)), spec.Kube); err != nil {
		conditions = conditions.Set(k.Now(), api.Completed, api.False, spec.ActionType+"ResourceFailed", err.Error())
	}
	return reconcile.Err(k.Hub.SetStatus(action, kube.Of(api.ResultStatus{Conditions: conditions})))
}

func (k *klusterlet) carryOut(verb kube.Verb, work api.ActionWork) error {
	if verb == kube.Delete && work.Name != "" {
		o := k.find(api.ViewScope{Resource: work.Resource, Namespace: work.Namespace, Name: work.Name})
		if o == nil {
			return fmt.Errorf("%s %q not found", work.Resource, work.Name)
		}
		return k.API.Delete(o)
	}
	o, err := kube.ObjectOf(work.Template)
	if err != nil {
		return err
	}
	o = o.Copy()
	o.Namespace = cmp.Or(o.Namespace, work.Namespace)
	return reconcile.Err(k.API.Do(kube.Request{Verb: verb, Object: o}))
}
