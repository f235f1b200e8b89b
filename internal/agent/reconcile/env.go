package reconcile

import (
	"fmt"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/admission"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// Env is all that an agent is given.
type Env struct {
	*Site
	// API is the cluster that the agent runs on. Hub is set for an SNO's agents.
	API, Hub *kube.Client

	waits map[wait]clock.Time
}

// Site is what the agents of one hub or one SNO have in common.
type Site struct {
	clock.Clock
	Release *release.Behaviour
	Timings timing.Table
	// Draws is keyed by the seed and, on an SNO, the cluster.
	Draws draw.Stream
	// Cluster is the SNO's name; it is empty on the hub.
	Cluster string
	// FullFootprint: the agents make all that a real hub stores and hears for a cluster.
	FullFootprint bool
	// BootstrapUser is then whom the SNO's klusterlet is to the hub until it has a certificate.
	BootstrapUser string
	World         World
	// Templates is what the templates of the whole run share. It may be nil.
	Templates *tmpl.Shared
	// Admission is what the operators of an SNO object to. Nil means the shipped rules.
	Admission *admission.Set

	lastStamp clock.Time
}

// Trouble is a failure outside every API, which an agent meets when it does its work.
// Package plan lists them among the faults.
type Trouble string

// World is what lies outside the APIs: hardware, registries and log files.
type World interface {
	// Has reports whether a cluster suffers the trouble now.
	Has(trouble Trouble, cluster string) bool
	// Skew returns how far the cluster's clock is off.
	Skew(cluster string) time.Duration
	// Reboot stops all of the cluster's agents for a while.
	Reboot(cluster string, d time.Duration)
	// Log records something that no API object shows.
	Log(Note)
}

// Note is a line of an agent's log that a user should hear of.
type Note struct {
	Cluster string
	// Topic is one of the constants below.
	Topic                 string
	Policy, Object, Field string
	// About is the object on the SNO that it tells of, for the topics that say so.
	About history.Ref
}

// The topics of notes.
const (
	MissingKey   = "missing-key"   // a template read a key that its ConfigMap or Secret lacks
	MissingValue = "missing-value" // a template printed what is not there; Object is what it read, and Field what it printed
	NewNames     = "new-names"     // a policy makes an object of a new name at every evaluation; Object is its kind
	KeptEntries  = "kept-entries"  // musthave extended a list and kept entries that it does not ask for
	UnknownOffer = "unknown-offer" // the Subscription About asks for a package that nothing describes; Field is the nearest that is known
	OfferDoubted = "offer-doubted" // something speaks against what is assumed for the Subscription About; Object is the sentence, and Field the advice
	NoUpgrade    = "no-upgrade"    // no edge leads the Subscription About to its channel's head; Object says from where to where
	NotCopied    = "not-copied"    // TALM could not make a policy's enforce copy; Field says why
	Assumed      = "assumed"       // the agent took something for granted; Object is the sentence
	TurnedOff    = "turned-off"    // the cluster was installed without some capabilities; Object has their names, between spaces
	Unrepeatable = "unrepeatable"  // a template called a function whose result is random for real; Object is its name
)

// Takes returns how long a hop takes for the thing that the words name.
func (s *Site) Takes(hop timing.Hop, words ...string) time.Duration {
	return s.Timings[hop].Draw(s.Draws.For(string(hop)).For(words...))
}

// Stamp returns the time, nudged so that it rises with every call. Event names end in it.
func (s *Site) Stamp() clock.Time {
	const step = 10 * time.Microsecond // status sync merges equal messages that are closer than 5
	s.lastStamp = max(s.Now(), s.lastStamp.Add(step))
	return s.lastStamp
}

type wait struct {
	key     kube.Key
	purpose string
}

// Wait returns what is left of d since the agent first asked about this key and purpose, or
// zero once that has passed. The next call after a zero starts a new wait; so does a restart.
func (e *Env) Wait(key kube.Key, purpose string, d time.Duration) time.Duration {
	w, now := wait{key, purpose}, e.Now()
	until, waiting := e.waits[w]
	if !waiting {
		until = now.Add(d)
	}
	if until <= now {
		e.StopWaiting(key, purpose)
		return 0
	}
	if e.waits == nil {
		e.waits = map[wait]clock.Time{}
	}
	e.waits[w] = until
	return until.Sub(now)
}

// StopWaiting gives up a Wait whose cause has gone, so that the next one takes its full time.
func (e *Env) StopWaiting(key kube.Key, purpose string) {
	delete(e.waits, wait{key, purpose})
	if len(e.waits) == 0 {
		e.waits = nil
	}
}

// Left returns the time until t, or zero once it has come.
func (s *Site) Left(t clock.Time) time.Duration { return max(0, t.Sub(s.Now())) }

// NoteTemplates logs what a policy's templates missed for a cluster, and which of their functions are random.
func (s *Site) NoteTemplates(cluster, policy string, resolver *tmpl.Resolver) {
	for _, missing := range resolver.MissingKeys {
		s.World.Log(Note{Cluster: cluster, Topic: MissingKey, Policy: policy, Object: missing.Object, Field: missing.Key})
	}
	for _, absence := range resolver.Absences {
		s.World.Log(Note{Cluster: cluster, Topic: MissingValue, Policy: policy, Object: absence.Read, Field: absence.Printed})
	}
	for _, function := range resolver.Unrepeatable {
		s.World.Log(Note{Cluster: cluster, Topic: Unrepeatable, Policy: policy, Object: function})
	}
}

// Assume notes a sentence for the run's list of assumptions.
func (s *Site) Assume(format string, args ...any) {
	s.World.Log(Note{Cluster: s.Cluster, Topic: Assumed, Object: fmt.Sprintf(format, args...)})
}
