package klusterlet

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// names reports whether a view's scope means the kind. Resource is "kind" or "kind.group".
func names(scope api.ViewScope, kind *kube.Kind) bool {
	name, _, _ := strings.Cut(cmp.Or(scope.Kind, scope.Resource), ".")
	return strings.EqualFold(name, kind.Name) || strings.EqualFold(name, kind.Plural)
}

func (k *klusterlet) viewsOf(c kube.Change, add func(kube.Key)) {
	if !k.viewed || c.Kind.Is(api.Event) || c.Kind.Group == api.PolicyGroup {
		return
	}
	for _, view := range k.Hub.List(api.View, k.Cluster) {
		if scope := kube.As[api.ViewSpec](view.Spec).Scope; scope.Name == c.Latest().Name && names(scope, c.Kind) {
			add(view.Key())
		}
	}
}

// viewPeriod is how often a view that has been answered is refreshed.
const viewPeriod = 30 * time.Second

func (k *klusterlet) answerView(key kube.Key) (time.Duration, error) {
	view := k.Hub.Get(api.View, key)
	if !view.Live() {
		return 0, nil
	}
	k.viewed = true
	scope, before := kube.As[api.ViewSpec](view.Spec).Scope, kube.As[api.ResultStatus](view.Status).Conditions
	if len(before) > 0 {
		if left := k.Wait(key, "refresh", k.Left(before[0].LastTransitionTime.Tick(viewPeriod, k.Now()))); left > 0 {
			return left, nil
		}
	}
	status := api.ResultStatus{Conditions: before.Set(k.Now(), "Processing", api.False, "GetResourceFailed",
		fmt.Sprintf("failed to get resource with err: %s %q not found", cmp.Or(scope.Kind, scope.Resource), scope.Name))}
	for _, kind := range k.API.Stored() {
		if !names(scope, kind) {
			continue
		}
		if o := k.API.Get(kind, kube.Key{Namespace: scope.Namespace, Name: scope.Name}); o != nil {
			status.Result = kube.OfObject(o)
			status.Conditions = before.Set(k.Now(), "Processing", api.True, "GetResourceProcessing", "Watching resources successfully")
		}
	}
	return 0, reconcile.Err(k.Hub.SetStatus(view, kube.Of(status)))
}

// act carries out an action once; its outcome, good or bad, is the action's last word.
func (k *klusterlet) act(key kube.Key) error {
	action := k.Hub.Get(api.Action, key)
	if !action.Live() || len(kube.As[api.ResultStatus](action.Status).Conditions) > 0 {
		return nil
	}
	spec := kube.As[api.ActionSpec](action.Spec)
	o, err := kube.ObjectOf(spec.Kube.Template)
	if err == nil {
		o = o.Copy()
		o.Namespace = cmp.Or(o.Namespace, spec.Kube.Namespace)
		_, err = k.API.Do(kube.Request{Verb: kube.Verb(strings.ToLower(spec.ActionType)), Object: o})
	}
	conditions := api.Conditions{}.Set(k.Now(), api.Completed, api.True, "ActionDone", "Resource action is done.")
	if err != nil {
		conditions = conditions.Set(k.Now(), api.Completed, api.False, spec.ActionType+"ResourceFailed", err.Error())
	}
	return reconcile.Err(k.Hub.SetStatus(action, kube.Of(api.ResultStatus{Conditions: conditions})))
}
