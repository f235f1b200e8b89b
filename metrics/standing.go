package metrics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// standing returns the errors that a cluster's history shows, however the cluster ended.
func (j *Judge) standing(c *cluster) []*symptom {
	return slices.DeleteFunc(slices.Concat([]*symptom{c.inspected(), j.fighting(c)}, growing(c.rest), churning(c.rest, c.undone.Type != "")), func(s *symptom) bool { return s == nil })
}

// inspected finds an image-based host that went through states that are for empty hosts.
func (c *cluster) inspected() *symptom {
	var entered []string
	var first history.Record
	for _, r := range c.rest {
		if state := api.HostState(r.State); r.Type == history.Host && !slices.Contains(entered, r.State) &&
			(state == api.HostInspecting || state == api.HostPreparing || state == api.HostAvailable) {
			if entered = append(entered, r.State); first.Type == "" {
				first = r
			}
		}
	}
	if entered == nil {
		return nil
	}
	s := cause(lifecycle, first.T, "An image-based BareMetalHost lacked spec.externallyProvisioned, so it entered states that are meant for an empty host.").
		on(history.Ref{Kind: first.Object.Kind}, "spec.externallyProvisioned").seen("%s entered %q at %s", first.Object, first.State, first.T).
		effect(lifecycle, "The host went through %s.", strings.Join(entered, ", ")).try("Set externallyProvisioned: true in the BareMetalHost template.")
	s.Wanted, s.Actual = "true", "absent"
	return s
}

// growing finds objects that grew step by step to over half of a limit. One that is merely large is no error.
func growing(records []history.Record) (found []*symptom) {
	const steps = 4
	byObject := map[history.Ref][]history.Record{}
	var objects []history.Ref
	for _, r := range records {
		if r.Type == history.Growth {
			if byObject[r.Object] = append(byObject[r.Object], r); len(byObject[r.Object]) == 1 {
				objects = append(objects, r.Object)
			}
		}
	}
	for _, object := range objects {
		sizes := byObject[object]
		first, last := sizes[0], sizes[len(sizes)-1]
		if len(sizes) < steps || last.Count < last.Limit/2 {
			continue
		}
		s := cause(growth, first.T, "The field %s of %s keeps growing, written by %s, towards the server's limit of %d bytes.", last.Field, object, cmp.Or(sizes[len(sizes)/2].Writer, "another process"), last.Limit).
			on(object, last.Field).seen("%d bytes at %s, %d at %s", first.Count, first.T, last.Count, last.T).try("Have the writer bound what it stores there.")
		refusals := slices.DeleteFunc(slices.Clone(records), func(r history.Record) bool { return r.Type != history.Refused || r.Object != object || !final(r) })
		for _, r := range refusals {
			s.effect(rejected, "T%s", describeRefusal(r)[1:])
		}
		if len(refusals) == 0 && (last.Count < last.Limit/10*8 || last.Field == "status" && object.Kind == api.Policy.Name) {
			s.warning() // a root's status grows with the fleet, and stops with it
		}
		found = append(found, s)
	}
	return found
}

// churning finds objects that were written far more often than a rollout needs. A fight between policies explains that.
func churning(records []history.Record, fought bool) (found []*symptom) {
	for _, r := range records {
		if r.Type == history.Churn && !fought {
			found = append(found, cause(saturation, r.T, "%s writes %s objects in a hot loop.", r.Writer, r.Object.Kind).on(history.Ref{Kind: r.Object.Kind}, "").
				seen("%d writes to %s", r.Count, r.Object).try("Have it write only what changed, and not wake on its own writes."))
		}
	}
	return found
}

// fighting finds enforced policies that were still undoing each other's work at the end.
func (j *Judge) fighting(c *cluster) *symptom {
	r, rivals := c.undone, j.wanting(c, c.undone.Object)
	if _, hold := j.assess(c); r.Type == "" || len(rivals) < 2 || r.T+max(hold, shortestHold) <= j.now {
		return nil
	}
	s := cause(conflict, r.First, "Policies %s keep overwriting each other on %s.", strings.Join(slices.Compact(rivals), " and "), r.Object).on(r.Object, "").
		seen("undone %d times, last at %s", r.Count, r.T).try("Make them agree, or place them on different clusters.")
	j.addDifference(c, j.from(s, rivals[0], r.Object), r.Object)
	return s
}

// wanting returns a policy for each object template on the cluster that is about the object.
func (j *Judge) wanting(c *cluster, object history.Ref) (names []string) {
	for _, p := range j.boundPolicies(c) {
		for _, wanted := range j.roots[p.name].Objects {
			if wanted.Kind == object.Kind && wanted.Name == object.Name && (wanted.Namespace == object.Namespace || wanted.Namespace == "" || object.Namespace == "") {
				names = append(names, p.name)
			}
		}
	}
	return names
}

func (j *Judge) addDifference(c *cluster, s *symptom, object history.Ref) {
	for _, p := range c.policies {
		for _, m := range cmp.Or(p.probe, &history.Record{}).Mismatches {
			if m.Object == object && s.Field == "" {
				s.Field, s.Wanted, s.Actual = m.Field, m.Wanted, m.Actual
				s.seen("%s", m)
			}
		}
	}
}

