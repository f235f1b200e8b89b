// Package remote is a real API server behind the same interface as a fake one. Its cache is fed
// by the answers to its own writes and, where other processes write too, by watches.
package remote

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Connection is a way to reach a server.
type Connection struct {
	Host string
	// Requests carries requests, and Watches watches.
	Requests, Watches http.RoundTripper
	// Tokens, if set, holds the bearer token of each identity. Otherwise the transports authenticate.
	Tokens map[string]string
	// Verbatim: the server stores the project's own kinds as they are sent, so the cache may
	// keep the Parts that were sent, which are shared and already parsed.
	Verbatim bool
	// Patient: a 429 without Retry-After is waited out too. Agents back off by themselves instead.
	Patient bool
	// Witness, if set, hears how the server answers.
	Witness Witness
}

// Witness hears, from any goroutine, what callers cannot see of their requests.
type Witness interface {
	// Answered: a server that works, and knows the client, has answered a request other than a watch.
	Answered()
	// Throttled: there was a 429 that neither Handle nor Send returns.
	Throttled()
}

// Cluster is one client's view of a server. It is safe for concurrent use.
type Cluster struct {
	cache
	Connection
	// OnAccess, if set, hears each time that a followed scope is denied to the client, and with nil when it no longer is.
	OnAccess func(Scope, error)
	ctx      context.Context

	feedsMu sync.Mutex
	feeds   []*feed
}

// New returns a view with an empty cache. Its requests fail once ctx is done.
func New(ctx context.Context, connection Connection, kinds kube.Kinds) *Cluster {
	c := &Cluster{Connection: connection, ctx: ctx}
	c.Store = kube.NewStore(kinds)
	return c
}

// Client returns access to the cluster with nothing in between.
func (c *Cluster) Client(identity string) *kube.Client {
	return &kube.Client{Reader: c, Identity: identity, Handler: c.Handle}
}

func collection(kind *kube.Kind, apiVersion, namespace string) string {
	path := "/apis/" + apiVersion
	if kind.Group == "" {
		path = "/api/" + apiVersion
	}
	if namespace != "" {
		path += "/namespaces/" + url.PathEscape(namespace)
	}
	return path + "/" + kind.Plural
}

// Handle sends one request.
func (c *Cluster) Handle(r kube.Request) (kube.Response, error) {
	if r.Kind == nil {
		if r.Kind = c.Lookup(r.Object.APIVersion, r.Object.Kind); r.Kind == nil {
			return kube.Response{}, apierrors.NewGenericServerResponse(http.StatusNotFound, "", kube.NewKind(r.Object.APIVersion, r.Object.Kind, "", false).Resource(), "", "", 0, false)
		}
	}
	if r.Verb == kube.Watch {
		return kube.Response{}, c.tryWatch(r)
	}
	if !r.Kind.Namespaced && r.Object.Namespace != "" {
		r.Object = r.Object.Copy()
		r.Object.Namespace = ""
	}
	if r.Verb == kube.Finalize { // Events are not cached, so nobody else can have deleted them
		if err := c.deleteAll(kube.Request{Identity: r.Identity, Kind: api.Event, Object: api.Event.New(r.Object.Name, "")}); err != nil {
			return kube.Response{}, err
		}
	}
	if r.Verb == kube.Delete && r.Object.Name == "" {
		return kube.Response{}, c.deleteAll(r)
	}
	if r.IsWrite() {
		defer c.sending(r)()
	}
	method, path, body := encode(r)
	text, header, err := c.Send(cmp.Or(r.User, r.Identity), method, path, body)
	if err != nil {
		if r.Verb == kube.Delete && apierrors.IsNotFound(err) {
			c.drop(r.Kind, r.Object, r.Identity)
		}
		return kube.Response{}, err
	}
	return c.take(r, text, header)
}

func (c *Cluster) deleteAll(r kube.Request) error {
	selected := r.Selected(c)
	scope := Scope{Kind: r.Kind, Namespace: r.Object.Namespace, Labels: labels.Set(r.Object.Labels).String()}
	if _, _, err := c.Send(r.Identity, http.MethodDelete, scope.path(url.Values{}), nil); err != nil {
		return err
	}
	for _, o := range selected {
		if !api.Held(o) {
			c.drop(r.Kind, o, r.Identity)
		} else if !c.isWatched(r.Kind) { // only an answer about the object itself shows that it is going
			if _, err := c.Handle(kube.Request{Identity: r.Identity, Verb: kube.Delete, Kind: r.Kind, Object: o}); err != nil && !apierrors.IsNotFound(err) {
				return err
			}
		}
	}
	return nil
}

