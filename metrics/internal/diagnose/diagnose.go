// Package diagnose says why clusters are stuck, and what is wrong even where none is. rules.go lists the rules.
package diagnose

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// diagnosis is the work on one run.
type diagnosis struct {
	*judge.Run
	book    rulebook
	figures *result.Result
	// unreached holds the policies that reach no cluster.
	unreached []*symptom
	// told holds why clusters are stuck, where that is a refusal.
	told []*symptom
	// blamed holds, as DescribeRefusal words them, the refusals that explain a stuck cluster.
	blamed map[string]bool
	// These remember holderOf, talmRefusals and hubRefusals.
	holders                       map[history.Ref]string
	refusalsOfTALM, refusalsOfHub *[]history.Refused
}

// scope is what a survey looks at: one cluster, or the hub as a whole.
type scope struct {
	*judge.Sightings
	run *diagnosis
	// cluster is nil for the hub.
	cluster *judge.Cluster
	stuck   bool
}

// remark is one of a scope's Remarks.
type remark struct {
	scope
	record history.Record
}

// Findings diagnoses a run whose figures are known.
func Findings(run *judge.Run, figures *result.Result) []result.Finding {
	return book.findings(run, figures)
}

func (b rulebook) findings(run *judge.Run, figures *result.Result) []result.Finding {
	d := &diagnosis{Run: run, book: b, figures: figures, holders: map[history.Ref]string{}, blamed: map[string]bool{}}
	hub := scope{Sightings: &run.Hub, run: d}
	d.unreached = b.reach.all(hub)
	g := grouping{byKey: map[string]*group{}}
	for i, c := range run.Clusters {
		own := scope{Sightings: &c.Sightings, run: d, cluster: c, stuck: figures.Outcomes[i].State != result.Converged}
		standing := b.standing.all(own)
		if own.stuck {
			for _, s := range (cluster{c, d}).whyStuck(standing) {
				g.add(c.Name, s).holdsUp = true
				d.noteCause(s)
			}
		}
		for _, s := range slices.Concat(standing, own.remarks(), b.asides.all(own)) {
			g.add(c.Name, s)
		}
	}
	for _, s := range slices.Concat(d.unreached, b.standing.all(hub), hub.remarks(), b.asides.all(hub)) {
		g.add("", s)
	}
	for _, found := range g.groups {
		d.quoteLogs(found)
	}
	return g.sorted()
}

// noteCause keeps why a cluster is stuck, so that no aside says it again.
func (d *diagnosis) noteCause(s *symptom) {
	if s.Class == rejected {
		d.told = append(d.told, s)
	}
	if s.refusal != nil {
		d.blamed[DescribeRefusal(*s.refusal)] = true
	}
}

func (sc scope) remarks() (found []*symptom) {
	for _, record := range sc.Remarks {
		if s := sc.run.book.remarks.first(remark{sc, record}); s != nil {
			found = append(found, s.warning())
		}
	}
	return found
}

// note returns the remark if it is an agent's note on the topic, or nil.
func (r remark) note(topic string) *history.Note {
	if note, is := r.record.(*history.Note); is && note.Topic == topic {
		return note
	}
	return nil
}

// original returns the policy that an enforce copy stands for, or the policy itself.
func (sc scope) original(policy string) string {
	if sc.cluster == nil {
		return policy
	}
	return sc.cluster.Original(policy)
}

// from notes the policy, and the user's line for the object in it or for the policy itself.
func (d *diagnosis) from(s *symptom, policy string, object history.Ref) *symptom {
	if s.located {
		return s
	}
	root, sources := api.RootOf(policy), d.Header.Sources
	s.Policy = policy
	s.Source = cmp.Or(
		sources[history.SourceKey(policy, object)],
		sources[history.SourceKey("", object)],
		sources[history.SourceKey("", history.Ref{Kind: api.Policy.Name, Namespace: root.Namespace, Name: root.Name})],
	).String()
	return s
}

// writesStatus reports whether the run is known to have something that writes a kind's status.
func (d *diagnosis) writesStatus(kind string) bool {
	return api.TemplateKindOf(kind) != nil || slices.Contains(d.Header.StatusKinds, kind) || d.Cluster(api.LocalCluster) != nil && slices.Contains(api.HubStatusKinds, kind)
}
