package timeline

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// take takes the nth repetition of a step, for one cluster or, with none, for the hub. It returns
// how soon to go on where the step is not finished.
func (t *Timeline) take(a *plan.Action, member *plan.Member, n int) (time.Duration, error) {
	switch {
	case a.Revision != nil:
		return 0, t.switchTo(a.Revision)
	case a.Remove:
		return t.remove(a, member)
	}
	client, cluster := t.env.API, ""
	if member != nil {
		cluster = member.Name
	}
	if a.Assert != nil {
		t.assert(a, cluster, n)
		return 0, nil
	}
	if a.Target == plan.OnSNO {
		if client = t.SNO(cluster); client == nil {
			return 0, errors.New("the SNO is not installed")
		}
	}
	for _, tree := range a.Objects {
		if err := t.write(client, a, numbered(tree, n), cluster); err != nil {
			return 0, err
		}
	}
	return 0, nil
}

func (t *Timeline) write(client *kube.Client, a *plan.Action, tree map[string]any, cluster string) error {
	o, err := kube.FromTree(kube.Expand(tree, cluster, nil))
	if err != nil {
		return err
	}
	kind := client.Lookup(o.APIVersion, o.Kind)
	if kind == nil {
		return fmt.Errorf("the kind %s is not served in %s", o.Kind, o.APIVersion)
	}
	if !kind.Namespaced {
		o.Namespace = ""
	} else if o.Namespace == "" {
		o.Namespace = "default"
	}
	switch existing := client.Get(kind, o.Key()); {
	case a.Delete != nil:
		t.aimed(a, cluster, nothingTo("delete", o), existing != nil)
		return client.Delete(existing)
	case a.Patch != nil && existing == nil:
		return errors.New(nothingTo("patch", o))
	case a.Patch != nil:
		return reconcile.Err(client.Patch(existing, kube.Expand(tree, cluster, existing)))
	case a.Target == plan.OnHub && o.Namespace != "":
		if err := client.Ensure(api.Namespace.New("", o.Namespace)); err != nil {
			return err
		}
	}
	if kind.Is(api.CGU) {
		t.aimed(a, cluster, fmt.Sprintf("%s %s has ended, and TALM does not run it again", o.Kind, o.Key()), !hasEnded(client.Get(kind, o.Key())))
	}
	return reconcile.Err(client.Apply(o))
}

func hasEnded(cgu *kube.Object) bool {
	return cgu != nil && kube.As[api.CGUStatus](cgu.Status).Ended()
}

// switchTo applies a revision of the policies, and prunes what the last one had and it has not.
func (t *Timeline) switchTo(revision []manifest.Manifest) error {
	hub := t.env.API
	for _, m := range revision {
		if err := put(hub, m.Object); err != nil {
			return err
		}
	}
	for _, old := range t.revision {
		kind := hub.Lookup(old.APIVersion, old.Kind)
		if kind != nil && !kind.Is(api.Namespace) && !slices.ContainsFunc(revision, func(m manifest.Manifest) bool { return m.Ref() == old.Ref() }) {
			if err := hub.Delete(hub.Get(kind, old.Key())); err != nil {
				return err
			}
		}
	}
	t.revision = revision
	return nil
}
