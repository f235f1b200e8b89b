package fakecluster

import (
	"crypto/sha256"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/lru"
	"k8s.io/utils/ptr"

	"github.com/snosim/snosim/internal/kube"
)

// Precedents holds what Kubernetes' code made of the latest writes that it accepted. Every SNO of a fleet is sent
// the same objects, so one does the work, and the others share its result. A refusal is always worked out afresh.
type Precedents struct{ latest *lru.Cache }

// NewPrecedents returns room for more writes than a large profile makes on one SNO.
func NewPrecedents() *Precedents { return &Precedents{lru.New(2048)} }

// question is all that admission reads of a write and that can be a key. The rest is compared afterwards.
type question struct {
	kind                           *kube.Kind
	verb                           kube.Verb
	apiVersion, user, identity     string
	namespace, name, generatedFrom string
	strict                         bool
	sent, stored                   substance
}

// substance is what is read of one version of an object, beside its name, labels and owners.
type substance struct {
	spec, status, rest digest
	generation         int64
}

type precedent struct{ sent, stored, admitted *kube.Object }

func substanceOf(o *kube.Object) substance {
	if o == nil {
		return substance{}
	}
	return substance{digestOf(o.Spec), digestOf(o.Status), digestOf(o.Rest), o.Generation}
}

type digest [sha256.Size]byte

// digestOf is not kube.Digest, which would keep a tree of every Part that is sent.
func digestOf(p *kube.Part) digest {
	if p == nil {
		return digest{}
	}
	return kube.Memo(p, func() digest { return sha256.Sum256(p.JSON()) })
}

// singular are the kinds whose result depends on more than the write: a Job is labelled with its UID, a Service gets
// an address that the cluster has free, and a volume's status tells the time.
var singular = []string{"Job", "Service", "PersistentVolume"}

// follow gives o what admit made of the same write before, or else calls it. admit reports whether it had no remark.
func (all *Precedents) follow(r kube.Request, o, old *kube.Object, admit func() bool) {
	if all == nil || o.Deleting() || r.Kind.Builtin && slices.Contains(singular, o.Kind) {
		admit()
		return
	}
	q := question{
		kind: r.Kind, verb: r.Verb, apiVersion: o.APIVersion, user: r.User, identity: r.Identity, strict: r.Strict,
		namespace: o.Namespace, name: o.Name, generatedFrom: o.GenerateName, sent: substanceOf(o), stored: substanceOf(old),
	}
	if found, known := all.latest.Get(q); known {
		if p := found.(*precedent); alikeInMetadata(o, p.sent) && alikeInMetadata(old, p.stored) {
			p.apply(o)
			return
		}
	}
	sent := o.Copy()
	if admit() {
		all.latest.Add(q, &precedent{sent: sent, stored: old, admitted: o.Copy()})
	}
}

func (p *precedent) apply(o *kube.Object) {
	o.Spec, o.Status, o.Rest = p.admitted.Spec, p.admitted.Status, p.admitted.Rest
	o.Labels, o.Annotations = p.admitted.Labels, p.admitted.Annotations
	o.Generation = p.admitted.Generation
}

func alikeInMetadata(a, b *kube.Object) bool {
	if a == nil || b == nil {
		return a == b
	}
	return kube.SameText(a.Labels, b.Labels) && kube.SameText(a.Annotations, b.Annotations) && sameTies(a, b) &&
		(a.ResourceVersion == "") == (b.ResourceVersion == "") && a.ManagedFields == nil && b.ManagedFields == nil
}

// alikeOwners passes over the UID, which differs from cluster to cluster. Validation asks only that there is one.
func alikeOwners(a, b metav1.OwnerReference) bool {
	return a.APIVersion == b.APIVersion && a.Kind == b.Kind && a.Name == b.Name && (a.UID == "") == (b.UID == "") &&
		ptr.Equal(a.Controller, b.Controller)
}
