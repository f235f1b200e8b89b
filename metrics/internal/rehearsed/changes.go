package rehearsed

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/diagnose"
)

// exact returns an edit with the cluster's own values.
func (c cluster) exact(e change.Edit) result.Change {
	return result.Change{Object: e.Object.String(), Field: e.Field, From: e.From, To: e.To, Created: e.Created, Reboot: slices.Contains(c.causes, e.Object)}
}

// general takes the cluster's name out of an edit, so that like ones count together.
func (c cluster) general(e change.Edit) result.Change {
	general := c.exact(e)
	for _, text := range []*string{&general.Object, &general.Field, &general.From, &general.To} {
		*text = diagnose.ReplaceName(*text, c.name)
	}
	return general
}

// edits counts the clusters that share each change.
type edits struct {
	tally[result.Change]
	// first holds each as its first cluster has it.
	first map[result.Change]result.Change
}

func editsOf(clusters []cluster) *edits {
	all := &edits{first: map[result.Change]result.Change{}}
	for _, c := range clusters {
		for _, e := range c.Edits {
			general := c.general(e)
			if all.names[general] == nil {
				all.first[general] = c.exact(e)
			}
			all.add(general, c.name)
		}
	}
	return all
}

// counted keeps the true values of a change that one cluster has alone.
func (all *edits) counted(general result.Change) result.Change {
	names, counted := all.names[general], general
	if len(names) == 1 {
		counted = all.first[general]
	}
	counted.Clusters, counted.Cluster = len(names), names[0]
	return counted
}

func changesOf(clusters []cluster) []result.Change {
	all, list := editsOf(clusters), []result.Change{}
	for _, general := range all.widestFirst() {
		list = append(list, all.counted(general))
	}
	return list
}

// likeness is the same for clusters on which the same fields changed, to whichever values.
func (c cluster) likeness() string {
	var key strings.Builder
	fmt.Fprint(&key, c.reboots > 0)
	for _, e := range c.Edits {
		general := c.general(e)
		fmt.Fprintf(&key, " %q %q %t %t", general.Object, general.Field, general.Reboot, general.Created)
	}
	return key.String()
}

func groupsOf(clusters []cluster) []result.LikeChange {
	var like tally[string]
	members := map[string][]cluster{}
	for _, c := range clusters {
		if c.changed() {
			key := c.likeness()
			like.add(key, c.name)
			members[key] = append(members[key], c)
		}
	}
	groups := []result.LikeChange{}
	for _, key := range like.widestFirst() {
		first, all := members[key][0], editsOf(members[key])
		group := result.LikeChange{Names: like.names[key], FewestReboots: first.reboots, Changes: []result.Change{}}
		for _, c := range members[key] {
			group.FewestReboots, group.Reboots = min(group.FewestReboots, c.reboots), max(group.Reboots, c.reboots)
		}
		for _, e := range first.Edits {
			group.Changes = append(group.Changes, all.counted(first.general(e)))
		}
		groups = append(groups, group)
	}
	return groups
}
