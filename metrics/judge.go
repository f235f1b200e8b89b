package metrics

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// Judge folds a history into a Result. A run feeds it as it goes, to know when it may end; a saved
// history fed to a new one gives the same Result. It is for snosim's own packages, one goroutine at a time.
type Judge struct {
	header   *history.Header
	footer   *history.Footer
	now      history.Time
	clusters []*cluster
	byName   map[string]*cluster
	dirty    []*cluster
	// roots holds the root policies that exist; defined, the last definition of all there ever were.
	roots, defined map[string]*history.Definition
	hasPolicies    bool
	// general holds the records that are about no one cluster.
	general []history.Record
	lags    map[string]*lagSamples

	progress history.Progress
}

// NewJudge starts on a history.
func NewJudge(header *history.Header) *Judge {
	j := &Judge{
		header: header, byName: map[string]*cluster{}, lags: map[string]*lagSamples{},
		roots: map[string]*history.Definition{}, defined: map[string]*history.Definition{},
	}
	for _, member := range header.Fleet {
		c := newCluster(member)
		c.state = result.Stalled
		j.clusters, j.byName[member.Name] = append(j.clusters, c), c
	}
	j.progress.Total, j.progress.Unsettled = len(j.clusters), len(j.clusters)
	return j
}

// Add takes the next record.
func (j *Judge) Add(r *history.Record) {
	if r.T > j.now {
		j.reassess()
		j.now = r.T
	}
	c := j.byName[r.Cluster]
	switch {
	case r.Type == history.End:
		j.footer = r.Footer
	case r.Type == history.Root:
		j.addRoot(r)
	case c == nil:
		if r.Cluster == "" {
			j.general = append(j.general, *r)
		}
	default:
		j.addToCluster(c, r)
		j.touch(c)
	}
}

func (j *Judge) touch(c *cluster) {
	if !c.dirty {
		c.dirty, j.dirty = true, append(j.dirty, c)
	}
}

func (j *Judge) addRoot(r *history.Record) {
	if delete(j.roots, r.Policy); r.Definition != nil {
		if j.defined[r.Policy] = r.Definition; !r.Definition.Disabled {
			j.roots[r.Policy], j.hasPolicies = r.Definition, true
			j.progress.LongestInterval = max(j.progress.LongestInterval, r.Definition.Interval)
		}
	}
	if definition := j.defined[r.Policy]; definition != nil && definition.CopyOf == "" {
		for _, c := range j.clusters {
			j.touch(c)
		}
	}
}

func (j *Judge) addToCluster(c *cluster, r *history.Record) {
	first := func(t *history.Time, counter *int) {
		if *t == unset {
			if *t = r.T; counter != nil {
				*counter++
			}
		}
	}
	switch r.Type {
	case history.Arrival:
		first(map[string]*history.Time{history.Applied: &c.arrived, history.Removing: &c.removing, history.Gone: &c.gone}[j.known(r.State)], nil)
		if c.Install == history.Preinstalled {
			first(&c.installed, &j.progress.Installed)
		}
	case history.Install:
		if first(&c.installBegan, nil); r.State == history.Complete {
			first(&c.installed, &j.progress.Installed)
		}
		c.install = *r
	case history.Available:
		if r.State == api.True {
			first(&c.joined, &j.progress.Managed)
		} else if c.available.State == api.True {
			c.flaps++
		}
		c.available = *r
	case history.Claim:
		if c.claim = *r; r.State == history.Assigned || r.State == history.Served {
			first(&c.installed, &j.progress.Installed)
		}
		if r.State == history.Served {
			first(&c.joined, &j.progress.Managed)
		}
	case history.Undone:
		if len(j.wanting(c, r.Object)) > 1 { // a break in its compliance, although no status shows it
			r := *r
			r.First, r.Count = cmp.Or(c.undone.First, r.T), c.undone.Count+1
			if c.undone = r; c.state == result.Converged {
				c.since = r.T
			}
		}
	case history.Upgrade:
		j.addUpgrade(c, r)
	case history.Bound, history.State, history.Probe:
		j.addPolicy(c, r)
	default:
		c.add(r)
	}
}

