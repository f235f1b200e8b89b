// Package secret keeps Secrets' values, and what templates computed from them, out of all that snosim shows or saves.
//
// Package tmpl follows a value from its Secret to the field where it lands, and enters it in the run's Ledger.
// The objects themselves keep their true values. What is recorded about them passes through the Ledger,
// which withholds a landed value in its own field on its own cluster, however short it is, and in
// messages where they quote it, and in that cluster's names. Only a value that is unlike any ordinary word is sought in all text.
package secret

import (
	"strings"
	"sync"

	"github.com/snosim/snosim/internal/history"
)

// Label returns what is shown in place of a value. origin is its Secret's namespace/name, if that is known.
func Label(origin string) string {
	if origin == "" {
		return history.Redacted
	}
	return "(secret from " + origin + ")"
}

// Holding returns a credential as a Secret, which is the form in which this package learns of one.
func Holding(value string) map[string]any {
	return map[string]any{"apiVersion": "v1", "kind": "Secret", "stringData": map[string]any{"value": value}}
}

// Input is what a user's files tell of Secrets. It never changes. A nil Input has none.
type Input struct {
	// names are those of the input's objects and clusters. A Secret that repeats one does not make it secret.
	names string
	// unusual values are sought in every message; the others only in logs.
	unusual, all index
}

// NewInput collects the values of the Secrets that are written out anywhere in the trees.
func NewInput(trees []any, names []string) *Input {
	in := &Input{names: strings.Join(append(namesIn(trees), names...), "\n")}
	for _, tree := range trees {
		for _, value := range Written(tree) {
			for _, spelling := range spellings(value) {
				in.enter(spelling, "", &in.all, &in.unusual)
			}
			for line := range strings.Lines(value) {
				in.enter(strings.TrimSpace(line), "", &in.all)
			}
		}
		for _, word := range strayWords(tree) {
			in.enter(word, "", &in.all, &in.unusual)
		}
	}
	return in
}

// enter adds a value to loose and, if it cannot be taken for other text, to the strict indexes.
func (in *Input) enter(value, origin string, loose *index, strict ...*index) {
	if len(value) < shortest || strings.Contains(in.names, value) {
		return
	}
	loose.add(value, origin)
	for _, x := range strict {
		if unusual(value) {
			x.add(value, origin)
		}
	}
}

// Replace withholds the input's values in a message.
func (in *Input) Replace(text string) string {
	if in == nil {
		return text
	}
	return replace(text, &in.unusual)
}

// Ledger holds what templates have computed from Secrets in one run. It is safe for concurrent use.
type Ledger struct {
	input *Input

	mu       sync.RWMutex
	clusters map[string]*page
	// hub has the unusual values of all clusters, and all has every value.
	hub page
	all index
	// spelt lets clusters share the spellings of a value that they have in common.
	spelt map[string][]string
}

// page is what is known of one cluster.
type page struct {
	unusual index
	landed  map[string][]Landing // by value
	words   []word
	drafts  map[string]Draft
}

// Landing is a value that came from a Secret, at its place in an object.
type Landing struct {
	// Kind is the object's. Key is the nearest key above the value, or AsKey.
	Kind, Key     string
	Value, Origin string
}

// AsKey is the Key of a value that became a map's key.
const AsKey = "\x00"

// Draft is the text of an SNO's template, with a stand-in wherever the hub put something from a Secret.
type Draft struct{ Masked, Origin string }

// NewLedger returns an empty ledger.
func NewLedger(input *Input) *Ledger {
	if input == nil {
		input = &Input{}
	}
	return &Ledger{input: input, clusters: map[string]*page{}, spelt: map[string][]string{}}
}

// ReplaceInLog withholds every known value in the line of a program whose wording is unknown.
// It may blot out an ordinary word that a Secret happens to hold.
func (l *Ledger) ReplaceInLog(line string) string {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return replace(line, &l.all, &l.input.all)
}

// Scope is a ledger as it bears on one cluster. The zero value knows and keeps nothing.
type Scope struct {
	ledger  *Ledger
	cluster string
}

// On returns the scope of a cluster or, with "", of the hub as a whole.
func (l *Ledger) On(cluster string) Scope { return Scope{l, cluster} }

var blank page

// read calls look with the scope's page, unless there is nothing to withhold.
func (s Scope) read(look func(view)) {
	if s.ledger == nil {
		return
	}
	s.ledger.mu.RLock()
	defer s.ledger.mu.RUnlock()
	p := s.ledger.clusters[s.cluster]
	if s.cluster == "" && p == nil && len(s.ledger.clusters) > 0 {
		p = &s.ledger.hub
	}
	switch {
	case p != nil:
		look(view{p, s.ledger.input})
	case s.ledger.input.all.origins != nil:
		look(view{&blank, s.ledger.input})
	}
}

func (s Scope) write(change func(*page)) {
	if s.ledger == nil {
		return
	}
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	p := s.ledger.clusters[s.cluster]
	if p == nil {
		p = &page{landed: map[string][]Landing{}, drafts: map[string]Draft{}}
		s.ledger.clusters[s.cluster] = p
	}
	change(p)
}

// Origin names a Secret alike on every cluster, so that findings about it group.
func (s Scope) Origin(namespace, name string) string {
	origin := strings.TrimPrefix(namespace+"/"+name, "/")
	if at := strings.Index(origin, s.cluster); s.cluster != "" && at >= 0 && standsAlone(origin, at, at+len(s.cluster)) {
		return strings.ReplaceAll(origin, s.cluster, "${cluster}")
	}
	return origin
}

// Learn enters a value that came from a Secret, and is now part of some field.
func (s Scope) Learn(value, origin string) {
	s.write(func(p *page) { s.ledger.learn(p, value, origin) })
}

func (l *Ledger) learn(p *page, value, origin string) {
	if l.spelt[value] == nil {
		l.spelt[value] = spellings(value)
	}
	for _, spelling := range l.spelt[value] {
		if _, known := p.unusual.origins[spelling]; !known {
			l.input.enter(spelling, origin, &l.all, &p.unusual, &l.hub.unusual)
		}
	}
}

// Land enters a whole field.
func (s Scope) Land(at Landing) {
	s.write(func(p *page) {
		for _, known := range p.landed[at.Value] {
			if known.Kind == at.Kind && known.Key == at.Key {
				return
			}
		}
		p.landed[at.Value] = append(p.landed[at.Value], at)
		p.addWord(at)
		s.ledger.learn(p, at.Value, at.Origin)
	})
}

// KeepDraft enters what a hub template left for the SNO to resolve.
func (s Scope) KeepDraft(text string, d Draft) { s.write(func(p *page) { p.drafts[text] = d }) }

// Draft returns what KeepDraft was told of a text.
func (s Scope) Draft(text string) (d Draft, found bool) {
	s.read(func(v view) { d, found = v.drafts[text] })
	return d, found
}

// HasDrafts reports whether Draft may find anything.
func (s Scope) HasDrafts() (has bool) {
	s.read(func(v view) { has = len(v.drafts) > 0 })
	return has
}
