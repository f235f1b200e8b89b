package machine

import (
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/kube"
)

// Writes are what a controller has yet to do, in order. There are none once the cluster is as it wants it.
type Writes []kube.Request

// Ensure adds the write, if any, that makes a generated object as wanted. Labels and annotations that others added stay.
func (w *Writes) Ensure(cluster kube.Reader, kind *kube.Kind, wanted *kube.Object) {
	held := cluster.Get(kind, wanted.Key())
	if held == nil {
		*w = append(*w, kube.Request{Verb: kube.Create, Object: wanted})
		return
	}
	sameOwner := slices.EqualFunc(held.OwnerReferences, wanted.OwnerReferences, func(a, b metav1.OwnerReference) bool { return a.UID == b.UID })
	sameContent := held.Spec.Equal(wanted.Spec) && held.Rest.Equal(wanted.Rest)
	if sameOwner && sameContent && includes(held.Labels, wanted.Labels) && includes(held.Annotations, wanted.Annotations) {
		return
	}
	next := held.WithLabels(wanted.Labels).WithAnnotations(wanted.Annotations)
	next.Spec, next.Rest, next.OwnerReferences = wanted.Spec, wanted.Rest, wanted.OwnerReferences
	*w = append(*w, kube.Request{Verb: kube.Update, Object: next})
}

func includes(all, some map[string]string) bool {
	for key, value := range some {
		if held, has := all[key]; !has || held != value {
			return false
		}
	}
	return true
}

// Report adds the write, if any, that gives an object a status.
func (w *Writes) Report(o *kube.Object, status *kube.Part) {
	if !o.Status.Equal(status) {
		*w = append(*w, kube.Request{Verb: kube.UpdateStatus, Object: o.WithStatus(status)})
	}
}

// Withdraw adds the deletion of an object, which may be nil, if it is a generated one.
func (w *Writes) Withdraw(o *kube.Object) {
	if o.Live() && IsMade(o) {
		*w = append(*w, kube.Request{Verb: kube.Delete, Object: o})
	}
}

// Send makes all the writes: one that fails holds no other up.
func (w Writes) Send(client *kube.Client) error {
	var failures []error
	for _, request := range w {
		_, err := client.Do(request)
		failures = append(failures, err)
	}
	// A refusal is not retried, so it must not hide an error that is.
	if at := slices.IndexFunc(failures, func(err error) bool { return err != nil && !kube.Refused(err) }); at >= 0 {
		return failures[at]
	}
	return errors.Join(failures...)
}
