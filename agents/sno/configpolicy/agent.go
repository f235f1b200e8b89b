// Package configpolicy models config-policy-controller: it compares a cluster with its
// ConfigurationPolicies, enforces them, and reports through Events. `snosim eval` and the
// diagnosis of stuck clusters use the same evaluator.
package configpolicy

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// Agent runs on each SNO.
var Agent = reconcile.Agent{Name: "config-policy", Start: start, Explain: Explain}

const (
	never = "never"
	// evaluationBackoff is the least time between two event-driven evaluations of a policy.
	evaluationBackoff = 5 * time.Second
)

type controller struct {
	*reconcile.Env
	started  clock.Time
	policies map[kube.Key]*memory
	// inOrder has the same memories, for the look at all of them that each change asks for.
	inOrder []*memory
}

// memory lets an evaluation be skipped while its inputs stay the same.
type memory struct {
	// interests is tmpl.Bits of reads, and rules most changes out at once.
	interests  uint64
	key        kube.Key
	uid        string
	generation int64
	evaluated  clock.Time
	// due is when the next evaluation is, once that has been worked out.
	due   clock.Time
	reads []tmpl.Read
	stale bool
	// written and selection are the last evaluation's.
	written   []written
	selection *selection
}

func start(env *reconcile.Env) []reconcile.Controller {
	c := &controller{Env: env, started: env.Now(), policies: map[kube.Key]*memory{}}
	return []reconcile.Controller{{Hop: timing.Evaluate, Reconcile: c.reconcile, Watches: []reconcile.Watch{{Keys: c.concerned}}}}
}

func (c *controller) concerned(change kube.Change, add func(kube.Key)) {
	key := change.Latest().Key()
	if change.Kind.Is(api.ConfigurationPolicy) && (reconcile.NotStatus(change) || api.StateOf(change.New) == "") {
		if m := c.policies[key]; m != nil {
			m.generation = 0
		}
		add(key)
	}
	bit := tmpl.Bit(change.Kind, key.Name)
	for _, m := range c.inOrder {
		switch {
		case m.interests&bit == 0:
		case !m.stale && slices.ContainsFunc(m.reads, func(r tmpl.Read) bool { return r.Covers(change.Kind, key) }):
			m.stale = true
			add(m.key)
		case m.selection != nil && change.Kind.Is(api.Namespace):
			add(m.key)
		}
	}
}

func (c *controller) forget(key kube.Key) {
	if m := c.policies[key]; m != nil {
		delete(c.policies, key)
		c.inOrder = slices.DeleteFunc(c.inOrder, func(other *memory) bool { return other == m })
	}
}

func (c *controller) reconcile(key kube.Key) (time.Duration, error) {
	policy := c.API.Get(api.ConfigurationPolicy, key)
	if policy == nil {
		c.forget(key)
		return 0, nil
	}
	if policy.Deleting() {
		return c.finalize(policy)
	}
	m := c.policies[key]
	if m == nil || m.uid != string(policy.UID) {
		c.forget(key)
		m = &memory{key: key, uid: string(policy.UID), stale: true, due: clock.Never}
		if status := kube.As[api.ConfigStatus](policy.Status); status.Compliant != "" {
			m.generation, m.evaluated = status.LastEvaluatedGeneration, status.LastEvaluated
		}
		c.policies[key], c.inOrder = m, append(c.inOrder, m)
	}
	switch m.due = min(m.due, c.due(policy, m)); {
	case m.due == clock.Never:
		return 0, nil
	case m.due > c.Now():
		return c.Left(m.due), nil
	}
	m.due = clock.Never
	if err := c.evaluate(policy, m); err != nil || !m.stale {
		return 0, err
	}
	return time.Second, nil // to work out when it is due
}