// remarks returns the warnings about a cluster.
func (j *Judge) remarks(c *cluster, stuck bool) (found []*symptom) {
	for _, r := range c.rest {
		if s := j.remark(r, j.original(c, r.Policy)); s != nil {
			found = append(found, s.warning())
		}
	}
	for _, r := range c.refusals() {
		grew := slices.ContainsFunc(c.rest, func(g history.Record) bool { return g.Type == history.Growth && g.Object == r.Object })
		if final(r) && !grew && (r.Writer == history.Timeline || !stuck && r.OnHub) {
			found = append(found, j.from(refusalSymptom(rejected, r), r.Policy, r.Object).warning())
		}
	}
	return found
}

func (j *Judge) remark(r history.Record, policy string) *symptom {
	switch {
	case r.Type == history.Warning:
		return j.from(cause(rejected, r.T, "The server dropped part of the %s written by %s: %s.", r.Object.Kind, r.Writer, r.Message).on(history.Ref{Kind: r.Object.Kind}, "").
			seen("%s", r.Object).try("Check the field's spelling and indentation."), "", r.Object)
	case r.Type != history.Note:
		return nil
	case r.Reason == reconcile.MissingKey:
		s := cause(reference, r.T, "A template of policy %s reads the key %s, which %s lacks, and gets an empty value.", policy, r.Field, r.Message).try("Add the key, or give the template a default.")
		s.Object, s.Field = r.Message, r.Field
		return j.from(s, policy, history.Ref{})
	case r.Reason == reconcile.KeptEntries:
		return j.from(cause(falseSuccess, r.T, "Policy %s added to a list of %s and kept entries that it does not ask for.", policy, r.Message).
			try("musthave never removes list entries. If they are stale, use mustonlyhave."), policy, history.Ref{})
	case r.Reason == reconcile.UnknownOffer:
		return cause(unmodelled, r.T, "The package %s was installed, and no operator rule says what it brings.", r.Message).
			try("Add to the scenario: operators: [{package: %s, kinds: [{apiVersion: ..., kind: ...}]}]", r.Message)
	case r.Reason == history.AssumedKind:
		return j.from(cause(unmodelled, r.T, "Nothing provides the kind %s (%s), so it is assumed to be served.", r.Object.Kind, r.Field).on(r.Object, "").
			try("If an operator brings it, install that, and add to the scenario: operators: [{package: NAME, kinds: [{apiVersion: %s, kind: %s}]}]", r.Field, r.Object.Kind), policy, history.Ref{})
	case r.Reason == history.Advice:
		s := cause(advice, r.T, "%s", r.Message)
		s.Source = r.Field
		return s
	}
	return nil
}

// links returns the policies that reach no cluster. A dangling name is an error; a selector that
// matches nothing may be meant for other sites.
func (j *Judge) links() (found []*symptom) {
	for _, r := range j.general {
		if r.Type != history.Link {
			continue
		}
		s := cause(reference, 0, "Policy %s reaches no cluster: ", r.Policy).on(r.Object, "")
		switch r.Reason {
		case history.NoPlacement:
			s.try("Create it, or mend placementRef.").Message += fmt.Sprintf("%s names the %s, which does not exist.", r.Object, r.Message)
		case history.NoSet:
			s.try("Add a ManagedClusterSetBinding for the set global to its namespace.").Message += fmt.Sprintf("%s has no ManagedClusterSetBinding in its namespace.", r.Object)
		case history.NoBinding:
			s.try("Check the subjects of your PlacementBindings.").Message += "no PlacementBinding in its namespace names it."
		default:
			s.warning().try("If it is meant for this fleet, give the group these labels: snosim init FOLDER works them out.").Message += fmt.Sprintf("%s selects none of them (%s).", r.Object, r.Message)
		}
		found = append(found, j.from(s, r.Policy, r.Object))
	}
	return found
}

// longWait is the time in a queue from which a controller counts as saturated.
const longWait = 120

// generalSymptoms returns what is wrong with the hub as a whole.
func (j *Judge) generalSymptoms(r *Result) []*symptom {
	found := append(growing(j.general), churning(j.general, false)...)
	for _, record := range j.general {
		if s := j.remark(record, record.Policy); s != nil {
			found = append(found, s.warning())
		}
	}
	for _, record := range outstanding(j.general) {
		if final(record) && record.Verb != "watch" {
			if s := j.from(refusalSymptom(rejected, record), record.Policy, record.Object); record.Writer == history.Timeline {
				found = append(found, s)
			} else {
				found = append(found, s.warning())
			}
		}
	}
	for _, q := range r.Queues {
		if q.MaxWait >= longWait {
			s := cause(saturation, 0, "The queue of %s backed up: work waited up to %.0f s for a worker, with %d keys queued.", q.Controller, q.MaxWait, q.MaxDepth).
				try("Give it more workers under controllers, or use smaller batches.")
			if r.Clusters.Converged == r.Clusters.Total || q.MaxWait < r.SimulatedSeconds/4 {
				s.warning()
			}
			found = append(found, s)
		}
	}
	return append(found, etcdFilling(r.Load)...)
}

func etcdFilling(load *result.Load) []*symptom {
	if load == nil || load.EtcdQuota == 0 || load.EtcdBytes < load.EtcdQuota/10*8 {
		return nil
	}
	return []*symptom{cause(saturation, 0, "The hub's etcd holds %d of the %d bytes of its quota.", load.EtcdBytes, load.EtcdQuota).
		try("Raise load.etcdQuota, or see api.writes for who fills it.").warning()}
}
