package sitegen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// applyFilter removes the manifests that extraManifests.filter leaves out. Its names are checked only against a complete set.
func (c *conversion) applyFilter(found extras, complete bool) {
	written := c.written.Get("extraManifests", "filter")
	f := c.ExtraManifests.Filter
	listed, forbidden := "exclude", "include"
	switch strings.ToLower(f.InclusionDefault) {
	case "", "include":
	case "exclude":
		listed, forbidden = "include", "exclude"
	default:
		c.problems.Add(written.Locate("inclusionDefault"), fmt.Sprintf("inclusionDefault is include or exclude, not %.100q", f.InclusionDefault), "")
		return
	}
	if len(written.List(forbidden)) > 0 {
		c.problems.Add(written.Locate(forbidden), fmt.Sprintf("when inclusionDefault is %s, the %[1]s list cannot have entries", forbidden), "")
	}
	for _, name := range written.List(listed) {
		if _, has := found[name.Value]; complete && !has {
			c.problems.Add(name.Position, fmt.Sprintf("%s names %.200q, which is not among the extra manifests", listed, name.Value), yamlfile.Suggest(name.Value, kube.Keys(found)))
		}
	}
	maps.DeleteFunc(found, func(name string, _ extra) bool {
		if listed == "include" {
			return !slices.Contains(f.Include, name)
		}
		return slices.Contains(f.Exclude, name)
	})
}
