package external

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
)

// Clean removes what one run, or with no id every run, has left on a hub. It returns how many objects that was.
func Clean(ctx context.Context, kubeconfig, runID string) (int, error) {
	h, err := connect(ctx, kubeconfig, kube.NewKinds(api.Builtin, api.FullHubCustom))
	if err != nil {
		return 0, err
	}
	h.RunID = runID
	return h.clean()
}

// clean goes on until a pass finds nothing, because other controllers may still be making things for the run's clusters.
func (h *Hub) clean() (int, error) {
	seen := map[types.UID]bool{}
	for pass := range 120 {
		left, err := h.leftovers(seen)
		if len(left) == 0 || err != nil {
			return len(seen), err
		}
		at := slices.IndexFunc(left, func(o *kube.Object) bool { return o.Kind != api.Namespace.Name })
		if at >= 0 { // namespaces go once they are empty
			left = slices.DeleteFunc(left, func(o *kube.Object) bool { return o.Kind == api.Namespace.Name })
		}
		if err := inParallel(left, h.remove); err != nil {
			return len(seen), err
		}
		time.Sleep(min(time.Duration(pass)*100*time.Millisecond, 2*time.Second))
	}
	return len(seen), errors.New("some objects will not go")
}

// leftovers returns the objects that have the run's label, are owned by such, or are in its clusters' namespaces.
func (h *Hub) leftovers(seen map[types.UID]bool) (left []*kube.Object, err error) {
	labelled := func(o *kube.Object) bool {
		return o != nil && o.Labels[api.RunLabel] != "" && (h.RunID == "" || o.Labels[api.RunLabel] == h.RunID)
	}
	h.cluster.KeepEvents()
	if _, err := h.cluster.Load(identity, remote.Scope{Kind: api.Namespace}); err != nil {
		return nil, err
	}
	for _, kind := range h.Kinds {
		scope := remote.Scope{Kind: kind}
		if kind.Builtin && !kind.Is(api.Lease) && !kind.Is(api.Namespace) {
			scope.Labels = api.RunLabel
		}
		if _, err := h.cluster.Load(identity, scope); err != nil && !apierrors.IsForbidden(err) { // what it may not list, it cannot have made
			return nil, err
		}
		for _, o := range h.cluster.List(kind, "") {
			if labelled(o) || labelled(h.cluster.Get(api.Namespace, kube.Key{Name: o.Namespace})) ||
				slices.ContainsFunc(o.OwnerReferences, func(owner metav1.OwnerReference) bool { return seen[owner.UID] }) {
				left, seen[o.UID] = append(left, o), true
			}
		}
	}
	return left, nil
}

// remove deletes an object and takes off its finalizers, whose controllers were part of the run.
func (h *Hub) remove(o *kube.Object) (err error) {
	client, kind := h.cluster.Client(identity), h.cluster.Lookup(o.APIVersion, o.Kind)
	switch {
	case !o.Deleting():
		err = client.Delete(o)
	case len(o.Finalizers) > 0:
		bare := o.Copy()
		bare.Finalizers = nil
		_, err = client.Update(bare)
	case kind.Is(api.Namespace) && len(api.ConditionsOf(o)) == 0 && time.Since(o.DeletionTimestamp.Time).Abs() > 2*time.Second:
		// No namespace controller has looked at it, so the hub has none.
		_, err = client.Do(kube.Request{Verb: kube.Finalize, Object: o.WithSpec(kube.OfTree(map[string]any{}))})
	}
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}

// inParallel stops at the first error.
func inParallel[T any](items []T, do func(T) error) error {
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(8)
	for _, item := range items {
		if failed.Err() == nil {
			group.Go(func() error { return do(item) })
		}
	}
	return group.Wait()
}
