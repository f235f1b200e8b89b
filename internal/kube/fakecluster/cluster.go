// Package fakecluster is an API server in memory: every SNO, and the hub of a quick run.
// It keeps resourceVersions, generations, status subresources and finalizers, and it defaults
// and refuses with Kubernetes' own code. A contract suite holds it to the real server's answers.
package fakecluster

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apiserver/pkg/storage"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Cluster is one fake cluster. It is safe for concurrent use.
type Cluster struct {
	*kube.Store
	// OnChange, if set, hears of each change in order. It must not write to the cluster.
	OnChange func(kube.Change)
	// PolicyWebhook turns on the checks of the propagator's webhook.
	PolicyWebhook bool
	// NoSiteWebhook turns off the webhooks of ClusterInstances and hosts.
	NoSiteWebhook bool
	// Admission, if set, has its say on each write.
	Admission kube.Admission
	// Precedents, if set, is shared with clusters that are sent the same objects.
	Precedents *Precedents

	clock    clock.Clock
	created  atomic.Uint64
	mu       sync.Mutex
	revision uint64
	// events holds the Events, oldest first, until they expire.
	events []*kube.Object
	// unchecked holds the objects that Load took although a server would not have.
	unchecked map[types.UID]bool
}

// New returns a cluster that serves the kinds and holds nothing.
func New(kinds kube.Kinds, c clock.Clock) *Cluster {
	return &Cluster{Store: kube.NewStore(kinds), clock: c}
}

// Seed stores objects as they are, unchecked and unannounced, so that clusters can share them.
func (c *Cluster) Seed(objects ...*kube.Object) {
	for _, o := range objects {
		kind := c.Lookup(o.APIVersion, o.Kind)
		c.store(kube.Change{Kind: kind, Old: c.Get(kind, o.Key()), New: o})
		revision, _ := strconv.ParseUint(o.ResourceVersion, 10, 64)
		c.revision = max(c.revision, revision)
	}
}

// Client returns access to the cluster with nothing in between.
func (c *Cluster) Client(identity string) *kube.Client {
	return &kube.Client{Reader: c, Identity: identity, Handler: c.Handle}
}

// immortal are the namespaces that a server never deletes.
var immortal = []string{metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic}

// Handle answers one request.
func (c *Cluster) Handle(r kube.Request) (kube.Response, error) {
	r.Kind = c.Lookup(r.Object.APIVersion, r.Object.Kind)
	if r.Kind == nil || r.Verb == kube.Watch && !r.Kind.Namespaced && r.Object.Namespace != "" {
		return kube.Response{}, statusError(http.StatusNotFound, metav1.StatusReasonNotFound, "the server could not find the requested resource")
	}
	if r.Verb == kube.Watch {
		return kube.Response{}, nil
	}
	if !r.Kind.Namespaced && r.Object.Namespace != "" {
		r.Object = r.Object.Copy()
		r.Object.Namespace = ""
	}
	if r.Verb == kube.Create {
		return c.create(r)
	}
	if r.Verb == kube.Delete && r.Kind.Is(api.Namespace) && slices.Contains(immortal, r.Object.Name) {
		return kube.Response{}, apierrors.NewForbidden(r.Kind.Resource(), r.Object.Name, errors.New("this namespace may not be deleted"))
	}
	if r.Verb != kube.Get {
		c.mu.Lock()
		defer c.mu.Unlock()
	}
	if r.Verb == kube.Delete && r.Object.Name == "" {
		for _, o := range r.Selected(c) {
			c.delete(r, o)
		}
		return kube.Response{}, nil
	}
	old := c.Get(r.Kind, r.Object.Key())
	switch {
	case old == nil || r.Verb == kube.UpdateStatus && !r.Kind.HasStatusSubresource:
		return kube.Response{}, apierrors.NewNotFound(r.Kind.Resource(), r.Object.Name)
	case r.Verb == kube.Get:
		return kube.Response{Object: old}, nil
	case r.Verb == kube.Delete:
		c.delete(r, old)
		return kube.Response{}, nil
	}
	return c.update(r, old)
}