func encode(r kube.Request) (method, path string, body []byte) {
	path = collection(r.Kind, r.Object.APIVersion, r.Object.Namespace)
	if r.Verb != kube.Create {
		path += "/" + url.PathEscape(r.Object.Name)
	}
	switch method = http.MethodPut; r.Verb {
	case kube.Get:
		return http.MethodGet, path, nil
	case kube.Delete:
		return http.MethodDelete, path, nil
	case kube.Create:
		method = http.MethodPost
	case kube.UpdateStatus:
		path += "/status"
	case kube.Approve:
		path += "/approval"
	case kube.Finalize:
		path += "/finalize"
	default:
	}
	var query []string
	if r.DryRun {
		query = append(query, "dryRun=All")
	}
	if r.Strict {
		query = append(query, "fieldValidation=Strict")
	}
	// The server ignores the half of the object that the request is not about, after parsing it.
	o := *r.Object
	if r.Verb == kube.UpdateStatus && !r.Kind.Builtin && r.Kind.Definition == nil {
		o.Spec, o.Rest = nil, nil
	} else if r.Verb == kube.Update && !r.Kind.Builtin && r.Kind.HasStatusSubresource {
		o.Status = nil
	}
	if query != nil {
		path += "?" + strings.Join(query, "&")
	}
	if r.Verbatim != nil {
		return method, path, r.Verbatim.JSON()
	}
	return method, path, o.JSON()
}

func (c *Cluster) take(r kube.Request, text []byte, header http.Header) (response kube.Response, err error) {
	warnings, _ := utilnet.ParseWarningHeaders(header["Warning"])
	for _, warning := range warnings {
		response.Warnings = append(response.Warnings, warning.Text)
	}
	old := c.Get(r.Kind, r.Object.Key())
	o, err := kube.Decode(text, old)
	if err != nil {
		return response, fmt.Errorf("reading the server's answer: %w", err)
	}
	if c.Verbatim && r.Kind.Definition == nil && (!r.Kind.Builtin || r.Kind.Is(api.Lease) || r.Kind.Is(api.Event)) && warnings == nil && r.IsWrite() {
		keepSent(r, old, o)
	}
	switch {
	case r.Verb == kube.Delete && (o.Kind == "Status" || !api.Held(o)):
		c.drop(r.Kind, r.Object, r.Identity)
	case !r.IsWrite():
	case o.Deleting() && !api.Held(o):
		c.drop(r.Kind, o, r.Identity)
	default:
		o = c.put(r.Kind, o, r.Identity)
	}
	if r.Verb != kube.Delete {
		response.Object = o
	}
	return response, nil
}

// keepSent gives the stored object the Parts that were sent and, where the write was made on the cached version, its others.
func keepSent(r kube.Request, old, o *kube.Object) {
	sent := r.Object
	if r.Verb == kube.Delete {
		return
	}
	if r.Verb != kube.Create && (old == nil || old.ResourceVersion != sent.ResourceVersion) {
		old = o
	}
	switch r.Verb {
	case kube.Create:
		o.Spec, o.Rest = sent.Spec, sent.Rest
	case kube.UpdateStatus:
		o.Spec, o.Rest, o.Status = old.Spec, old.Rest, sent.Status
	default:
		o.Spec, o.Rest, o.Status = sent.Spec, sent.Rest, old.Status
	}
	if kube.SameText(o.Labels, sent.Labels) && kube.SameText(o.Annotations, sent.Annotations) {
		o.Labels, o.Annotations = sent.Labels, sent.Annotations
	}
}

// tryWatch asks whether the server accepts a watch. The changes themselves come through the cache.
func (c *Cluster) tryWatch(r kube.Request) error {
	path := Scope{Kind: r.Kind, Namespace: r.Object.Namespace, Name: "-"}.path(url.Values{"watch": {"true"}})
	return c.retrying(retries{broken: true}, func() error {
		ctx, cancel := context.WithTimeout(c.ctx, requestTimeout)
		defer cancel()
		response, err := c.open(ctx, c.Watches, r.Identity, http.MethodGet, path, nil)
		if err != nil {
			return err
		}
		return response.Body.Close()
	})
}
