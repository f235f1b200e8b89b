package scenarios

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/fetch"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

const maxRealSpokes = 8

// resolve reads the files that the scenario names, and makes every choice that the seed decides.
func (l *loader) resolve(clusters int) {
	l.scale(clusters)
	l.muster()
	l.Manifests = l.policies(l.Policies)
	l.settleSites()
	l.shapeMembers()
	for i := range l.Timeline {
		l.Actions = append(l.Actions, l.action(i))
	}
	l.loadNext()
	l.spareLiveHub()
	l.loadCatalogs()
	l.loadCRDs()
	l.assumeKinds()
	for i := range l.Faults {
		l.checkFault(&l.Faults[i], l.document.List("faults")[i])
		l.Victims = append(l.Victims, l.choose(l.Faults[i].Clusters, "fault", i))
	}
	if l.RealSpokes != nil {
		if l.Real = l.choose(&l.RealSpokes.Clusters, "real", 0); len(l.Real) > maxRealSpokes {
			l.problems.Add(l.RealSpokes.At, fmt.Sprintf("%d real spokes are more than the limit of %d", len(l.Real), maxRealSpokes), "each takes about 300 MiB")
		}
	}
	if l.hubMember() != nil {
		l.spareHub()
		l.keepHubAccepted()
	}
	l.findSecrets()
	l.keepSitesInRevisions()
	l.trySites()
	l.tryPolicies()
	if l.Deadline == 0 {
		l.Deadline = yamlfile.Duration(l.defaultDeadline())
	}
	l.scrubFindings()
	l.Resolved = l.resolved()
}

// choose applies a selection. A cluster's chance depends on its own name only, not on the fleet.
func (l *loader) choose(s *plan.Selection, purpose string, index int) (chosen plan.Names) {
	s = cmp.Or(s, &plan.Selection{})
	draws := draw.Stream(*l.Seed).For(purpose, strconv.Itoa(index))
	for i := range l.Members {
		m := &l.Members[i]
		named := s.Names == nil || slices.ContainsFunc(s.Names, func(glob string) bool {
			matched, _ := path.Match(glob, m.Name) // a bad pattern matches nothing, which is warned of
			return matched
		})
		if named && hasLabels(m.Labels, s.Labels) && (s.Rate == nil || draws.For(m.Name).Float() < float64(*s.Rate)) {
			chosen = append(chosen, m.Name)
		}
	}
	if s.Count < 0 || s.Count > 0 && s.Rate != nil {
		l.problems.Add(s.At, "give a positive count or a rate, not both", "")
	} else if s.Count > 0 && s.Count < len(chosen) {
		slices.SortFunc(chosen, func(a, b string) int { return cmp.Compare(draws.For(a).Float(), draws.For(b).Float()) })
		chosen = chosen[:s.Count]
	}
	if chosen == nil && s.Rate == nil && l.Members != nil {
		l.Warnings.Add(s.At, "this selects no cluster", "")
	}
	slices.Sort(chosen)
	return chosen
}

func hasLabels(labels, wanted map[string]string) bool {
	for key, value := range wanted {
		if have, ok := labels[key]; !ok || have != value {
			return false
		}
	}
	return true
}

// defaultDeadline is long enough for the slowest cluster's CGU to time out, after every step and fault.
func (l *loader) defaultDeadline() time.Duration {
	var last, lifetime time.Duration
	for _, m := range l.Members {
		install := map[string]timing.Hop{history.Assisted: timing.Install, history.ImageBased: timing.ImageInstall, history.Pool: timing.PoolInstall}[m.Install]
		last, lifetime = max(last, m.Arrives+l.Table[install].Max), max(lifetime, m.Group.Pool.Lifetime.D())
	}
	last += l.Table[timing.Join].Max + time.Duration(len(l.Members))*time.Second/5
	ready := last
	for _, f := range l.Faults {
		end := f.Time.D() + f.For.D()
		if f.Phase != "" {
			end += ready
		}
		last = max(last, end)
	}
	least := l.Load.RunFor.D()
	for _, step := range l.Actions {
		if step.Assert != nil { // it sets nothing going
			least = max(least, step.Last())
		} else {
			last = max(last, step.Last())
		}
	}
	return (max(last+max(lifetime, api.DefaultTimeout*time.Minute), least) + 30*time.Minute).Round(time.Minute)
}

// resolved returns the scenario as one file that can be run from anywhere.
func (l *loader) resolved() string {
	anchor := func(n *yamlfile.Node) {
		if n == nil {
			return
		}
		for _, item := range append([]*yamlfile.Node{n}, n.Items...) {
			if beside := (plan.Path{At: item.Position, Text: item.Text()}).Beside(); item.Text() != "" && files.Stat(beside) != nil {
				if item.Value = beside; !strings.HasPrefix(beside, manifest.BuiltinFolder) {
					item.Value, _ = filepath.Abs(beside) // it was just read
				}
			}
		}
	}
	manifest.KeepLabels(l.document)
	l.document.Get("sourceCRs").Each(func(_ string, n *yamlfile.Node) { n.Value = fetch.Shown(n.Value) })
	for _, n := range slices.Concat([]*yamlfile.Node{l.document}, l.document.List("fleet"), l.document.List("timeline")) {
		for _, field := range [...]string{"policies", "sourceCRs", "crds", "pattern", "sites", "objects", "apply", "patch", "delete", "assert"} {
			anchor(n.Get(field))
		}
	}
	for _, entry := range l.document.List("catalogs") {
		anchor(entry.Get("path"))
	}
	tree := kube.Union(kube.Without(kube.Map(l.document.Tree()), "extends"), map[string]any{
		"seed": *l.Seed, "release": string(l.Release), "hub": string(l.Hub), "deadline": l.Deadline.String(),
	})
	return yamlfile.Marshal(withoutSecrets(tree))
}
