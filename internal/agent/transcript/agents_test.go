package transcript

import (
	"fmt"
	"strconv"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// toy makes an agent of one controller that acts a second after a change.
func toy(act func(*reconcile.Env, kube.Key) error, watches ...reconcile.Watch) reconcile.Agent {
	return reconcile.Agent{Name: "toy", Start: func(env *reconcile.Env) []reconcile.Controller {
		once := reconcile.Once(func(key kube.Key) error { return act(env, key) })
		return []reconcile.Controller{{Hop: timing.Placement, Reconcile: once, Watches: watches}}
	}}
}

// follower gives each ConfigMap a Secret with its labels, and then a ServiceAccount.
// When the ConfigMap goes, so do all Secrets of its namespace.
var follower = toy(func(env *reconcile.Env, key kube.Key) error {
	source := env.API.Get(api.ConfigMap, key)
	if source == nil {
		return reconcile.Err(env.API.Do(kube.Request{Verb: kube.Delete, Object: api.Secret.New(key.Namespace, "")}))
	}
	secret := api.Secret.New(key.Namespace, key.Name)
	secret.Labels = source.Labels
	if _, err := env.API.Do(kube.Request{Verb: kube.Create, Object: api.ServiceAccount.New(key.Namespace, "trial"), DryRun: true}); err != nil {
		return err
	}
	return env.API.Ensure(secret, api.ServiceAccount.New(key.Namespace, key.Name))
}, reconcile.Self(api.ConfigMap))

// witness runs on an SNO. It logs what it is told of the world, and answers each of its
// ConfigMaps on the hub with a Secret there. A ConfigMap named "reboot" reboots the node first.
func witness(*operators.Set) reconcile.Agent {
	return toy(func(env *reconcile.Env, key kube.Key) error {
		if key.Name == "reboot" && env.Now().UTC().Minute() == 0 {
			env.World.Reboot(env.Cluster, time.Minute)
			return env.Hub.Ensure(api.Secret.New(key.Namespace, key.Name))
		}
		env.World.Log(reconcile.Note{
			Topic: "seen", Cluster: env.Cluster, Object: key.String(),
			Policy: fmt.Sprintf("poll %s, limit %d", env.Release.Poll, env.Release.EventRuneLimit),
			Field:  fmt.Sprintf("dead %t, skew %s", env.World.Has(plan.CatalogDead, env.Cluster), env.World.Skew(env.Cluster)),
		})
		return env.Hub.Ensure(api.Secret.New(env.Cluster, key.Name))
	}, reconcile.Self(api.ConfigMap).Hub(), reconcile.Self(api.ManagedCluster).Hub())
}

// restless answers its own write with another, at once and for ever.
var restless = reconcile.Agent{Name: "restless", Start: func(env *reconcile.Env) []reconcile.Controller {
	count := 0
	relabel := func(key kube.Key) error {
		count++
		next := env.API.Get(api.ConfigMap, key).Copy()
		next.Labels = map[string]string{"count": strconv.Itoa(count)}
		return reconcile.Err(env.API.Update(next))
	}
	return []reconcile.Controller{{Reconcile: reconcile.Once(relabel), Watches: []reconcile.Watch{reconcile.Self(api.ConfigMap)}}}
}}