// due returns when the real controller would next notice that the policy's inputs have changed.
func (c *controller) due(policy *kube.Object, m *memory) clock.Time {
	intervals, state, now := kube.As[api.ConfigSpec](policy.Spec).EvaluationInterval, api.StateOf(policy), c.Now()
	due := now
	switch edited := m.generation != policy.Generation; {
	case edited, c.selectsOthers(policy, m):
	case !m.stale || intervals.For(state) == never:
		return clock.Never
	case intervals.Interval(state) > 0:
		period := intervals.Interval(state)
		if poll := c.Release.Poll; poll > 0 {
			period = (period + poll - 1) / poll * poll
		}
		// Within a second of a tick counts as on it, so that a clock that never stops cannot miss them all.
		due = m.evaluated.Tick(period, now.Add(-time.Second+1))
	}
	if c.Release.Poll > 0 {
		return c.started.Tick(c.Release.Poll, max(due, m.evaluated.Add(time.Second+1)).Add(-time.Second+1))
	}
	return max(due, m.evaluated.Add(evaluationBackoff))
}

// selectsOthers reports whether the selected namespaces have changed. A controller that watches them
// then waits for no interval, not even for "never".
func (c *controller) selectsOthers(policy *kube.Object, m *memory) bool {
	if m.selection == nil || !m.stale || c.Release.Poll > 0 {
		return false
	}
	selected := selectAmong(c.API.List(api.Namespace, ""), kube.As[api.ConfigSpec](policy.Spec).NamespaceSelector)
	return !slices.Equal(selected.names, m.selection.names)
}

func (c *controller) evaluate(policy *kube.Object, m *memory) error {
	policy, err := c.manageFinalizer(policy)
	if err != nil {
		return err
	}
	e := newEvaluation(c.API, c.Site, policy)
	if e.before.LastEvaluatedGeneration == policy.Generation {
		e.trusted = m.written
	}
	e.run()
	m.written, m.selection = e.written, e.selection
	m.generation, m.evaluated, m.reads, m.stale = policy.Generation, c.Now(), e.reads, e.transient
	m.interests = tmpl.Bits(e.reads)
	c.note(e)
	if !e.incomplete {
		e.prune(e.related)
	}
	if err = c.report(e); err != nil && !kube.Refused(err) {
		m.generation = 0
	}
	return err
}

func (c *controller) note(e *evaluation) {
	parent := e.policy.Labels[api.ParentPolicyLabel]
	for _, object := range e.keptEntries {
		c.World.Log(reconcile.Note{Cluster: c.Cluster, Topic: reconcile.KeptEntries, Policy: parent, Object: object})
	}
	if e.templates != nil {
		if kind := e.namesAnew(); kind != nil {
			c.World.Log(reconcile.Note{Cluster: c.Cluster, Topic: reconcile.NewNames, Policy: parent, Object: kind.Name})
		}
		c.NoteTemplates(c.Cluster, parent, e.templates)
	}
}

// report sends the Events and only then writes the status, so a refused Event leaves it as it was.
func (c *controller) report(e *evaluation) error {
	if owner, owned := api.OwnerRef(e.policy); owned {
		for _, message := range e.messages {
			fields := api.ComplianceEvent("configuration-policy-controller", "config-policy-controller", owner, api.RefTo(e.policy), c.shorten(message))
			stamp := c.Stamp()
			if c.Release.EventTime {
				fields.EventTime = clock.Micro(stamp)
			}
			if _, err := c.API.Create(api.NewEvent(stamp, fields)); err != nil {
				return err
			}
		}
	}
	return reconcile.Err(c.API.SetStatus(e.policy, kube.Of(e.status())))
}

func (c *controller) shorten(message string) string {
	const runeMark, byteMark = "...", "...[truncated]"
	if limit := c.Release.EventRuneLimit; limit > 0 && utf8.RuneCountInString(message) > limit {
		return string([]rune(message)[:limit-len(runeMark)]) + runeMark
	}
	if limit := c.Release.EventByteLimit; limit > 0 && len(message) > limit {
		return strings.ToValidUTF8(message[:limit-len(byteMark)], "") + byteMark
	}
	return message
}
