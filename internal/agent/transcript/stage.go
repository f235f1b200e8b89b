package transcript

import (
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
)

// stage is what one script plays on: the clusters, the clock, the world and the agent's loop.
type stage struct {
	subject
	world
	clock         clock.Stepped
	behaviour     *release.Behaviour
	timings       timing.Table
	operators     []operators.Operator
	fullFootprint bool

	// These are nil until the first command that is no setting. On the hub, own is hub.
	hub, own *fakecluster.Cluster
	loop     *reconcile.Loop
	woken    bool

	failures []*failure
	ignored  []string
	outputs  []output
	// Checks count once the agent has run.
	hasRun bool
	checks int
}

// output is one thing that the agent did.
type output struct {
	at       clock.Time
	headline string
	content  map[string]any
}

func newStage(s subject) *stage {
	st := &stage{subject: s, behaviour: release.Table(release.Default), timings: timing.Table{}}
	st.stage = st
	for _, d := range timing.Defaults {
		st.setTiming(d.Hop, d.Distribution.P50)
	}
	return st
}

func (s *stage) setTiming(hop timing.Hop, d time.Duration) {
	s.timings[hop] = timing.Distribution{Min: d, P50: d, P95: d, P99: d, Max: d}
}

// build makes the clusters and the loop. The agent starts when time first passes.
func (s *stage) build() {
	rules := operators.NewSet(s.operators)
	agent := s.agent(rules)
	site := &reconcile.Site{Clock: &s.clock, Release: s.behaviour, Timings: s.timings, Draws: draw.Stream(1), World: &s.world, Admission: rules.Admission}
	site.FullFootprint, site.BootstrapUser = s.fullFootprint, api.BootstrapUser(Cluster)
	s.loop = &reconcile.Loop{Site: site, Grain: time.Second, RetryRefusals: !s.onSNO, Health: s.health, Wake: func() { s.woken = true }}

	s.hub = fakecluster.New(kube.NewKinds(api.Builtin, api.FullHubCustom), &s.clock)
	s.hub.Seed(stock.Namespace("default"))
	s.hub.PolicyWebhook = s.behaviour.PolicyWebhook
	s.hub.NoSiteWebhook = true // a script may give the operator what its webhook would keep from it
	s.own = s.hub
	var uplink *kube.Client
	if s.onSNO {
		site.Cluster = Cluster
		s.own = fakecluster.New(stock.Kinds(rules), &s.clock)
		s.own.Seed(stock.Objects(Cluster, 0)...)
		s.hub.OnChange = s.hubChanged
		uplink = s.client(s.hub, agent.Name, "hub ")
	}
	s.own.OnChange = func(c kube.Change) { s.loop.Notify(c, false) }
	s.loop.Add(agent, reconcile.Tuning{}, s.client(s.own, agent.Name, ""), uplink)
}

// hubChanged passes on the changes of the SNO's own objects.
func (s *stage) hubChanged(c kube.Change) {
	if api.ClusterWatching(c.Kind, c.Latest()) == Cluster {
		s.loop.Notify(c, true)
	}
}

func (s *stage) client(cluster *fakecluster.Cluster, identity, place string) *kube.Client {
	return &kube.Client{Reader: cluster, Identity: identity, Handler: func(r kube.Request) (kube.Response, error) {
		if s.rebooting() {
			return kube.Response{}, errors.New("the node is rebooting")
		}
		response, err := s.answer(cluster, r)
		if r.IsWrite() && !slices.Contains(s.ignored, r.Kind.Name) {
			s.noteWrite(place, r, response, err)
		}
		return response, err
	}}
}

func (s *stage) noteWrite(place string, r kube.Request, response kube.Response, err error) {
	written := r.Object
	if response.Object != nil {
		written = response.Object
	}
	key := written.Key()
	if key.Name == "" {
		key.Name = "*"
	}
	headline := fmt.Sprintf("%s%s %s %s", place, r.Verb, r.Kind.Name, key)
	content := written.Tree()
	var refusal apierrors.APIStatus
	if errors.As(err, &refusal) {
		headline += fmt.Sprintf(" refused %d", refusal.Status().Code)
		content["error"] = err.Error()
	}
	s.emit(headline, content)
}

func (s *stage) emit(headline string, content map[string]any) {
	s.outputs = append(s.outputs, output{s.clock.Now(), headline, content})
}

// maxRounds ends an instant in which the agent answers its own writes for ever.
const maxRounds = 1000

// pass runs the agent from now until d later, both ends included, in whole seconds as a run at speed max does.
func (s *stage) pass(d time.Duration) ([]output, error) {
	s.outputs = nil
	end := s.clock.Now().Add(d)
	for rounds := 0; rounds < maxRounds; rounds++ {
		s.woken = false
		next := s.loop.Step()
		s.own.Expire()
		now := s.clock.Now()
		switch {
		case s.woken || next <= now:
		case now >= end:
			return s.outputs, nil
		default:
			s.clock.Set(min(next.Ceil(), end))
			rounds = 0
		}
	}
	return nil, errors.New("the agent never came to rest")
}
