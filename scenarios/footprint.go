package scenarios

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// checkFootprint refuses what would be done to a controller that the footprint does not have.
func (l *loader) checkFootprint() {
	if l.Footprint == plan.FullFootprint {
		return
	}
	refuse := func(at yamlfile.Position, agent string) {
		if slices.Contains(plan.FullFootprintAgents, agent) {
			l.problems.Add(at, fmt.Sprintf("%s runs with the full footprint only", agent), "add footprint: full")
		}
	}
	for _, name := range plan.FullFootprintAgents {
		if c, given := l.Controllers[name]; given && !c.LeftToOthers() {
			refuse(c.At, name)
		}
	}
	for _, f := range l.Faults {
		refuse(f.At, f.Agent)
	}
}

func (l *loader) listFootprint() {
	if l.Footprint == plan.FullFootprint && !l.LiveHub() {
		l.assumeThat(l.at("footprint"), "The import Secrets, CA bundles and ManifestWorks of the klusterlet and the add-ons are stand-ins, of sizes estimated from upstream's source.")
	}
}
