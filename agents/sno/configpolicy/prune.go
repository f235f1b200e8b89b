package configpolicy

import (
	"slices"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const pruneFinalizer = api.PolicyGroup + "/delete-related-objects"

func prunes(spec *api.ConfigSpec) bool {
	return strings.EqualFold(spec.PruneObjectBehavior, api.DeleteAll) || strings.EqualFold(spec.PruneObjectBehavior, api.DeleteIfCreated)
}

func (c *controller) manageFinalizer(policy *kube.Object) (*kube.Object, error) {
	if prunes(kube.As[api.ConfigSpec](policy.Spec)) {
		return c.API.AddFinalizer(policy, pruneFinalizer)
	}
	if !slices.Contains(policy.Finalizers, pruneFinalizer) {
		return policy, nil
	}
	next := policy.Copy()
	next.Finalizers = slices.DeleteFunc(slices.Clone(policy.Finalizers), func(f string) bool { return f == pruneFinalizer })
	return c.API.Update(next)
}

// prune deletes the objects that the policy was about and no longer is, and names those that linger.
func (e *evaluation) prune(kept []api.RelatedObject) (lingering []string) {
	if !e.enforce || !prunes(e.spec) {
		return nil
	}
	for _, old := range e.before.RelatedObjects {
		kind := e.api.Lookup(old.Object.APIVersion, old.Object.Kind)
		if kind == nil || slices.ContainsFunc(kept, func(r api.RelatedObject) bool { return r.Object == old.Object }) {
			continue
		}
		live := e.api.Get(kind, old.Object.Key())
		if live == nil || old.Properties.UID == "" ||
			!strings.EqualFold(e.spec.PruneObjectBehavior, api.DeleteAll) && (!old.Properties.CreatedByPolicy || old.Properties.UID != string(live.UID)) {
			continue
		}
		if e.api.Delete(live) != nil || e.api.Get(kind, live.Key()) != nil {
			lingering = append(lingering, identify(kind, live.Key()))
		}
	}
	return lingering
}

func (c *controller) finalize(policy *kube.Object) (time.Duration, error) {
	e := newEvaluation(c.API, c.Site, policy)
	lingering := e.prune(nil)
	if len(lingering) == 0 {
		return 0, c.API.RemoveFinalizer(policy, pruneFinalizer)
	}
	e.details, e.related = e.details[:min(1, len(e.details))], e.before.RelatedObjects
	if !e.setDetail(0, *violation("Error cleaning up child objects", "Failed to delete objects: %s", strings.Join(lingering, ", "))) {
		return evaluationBackoff, nil
	}
	e.details[0].Compliant = "Terminating"
	e.announce()
	return evaluationBackoff, c.report(e)
}
