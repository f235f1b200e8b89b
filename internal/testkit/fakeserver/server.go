// Package fakeserver serves a fake hub over HTTP on loopback, with lists and watches. It lets the
// race detector see package remote at work without compiling the real API server a second time.
package fakeserver

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/kube/hosted"
)

// Server serves a hub's kinds, and asks for no credential.
type Server struct {
	*httptest.Server
	Kinds kube.Kinds

	mu      sync.Mutex
	cluster *fakecluster.Cluster
	// changes holds every change. The one at index i has resourceVersion i+1.
	changes []kube.Change
	// forgotten is how many of them no watch can be told any more.
	forgotten int
	// losing: changes are forgotten as they are made.
	losing bool
	// changed is closed, and replaced, at each change.
	changed chan struct{}
}

// New starts a server that holds nothing.
func New() *Server {
	s := &Server{Kinds: kube.NewKinds(api.Builtin, api.FullHubCustom), changed: make(chan struct{})}
	s.cluster = fakecluster.New(s.Kinds, &clock.Stepped{})
	s.cluster.OnChange = s.note
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Start is a hosted.Start that puts a Server in place of the embedded hub. It authorizes nothing, and takes a token for its user's name.
func Start(_ context.Context, options hosted.Options) (*hosted.Server, error) {
	s, tokens := New(), map[string]string{}
	for _, identity := range options.Restricted {
		tokens[identity] = identity
	}
	return &hosted.Server{
		Tokens:    tokens,
		Config:    &rest.Config{Host: s.URL},
		Direct:    s.Client().Transport,
		Metrics:   prometheus.NewRegistry(),
		EtcdBytes: func() int64 { return 0 },
		Stop:      func() error { s.Close(); return nil },
	}, nil
}

// Outsider returns the access of another process, whose writes a client hears of only by list or watch.
func (s *Server) Outsider() *kube.Client {
	return &kube.Client{Reader: s.cluster, Identity: "outsider", Handler: s.handle}
}

// Lose keeps the changes that change makes from every watch, which expires instead.
func (s *Server) Lose(change func()) {
	s.setLosing(true)
	defer s.setLosing(false)
	change()
}

func (s *Server) setLosing(losing bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.losing = losing
}

func (s *Server) handle(r kube.Request) (kube.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cluster.Handle(r)
}

// note is called within handle, which holds the lock.
func (s *Server) note(c kube.Change) {
	s.changes = append(s.changes, c)
	if s.losing {
		s.forgotten = len(s.changes)
	}
	close(s.changed)
	s.changed = make(chan struct{})
}
