package plan

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// CheckDump refuses to dump a cluster that will have no objects. only, if set, names the clusters that run.
func (p *Plan) CheckDump(clusters, only []string) error {
	var problems yamlfile.Problems
	refuse := func(hint, format, name string) {
		problems.Add(yamlfile.Position{}, "--dump: "+fmt.Sprintf(format, name), hint)
	}
	for _, name := range clusters {
		at := slices.IndexFunc(p.Members, func(m Member) bool { return m.Name == name })
		switch {
		case at < 0:
			refuse(p.nearestCluster(name), "the fleet has no cluster %q", name)
		case p.Members[at].Install == history.Pool:
			refuse("", "%s is a cluster of a pool, and has no SNO", name)
		case only != nil && !slices.Contains(only, name):
			refuse("add it to --only", "%s is not among the clusters that run", name)
		}
	}
	return problems.Err()
}

func (p *Plan) nearestCluster(name string) string {
	var names []string
	for _, m := range p.Members {
		names = append(names, m.Name)
	}
	if hint := yamlfile.Suggest(name, names); hint != "" || names == nil {
		return hint
	}
	return fmt.Sprintf("it runs from %s to %s", names[0], names[len(names)-1])
}
