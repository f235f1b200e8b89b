package fakeserver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/kube"
)

func (t target) covers(kind *kube.Kind, o *kube.Object) bool {
	return t.kind.Is(kind) &&
		(t.namespace == "" || t.namespace == o.Namespace) &&
		(t.name == "" || t.name == o.Name) &&
		t.labels.AsSelector().Matches(labels.Set(o.Labels))
}

// snapshot returns the target's objects, and the version at which they are so.
func (s *Server) snapshot(t target) (items []json.RawMessage, version int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range s.cluster.List(t.kind, "") {
		if t.covers(t.kind, o) {
			items = append(items, o.JSON())
		}
	}
	return items, len(s.changes)
}

// sendWhole begins a watch with the target's objects, and returns their version.
func (s *Server) sendWhole(w http.ResponseWriter, t target) int {
	items, version := s.snapshot(t)
	for _, item := range items {
		send(w, "ADDED", item)
	}
	end := t.kind.New("", "").WithAnnotations(map[string]string{metav1.InitialEventsAnnotationKey: "true"})
	end.ResourceVersion = strconv.Itoa(version)
	send(w, "BOOKMARK", end.JSON())
	return version
}

func (s *Server) list(w http.ResponseWriter, t target) error {
	items, version := s.snapshot(t)
	return json.NewEncoder(w).Encode(map[string]any{"metadata": map[string]string{"resourceVersion": strconv.Itoa(version)}, "items": items})
}

// watch streams the changes after the request's resourceVersion, until the client goes.
func (s *Server) watch(w http.ResponseWriter, r *http.Request, t target) {
	seen, _ := strconv.Atoi(r.URL.Query().Get("resourceVersion")) // without one, from the first change
	if r.URL.Query().Has("sendInitialEvents") {
		seen = s.sendWhole(w, t)
	}
	for {
		s.mu.Lock()
		unseen, expired, changed := s.changes[seen:], seen < s.forgotten, s.changed
		s.mu.Unlock()
		if expired {
			send(w, "ERROR", []byte(`{"apiVersion":"v1","kind":"Status","reason":"Expired","code":410}`))
			return
		}
		for _, c := range unseen {
			seen++
			if t.covers(c.Kind, c.Latest()) {
				o := c.Latest().Copy()
				o.ResourceVersion = strconv.Itoa(seen) // a deletion has a version of its own
				send(w, eventType(c), o.JSON())
			}
		}
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}

func eventType(c kube.Change) string {
	switch {
	case c.Old == nil:
		return "ADDED"
	case c.New == nil:
		return "DELETED"
	}
	return "MODIFIED"
}

func send(w http.ResponseWriter, eventType string, object []byte) {
	_, _ = fmt.Fprintf(w, `{"type":%q,"object":%s}`+"\n", eventType, object) // Flush reports a client that has gone
}