// known guards against a state that a damaged history made up.
func (*Judge) known(state string) string {
	if state == history.Removing || state == history.Gone {
		return state
	}
	return history.Applied
}

func (c *cluster) add(r *history.Record) {
	switch r.Type {
	case history.Done:
		c.done = r.State == history.Created
	case history.Instance:
		c.instance = *r
	case history.ClockSync:
		c.clock = *r
	case history.Lease:
		c.lease = *r
	case history.Host:
		if c.host = *r; c.Install == history.ImageBased {
			c.rest = append(c.rest, *r)
		}
	case history.Discovery:
		c.discovered = true
	case history.Health:
		c.rest = slices.DeleteFunc(c.rest, func(old history.Record) bool { return old.Type == r.Type && old.Object == r.Object })
		if r.Reason != "" {
			c.rest = append(c.rest, *r)
		}
	default:
		c.rest = append(c.rest, *r)
	}
}

func (j *Judge) addUpgrade(c *cluster, r *history.Record) {
	at := slices.IndexFunc(c.upgrades, func(u *upgrade) bool { return u.Object == r.Object && u.State != history.Gone })
	if at < 0 {
		at, c.upgrades = len(c.upgrades), append(c.upgrades, &upgrade{started: unset, ended: unset})
	}
	u := c.upgrades[at]
	if p := c.find(u.Policy); p != nil && u.Policy != r.Policy && p.states[history.AtRoot] == api.Compliant {
		j.sample(p.name, cguHop, r.T-max(p.changed[history.AtRoot], u.T))
	}
	if u.started == unset && (r.State == history.Running || r.State == history.Complete) {
		u.started = r.T
	}
	if u.ended == unset && r.State == history.Complete {
		u.ended = r.T
	}
	if u.Record = *r; r.Names != nil {
		u.order = r.Names
	}
}

func (j *Judge) addPolicy(c *cluster, r *history.Record) {
	p := c.policy(r.Policy)
	switch {
	case r.Type == history.Probe:
		p.probe = new(*r)
	case r.Type == history.Bound:
		p.bound, p.was, p.boundAt = r.State == history.Created, true, r.T
	case r.Hop >= 0 && r.Hop < history.Hops:
		state := api.State(strings.TrimSuffix(r.State, history.Gone))
		if r.Hop == history.AtReplica && !p.present[r.Hop] {
			p.replicatedAt = r.T
		}
		if p.present[r.Hop] = r.State != history.Gone; state == p.states[r.Hop] {
			return
		}
		if r.Hop == history.AtTemplate && p.states[r.Hop] == api.Compliant && p.present[r.Hop] {
			p.relapses++
		}
		if r.Hop == history.AtTemplate && r.Since > 0 {
			j.sample(p.name, 0, r.T-r.Since)
		} else if r.Hop > history.AtTemplate && state != "" && p.states[r.Hop-1] == state {
			j.sample(p.name, int(r.Hop), r.T-p.changed[r.Hop-1])
		}
		p.states[r.Hop], p.changed[r.Hop] = state, max(1, r.T)
	}
}

// reassess judges the clusters that changed, once all the records of an instant are in.
func (j *Judge) reassess() {
	for _, c := range j.dirty {
		state, hold := j.assess(c)
		if c.dirty = false; state != c.state {
			j.count(c.state, -1)
			j.count(state, 1)
			c.state, c.since = state, j.now
		}
		if state != result.Stalled {
			j.progress.HoldsUntil = max(j.progress.HoldsUntil, c.since+hold)
		}
	}
	j.dirty = j.dirty[:0]
}

func (j *Judge) count(state string, change int) {
	switch state {
	case result.Converged:
		j.progress.Converged += change
	case result.Failed:
		j.progress.Failed += change
	default:
		j.progress.Unsettled += change
	}
}

// Progress tells how the run stands. Call it between instants.
func (j *Judge) Progress() history.Progress {
	j.reassess()
	return j.progress
}
