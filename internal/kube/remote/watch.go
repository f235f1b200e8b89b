package remote

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Scope is the objects of one kind that a watch covers. Fields left empty narrow nothing.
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

// Load lists a scope into the cache, and returns the list's resourceVersion.
func (c *Cluster) Load(identity string, scope Scope) (string, error) {
	// A server answers 429 until its own cache of a new kind is filled.
	text, _, err := c.sendPatiently(identity, http.MethodGet, scope.path(url.Values{}), nil)
	if err != nil {
		return "", fmt.Errorf("listing %s: %w", scope.Kind.Plural, err)
	}
	var list struct {
		Metadata struct{ ResourceVersion string }
		Items    []json.RawMessage
	}
	if err := json.Unmarshal(text, &list); err != nil {
		return "", fmt.Errorf("listing %s: %w", scope.Kind.Plural, err)
	}
	listed := map[kube.Key]bool{}
	for _, item := range list.Items {
		o, err := kube.Decode(item, nil)
		if err != nil {
			return "", err
		}
		o.APIVersion, o.Kind, listed[o.Key()] = scope.Kind.APIVersion, scope.Kind.Name, true
		c.put(scope.Kind, o, "")
	}
	asOf, _ := strconv.ParseUint(list.Metadata.ResourceVersion, 10, 64)
	for _, o := range c.List(scope.Kind, scope.Namespace) {
		if !listed[o.Key()] && version(o) <= asOf {
			c.drop(scope.Kind, o, "")
		}
	}
	return list.Metadata.ResourceVersion, nil
}

// Follow loads the scopes and keeps them current until the cluster's context is done, on goroutines of running.
// client-go's informers would take twice the memory, which a fleet of them cannot spare.
func (c *Cluster) Follow(running *sync.WaitGroup, identity string, scopes ...Scope) error {
	for _, scope := range scopes {
		c.markWatched(scope.Kind)
		from, err := c.Load(identity, scope)
		if err != nil {
			return err
		}
		running.Go(func() { c.follow(identity, scope, from) })
	}
	return nil
}

// FollowWhenServed is Follow for a kind that the server may not serve yet. It returns when the context is done.
func (c *Cluster) FollowWhenServed(identity string, scope Scope) {
	c.markWatched(scope.Kind)
	c.follow(identity, scope, "")
}

// KeepEvents has the cache hold Events, which it otherwise does only where they are watched.
func (c *cache) KeepEvents() { c.markWatched(api.Event) }

func (c *cache) markWatched(kind *kube.Kind) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.watched == nil {
		c.watched, c.sent = map[kube.KindID]bool{}, map[objectID]*write{}
	}
	c.watched[kind.ID] = true
}

func (c *cache) isWatched(kind *kube.Kind) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.watched[kind.ID]
}

var errExpired = errors.New("the watch has expired")

func (c *Cluster) follow(identity string, scope Scope, from string) {
	for {
		var err error
		if from == "" {
			from, err = c.Load(identity, scope)
		}
		if err == nil {
			from, err = c.stream(identity, scope, from)
		}
		if errors.Is(err, errExpired) {
			from = ""
		}
		select {
		case <-c.ctx.Done():
			return
		case <-time.After(time.Second / 4):
		}
	}
}

// stream reads one watch to its end, and returns where to go on from.
func (c *Cluster) stream(identity string, scope Scope, from string) (string, error) {
	path := scope.path(url.Values{"watch": {"true"}, "resourceVersion": {from}, "allowWatchBookmarks": {"true"}})
	response, err := c.open(c.ctx, c.Watches, identity, http.MethodGet, path, nil)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	for lines := bufio.NewReaderSize(response.Body, 1024); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return from, err
		}
		fields, err := kube.SplitJSON(line)
		if err != nil || len(fields) != 2 || string(fields[0].Value) == `"ERROR"` {
			return from, errExpired
		}
		o, err := kube.DecodeOver(fields[1].Value, func(key kube.Key) *kube.Object { return c.Get(scope.Kind, key) })
		if err != nil {
			return from, errExpired
		}
		if from = o.ResourceVersion; string(fields[0].Value) != `"BOOKMARK"` {
			c.heard(scope.Kind, o, string(fields[0].Value) == `"DELETED"`)
		}
	}
}
