package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/pager"

	"github.com/snosim/snosim/internal/kube"
)

// Scope is the objects of one kind that a list or a watch covers. Fields left empty narrow nothing.
type Scope struct {
	Kind                    *kube.Kind
	Namespace, Name, Labels string
}

func (s Scope) path(query url.Values) string {
	if s.Name != "" {
		query.Set("fieldSelector", "metadata.name="+s.Name)
	}
	if s.Labels != "" {
		query.Set("labelSelector", s.Labels)
	}
	return collection(s.Kind, s.Kind.APIVersion, s.Namespace) + "?" + query.Encode()
}

// spans reports whether a key lies in the scope, labels aside.
func (s Scope) spans(key kube.Key) bool {
	return (s.Namespace == "" || s.Namespace == key.Namespace) && (s.Name == "" || s.Name == key.Name)
}

// Load lists a scope into the cache, page by page, and returns the list's resourceVersion.
func (c *Cluster) Load(identity string, scope Scope) (string, error) {
	return c.list(retries{broken: true, throttled: true}, identity, scope)
}

func (c *Cluster) list(also retries, identity string, scope Scope) (asOf string, err error) {
	var listed map[kube.Key]bool
	// Each page goes straight into the cache, so the pager is handed none of the items.
	pages := pager.New(func(_ context.Context, options metav1.ListOptions) (runtime.Object, error) {
		if options.Continue == "" { // the first page, or the whole list after a later one has expired
			listed = map[kube.Key]bool{}
		}
		page, err := c.loadPage(also, identity, scope, options, listed)
		asOf = page.ResourceVersion
		return &metav1.List{ListMeta: page}, err
	})
	_, _, err = pages.List(c.ctx, metav1.ListOptions{})
	if err == nil {
		err = c.prune(scope, listed, asOf)
	}
	if err != nil {
		return "", fmt.Errorf("listing %s: %w", scope.Kind.Plural, err)
	}
	return asOf, nil
}

func (c *Cluster) loadPage(also retries, identity string, scope Scope, options metav1.ListOptions, listed map[kube.Key]bool) (metav1.ListMeta, error) {
	query := url.Values{}
	if options.Limit > 0 {
		query.Set("limit", strconv.FormatInt(options.Limit, 10))
	}
	if options.Continue != "" {
		query.Set("continue", options.Continue)
	}
	var page struct {
		Metadata metav1.ListMeta
		Items    []json.RawMessage
	}
	text, _, err := c.send(also, identity, http.MethodGet, scope.path(query), nil)
	if err != nil {
		c.countThrottled(err)
		return page.Metadata, err
	}
	if err := json.Unmarshal(text, &page); err != nil {
		return page.Metadata, err
	}
	for _, item := range page.Items {
		o, err := kube.Decode(item, nil)
		if err != nil {
			return page.Metadata, err
		}
		o.APIVersion, o.Kind = scope.Kind.APIVersion, scope.Kind.Name
		listed[o.Key()] = true
		c.put(scope.Kind, o, "")
	}
	return page.Metadata, nil
}

// prune drops the cached objects of a scope that its list lacked, unless they are newer than the list.
func (c *Cluster) prune(scope Scope, listed map[kube.Key]bool, listVersion string) error {
	selector, err := labels.Parse(scope.Labels)
	if err != nil {
		return err
	}
	asOf, _ := strconv.ParseUint(listVersion, 10, 64) // servers promise a number
	for _, o := range c.List(scope.Kind, scope.Namespace) {
		inScope := scope.spans(o.Key()) && selector.Matches(labels.Set(o.Labels))
		if inScope && !listed[o.Key()] && version(o) <= asOf && !c.followedWider(scope, o.Key()) {
			c.dropAsOf(scope.Kind, o, "", asOf)
		}
	}
	return nil
}
