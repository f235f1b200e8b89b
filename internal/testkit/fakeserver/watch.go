package fakeserver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/kube"
)

func (t target) covers(kind *kube.Kind, o *kube.Object) bool {
	return t.kind.Is(kind) &&
		(t.namespace == "" || t.namespace == o.Namespace) &&
		(t.name == "" || t.name == o.Name) &&
		t.labels.AsSelector().Matches(labels.Set(o.Labels))
}

func (s *Server) list(w http.ResponseWriter, t target) error {
	s.mu.Lock()
	objects, version := s.cluster.List(t.kind, ""), len(s.changes)
	s.mu.Unlock()
	var items []json.RawMessage
	for _, o := range objects {
		if t.covers(t.kind, o) {
			items = append(items, o.JSON())
		}
	}
	return json.NewEncoder(w).Encode(map[string]any{"metadata": map[string]string{"resourceVersion": strconv.Itoa(version)}, "items": items})
}

// watch streams the changes after the request's resourceVersion, until the client goes.
func (s *Server) watch(w http.ResponseWriter, r *http.Request, t target) {
	seen, _ := strconv.Atoi(r.URL.Query().Get("resourceVersion")) // without one, from the first change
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
