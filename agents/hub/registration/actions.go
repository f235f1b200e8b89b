package registration

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// actionLifetime is how long a ManagedClusterAction outlives its answer. TALM counts on that to use a name again.
const actionLifetime = time.Minute

// actionCollector leaves out the approvals of InstallPlans, which their CGU deletes.
func actionCollector(env *reconcile.Env) reconcile.Controller {
	collect := func(key kube.Key) (time.Duration, error) {
		action := env.API.Get(api.Action, key)
		answer := api.ConditionsOf(action).Get(api.Completed)
		if answer.Status == "" {
			return 0, nil
		}
		if left := env.Left(answer.LastTransitionTime.Add(actionLifetime)); left > 0 {
			return left, nil
		}
		return 0, env.API.Delete(action)
	}
	ofNoCGU := func(c kube.Change) bool { return c.New.Live() && c.New.Labels[api.CGULabel] == "" }
	return reconcile.Controller{Reconcile: collect, Watches: []reconcile.Watch{reconcile.Self(api.Action).Where(ofNoCGU)}}
}
