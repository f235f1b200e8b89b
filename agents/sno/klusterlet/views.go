package klusterlet

import (
	"cmp"
	"fmt"
	"math"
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
	views := k.Hub.List(api.View, k.Cluster)
	k.viewed = len(views) > 0
	for _, view := range views {
		if scope := kube.As[api.ViewSpec](view.Spec).Scope; scope.Name == c.Latest().Name && names(scope, c.Kind) {
			add(view.Key())
		}
	}
}

// viewPeriod is how often a view that has been answered is refreshed, unless it says otherwise.
const viewPeriod = 30 * time.Second

func (k *klusterlet) answerView(key kube.Key) (time.Duration, error) {
	view := k.Hub.Get(api.View, key)
	if !view.Live() {
		return 0, nil
	}
	k.viewed = true
	scope, before := kube.As[api.ViewSpec](view.Spec).Scope, kube.As[api.ResultStatus](view.Status).Conditions
	period := viewPeriod
	if scope.Interval > 0 {
		period = time.Duration(min(scope.Interval, math.MaxInt32)) * time.Second
	}
	if len(before) > 0 {
		if left := k.Wait(key, "refresh", k.Left(before[0].LastTransitionTime.Tick(period, k.Now()))); left > 0 {
			return left, nil
		}
	}
	status := api.ResultStatus{Conditions: before.Set(k.Now(), "Processing", api.False, "GetResourceFailed",
		fmt.Sprintf("failed to get resource with err: %s %q not found", cmp.Or(scope.Kind, scope.Resource), scope.Name))}
	if o := k.find(scope); o != nil {
		status.Result = kube.OfObject(o)
		status.Conditions = before.Set(k.Now(), "Processing", api.True, "GetResourceProcessing", "Watching resources successfully")
	}
	if !k.FullFootprint {
		return 0, reconcile.Err(k.Hub.SetStatus(view, kube.Of(status)))
	}
	// The real add-on sends the status at every refresh, changed or not.
	if _, err := k.Hub.Do(kube.Request{Verb: kube.UpdateStatus, Object: view.WithStatus(kube.Of(status))}); err != nil {
		return 0, err
	}
	return k.Wait(key, "refresh", period), nil
}

// find returns the object that a scope names, or nil.
func (k *klusterlet) find(scope api.ViewScope) (found *kube.Object) {
	for _, kind := range k.API.Stored() {
		if names(scope, kind) {
			found = cmp.Or(k.API.Get(kind, kube.Key{Namespace: scope.Namespace, Name: scope.Name}), found)
		}
	}
	return found
}
