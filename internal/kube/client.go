package kube

import (
	"fmt"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Verb is what a request does.
type Verb string

// The verbs. Get and Watch go to the server itself, where other reads use a cache.
const (
	Get          Verb = "get"
	Watch        Verb = "watch"
	Create       Verb = "create"
	Update       Verb = "update"
	UpdateStatus Verb = "update-status"
	Finalize     Verb = "finalize" // of a namespace
	Approve      Verb = "approve"  // a CSR
	Delete       Verb = "delete"
)

// Request is one call to an API server.
type Request struct {
	Identity string
	// User, if set, is the credential that the server is shown in place of the identity's own.
	User string
	Verb Verb
	Kind *Kind
	// Object is what to write. For Get, Watch and Delete only its key counts; a Delete
	// without a name is of all objects in its namespace that have its labels.
	Object         *Object
	DryRun, Strict bool
	// Verbatim, if set, is the body of a Create whose metadata has unknown or ill-typed fields, which Object cannot hold.
	Verbatim *Part
}

// IsWrite reports whether the request is meant to change something.
func (r Request) IsWrite() bool { return r.Verb != Get && r.Verb != Watch && !r.DryRun }

// Selected returns the objects that a Delete without a name is about.
func (r Request) Selected(cluster Reader) []*Object {
	selector := labels.SelectorFromValidatedSet(r.Object.Labels)
	return slices.DeleteFunc(cluster.List(r.Kind, r.Object.Namespace), func(o *Object) bool { return !selector.Matches(labels.Set(o.Labels)) })
}

// Response is an API server's answer to a request that it accepted.
type Response struct {
	// Object is the object after the request; nil after a Watch or a Delete.
	Object   *Object
	Warnings []string
}

// Handler answers requests. The observer and the faults each wrap one.
type Handler func(Request) (Response, error)

// Reader reads a cluster through a cache that has seen the reader's own writes.
// Store implements it, and documents the methods.
type Reader interface {
	Lookup(apiVersion, name string) *Kind
	Get(kind *Kind, key Key) *Object
	List(kind *Kind, namespace string) []*Object
	Find(index *Index, value string) []*Object
	Count(index *Index, value string) int
	Stored() []*Kind
}

// Cluster is an API server with a cache of it, fake or real.
type Cluster interface {
	Reader
	Handle(Request) (Response, error)
}

// Client is one identity's access to a cluster.
type Client struct {
	Reader
	Identity string
	Handler  Handler
}

// Do sends a request under the client's identity.
func (c *Client) Do(r Request) (*Object, error) {
	r.Identity = c.Identity
	if r.Kind == nil {
		if r.Kind = c.Lookup(r.Object.APIVersion, r.Object.Kind); r.Kind == nil {
			return nil, &apierrors.StatusError{ErrStatus: metav1.Status{
				Code: http.StatusNotFound, Reason: metav1.StatusReasonNotFound,
				Message: fmt.Sprintf("no matches for kind %q in version %q", r.Object.Kind, r.Object.APIVersion),
			}}
		}
	}
	response, err := c.Handler(r)
	return response.Object, err
}

// Create stores a new object.
func (c *Client) Create(o *Object) (*Object, error) { return c.Do(Request{Verb: Create, Object: o}) }

// Ensure creates the objects that do not exist yet, in order.
func (c *Client) Ensure(objects ...*Object) error {
	for _, o := range objects {
		if kind := c.Lookup(o.APIVersion, o.Kind); kind != nil && c.Get(kind, o.Key()) != nil {
			continue
		}
		if _, err := c.Create(o); err != nil && !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	return nil
}

// Update writes everything but the status.
func (c *Client) Update(o *Object) (*Object, error) { return c.Do(Request{Verb: Update, Object: o}) }

// Save updates the object if next differs from current, and returns the version now stored.
func (c *Client) Save(current, next *Object) (*Object, error) {
	if current.SameContent(next) {
		return current, nil
	}
	return c.Update(next)
}

// SetStatus writes a status if it differs from the object's, and returns the version now stored.
func (c *Client) SetStatus(o *Object, status *Part) (*Object, error) {
	if o.Status.Equal(status) {
		return o, nil
	}
	return c.Do(Request{Verb: UpdateStatus, Object: o.WithStatus(status)})
}

// Delete deletes the objects in order, passing over nil ones and those already going or gone.
func (c *Client) Delete(objects ...*Object) error {
	for _, o := range objects {
		if !o.Live() {
			continue
		}
		if _, err := c.Do(Request{Verb: Delete, Object: o}); err != nil && !apierrors.IsNotFound(err) {
			return err
		}
	}
	return nil
}

// AddFinalizer adds a finalizer that is missing, and returns the version now stored.
func (c *Client) AddFinalizer(o *Object, finalizer string) (*Object, error) {
	if slices.Contains(o.Finalizers, finalizer) {
		return o, nil
	}
	next := o.Copy()
	next.Finalizers = append(slices.Clip(o.Finalizers), finalizer)
	return c.Update(next)
}

// RemoveFinalizer removes a finalizer that is present.
func (c *Client) RemoveFinalizer(o *Object, finalizer string) error {
	next := o.Copy()
	next.Finalizers = slices.DeleteFunc(slices.Clone(o.Finalizers), func(f string) bool { return f == finalizer })
	_, err := c.Save(o, next)
	return err
}

// Apply creates the object, or merges it into the one that exists.
func (c *Client) Apply(o *Object) (*Object, error) {
	kind := c.Lookup(o.APIVersion, o.Kind)
	if kind == nil || c.Get(kind, o.Key()) == nil {
		return c.Create(o)
	}
	return c.Patch(c.Get(kind, o.Key()), Without(o.Tree(), "status"))
}

// Patch applies a JSON merge patch, through the status subresource where it touches the status.
func (c *Client) Patch(o *Object, patch map[string]any) (*Object, error) {
	next, err := FromTree(Map(MergePatch(o.Tree(), patch)))
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	body := next.Copy()
	if kind := c.Lookup(o.APIVersion, o.Kind); kind != nil && kind.HasStatusSubresource {
		body.Status = o.Status
	}
	if o, err = c.Save(o, body); err != nil || patch["status"] == nil {
		return o, err
	}
	return c.SetStatus(o, next.Status)
}

// Refused reports whether an error is the server's verdict on the request itself, so that
// repeating the request cannot help.
func Refused(err error) bool {
	return (apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)) && !apierrors.HasStatusCause(err, CausePassing)
}
