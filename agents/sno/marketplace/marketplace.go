// Package marketplace models the marketplace operator, which keeps OpenShift's default CatalogSources as they shipped.
package marketplace

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
)

var hubKey = kube.Key{Name: "cluster"}

// Agent runs on each SNO. It does nothing on one without the capability, which has no OperatorHub.
var Agent = reconcile.Agent{Name: "marketplace", Start: func(env *reconcile.Env) []reconcile.Controller {
	toHub := func(*kube.Object) kube.Key { return hubKey }
	return []reconcile.Controller{{Reconcile: reconcile.Once(keeper{env}.keep), Watches: []reconcile.Watch{
		reconcile.Mapped(api.OperatorHub, toHub).Where(reconcile.NotStatus),
		reconcile.Mapped(api.CatalogSource, toHub).Where(reconcile.NotStatus),
	}}}
}}

type keeper struct{ *reconcile.Env }

func (k keeper) keep(key kube.Key) error {
	hub := k.API.Get(api.OperatorHub, key)
	minor := api.MinorOn(k.API)
	if hub == nil || minor == "" {
		return nil
	}
	for _, shipped := range operators.DefaultCatalogs(minor) {
		found := k.API.Get(api.CatalogSource, shipped.Key())
		var err error
		switch {
		case !kube.As[api.OperatorHubSpec](hub.Spec).Disables(shipped.Name):
			err = k.restore(found, shipped)
		case found != nil && found.Annotations[api.ManagedBy] == api.Marketplace: // a user's own may take the name
			err = k.API.Delete(found)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (k keeper) restore(found, shipped *kube.Object) error {
	if found == nil {
		return k.API.Ensure(shipped)
	}
	return reconcile.Err(k.API.Save(found, found.WithSpec(shipped.Spec).WithAnnotations(shipped.Annotations)))
}