func (c *Cluster) create(r kube.Request) (kube.Response, error) {
	unknown, err := decodeBody(r, nil)
	if err != nil {
		return kube.Response{}, err
	}
	o, serial := r.Object.Copy(), c.created.Add(1)
	if o.Name == "" && o.GenerateName != "" {
		o.Name = o.GenerateName + draw.Stream(serial).Suffix()
	}
	o.UID = types.UID("uid-" + strconv.FormatUint(1e11+serial, 10)) // of one length, so that sizes do not depend on order
	o.Generation, o.CreationTimestamp, o.DeletionTimestamp = 0, metav1.NewTime(c.clock.Now().UTC()), nil
	if !r.Kind.Builtin {
		o.Generation = 1
		if r.Kind.HasStatusSubresource {
			o.Status = nil
		}
	}
	warnings, err := c.admit(r, o, nil) // before the lock, which a whole fleet waits for
	if apierrors.IsBadRequest(err) {    // a body is decoded before its namespace is looked up
		return kube.Response{}, err
	}
	if len(unknown) > len(warnings) {
		warnings = unknown
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err = cmp.Or(c.checkNamespace(r.Kind, o), err); err != nil {
		return kube.Response{}, err
	}
	if c.PolicyWebhook && r.Kind.Is(api.Policy) {
		if objection := api.CheckPolicy(o); objection != "" {
			return kube.Response{}, statusError(http.StatusForbidden, metav1.StatusReasonForbidden, objection)
		}
	}
	if version, _ := strconv.ParseUint(o.ResourceVersion, 10, 64); version != 0 {
		return kube.Response{}, statusError(http.StatusInternalServerError, metav1.StatusReasonUnknown, storage.ErrResourceVersionSetOnCreate.Error())
	}
	if c.Get(r.Kind, o.Key()) != nil {
		return kube.Response{}, apierrors.NewAlreadyExists(r.Kind.Resource(), o.Name)
	}
	if c.commit(r, nil, o); r.Kind.Is(api.Event) && !r.DryRun {
		c.expire()
		c.events = append(c.events, o)
	}
	return kube.Response{Object: o, Warnings: warnings}, nil
}

func (c *Cluster) checkNamespace(kind *kube.Kind, o *kube.Object) error {
	if !kind.Namespaced {
		return nil
	}
	switch namespace := c.Get(api.Namespace, kube.Key{Name: o.Namespace}); {
	case namespace == nil:
		return apierrors.NewNotFound(api.Namespace.Resource(), o.Namespace)
	case namespace.Deleting():
		return apierrors.NewForbidden(kind.Resource(), o.Name,
			fmt.Errorf("unable to create new content in namespace %s because it is being terminated", o.Namespace))
	}
	return nil
}

var errModified = errors.New("the object has been modified; please apply your changes to the latest version and try again")

func (c *Cluster) update(r kube.Request, old *kube.Object) (kube.Response, error) {
	if version := r.Object.ResourceVersion; version != old.ResourceVersion && (version != "" || !r.Kind.Builtin) {
		return kube.Response{}, apierrors.NewConflict(r.Kind.Resource(), old.Name, errModified)
	}
	o := old.Copy()
	switch given := r.Object; r.Verb {
	case kube.UpdateStatus, kube.Approve:
		o.Status = given.Status
	case kube.Finalize:
		o.Spec = given.Spec
	default:
		o.APIVersion, o.Labels, o.Annotations = given.APIVersion, given.Labels, given.Annotations
		o.Finalizers, o.OwnerReferences, o.Spec, o.Rest = given.Finalizers, given.OwnerReferences, given.Spec, given.Rest
		if !r.Kind.HasStatusSubresource {
			o.Status = given.Status
		}
	}
	var warnings []string
	if !c.unchecked[old.UID] {
		_, err := decodeBody(r, old)
		if err != nil {
			return kube.Response{}, err
		}
		if warnings, err = c.admit(r, o, old); err != nil {
			return kube.Response{}, err
		}
	}
	if o.SameContent(old) {
		return kube.Response{Object: old, Warnings: warnings}, nil
	}
	if !r.Kind.Builtin && (!o.Spec.Equal(old.Spec) || !o.Rest.Equal(old.Rest) || !r.Kind.HasStatusSubresource && !o.Status.Equal(old.Status)) {
		o.Generation++
	}
	if o.Deleting() && !api.Held(o) {
		c.commit(r, old, nil)
	} else {
		c.commit(r, old, o)
	}
	return kube.Response{Object: o, Warnings: warnings}, nil
}

func (c *Cluster) delete(r kube.Request, old *kube.Object) {
	if !api.Held(old) {
		c.commit(r, old, nil)
		return
	}
	if old.Deleting() {
		return
	}
	o, now := old.Copy(), metav1.NewTime(c.clock.Now().UTC())
	if o.DeletionTimestamp = &now; o.Generation > 0 {
		o.Generation++
	}
	if r.Kind.Is(api.Namespace) {
		o.Status = kube.OfTree(map[string]any{"phase": "Terminating"})
	}
	c.commit(r, old, o)
}

func (c *Cluster) commit(r kube.Request, old, o *kube.Object) {
	if r.DryRun {
		return
	}
	if c.revision++; o != nil {
		o.ResourceVersion = strconv.FormatUint(c.revision, 10)
	}
	change := kube.Change{Kind: r.Kind, Old: old, New: o, Writer: r.Identity}
	if c.store(change); c.OnChange != nil {
		c.OnChange(change)
	}
	if o == nil && r.Kind.Is(api.CRD) {
		if r.Kind = api.Defined(old); r.Kind != nil {
			for _, orphan := range c.List(r.Kind, "") {
				c.commit(r, orphan, nil)
			}
		}
	}
}

func (c *Cluster) store(change kube.Change) {
	if c.Apply(change); change.Kind.Is(api.CRD) {
		if kind := api.Defined(change.Latest()); kind != nil {
			c.Serve(kind, change.New != nil)
		}
	}
}

func statusError(code int32, reason metav1.StatusReason, message string) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{Status: metav1.StatusFailure, Code: code, Reason: reason, Message: message}}
}
