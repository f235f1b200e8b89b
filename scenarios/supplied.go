package scenarios

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// listSupplied says what the run will have that the input did not give it.
func (l *loader) listSupplied() {
	for i, sentence := range l.Assumptions {
		l.assumeThat(l.document.Locate("assumptions", i), "%s", sentence)
	}
	l.listFleet()
	l.listFootprint()
	l.listUnchecked()
	l.listHiddenChecks()
}

func (l *loader) assumeThat(at yamlfile.Position, format string, args ...any) {
	l.Supplied = append(l.Supplied, plan.Supplied{Message: fmt.Sprintf(format, args...), At: at})
}

// assumeOf says something of some groups, if there are any. The format has one verb, for their names.
func (l *loader) assumeOf(groups []*plan.Group, format string) {
	var names []string
	for _, g := range groups {
		names = append(names, g.Name)
	}
	if groups != nil {
		l.assumeThat(groups[0].At, format, some(names, 3))
	}
}

func (l *loader) listFleet() {
	var patternless, preinstalled, pooled []*plan.Group
	for i := range l.Fleet {
		switch g := &l.Fleet[i]; {
		case g.Install == history.SelfManaged: // reviewLocalCluster tells of it
		case g.Install == history.Pool:
			pooled = append(pooled, g)
		case g.Install == history.Preinstalled:
			preinstalled = append(preinstalled, g)
		case !hasOwnSites(g):
			patternless = append(patternless, g)
		}
	}
	if len(pooled) < len(l.Fleet) {
		l.assumeThat(l.at("fleet"), "Of a real SNO's kinds and objects each has only the commonest, with made-up values. Give more under a group's objects.")
	}
	if l.LiveHub() {
		l.listLiveFleet()
		patternless, preinstalled = nil, nil
	}
	l.assumeOf(patternless, "The clusters of %s are copies of a built-in ClusterInstance.")
	l.assumeOf(preinstalled, "The clusters of %s were each given a namespace, a ManagedCluster, an import Secret and a KlusterletAddonConfig that turns policies on.")
	l.assumeOf(pooled, "The clusters of %s are claims on a ClusterPool on AWS, which was supplied with its namespace and ClusterImageSet.")
	if len(l.Timings) < len(plan.Hop("").Values()) {
		l.assumeThat(l.at("timings"), "Each step that timings leaves out takes its built-in time.")
	}
}

// listUnchecked names the kinds for which the user gave no CRD.
func (l *loader) listUnchecked() {
	onHub, onSNO, byTable := map[string]bool{}, map[string]bool{}, map[string]bool{}
	var written []api.Ref
	for _, m := range slices.Concat(l.hubObjects(), l.sites) {
		kind := l.schemaOf(m.APIVersion, m.Kind)
		if served := api.HubKinds.Lookup(m.APIVersion, m.Kind); served != nil && !served.Builtin && !kind.own && !shipped(m) {
			onHub[m.Kind] = true
		}
		if api.Policy.Describes(m.APIVersion, m.Kind) {
			for _, wanted := range api.Wanted(m.Object) {
				written = append(written, wanted.Ref())
			}
		}
	}
	for _, s := range l.steps {
		if s.step.Target != plan.OnHub && (s.step.Apply != nil || s.step.Patch != nil) {
			written = append(written, api.Ref{APIVersion: s.APIVersion, Kind: s.Kind})
		}
	}
	subscribes := false
	for _, ref := range written {
		subscribes = subscribes || api.Subscription.Describes(ref.APIVersion, ref.Kind)
		kind, guessed := l.snoSchemaOf(ref.APIVersion, ref.Kind)
		if guessed {
			byTable[ref.Kind] = true
		}
		if ref.Kind != "" && ref.Kind != api.CRD.Name && !isTemplated(ref.Kind) && !kind.own && !kind.Checked() {
			onSNO[ref.Kind] = true
		}
	}
	if len(onHub) > 0 {
		l.assumeThat(l.at("policies"), "The hub's %s objects were checked against the table of fields, and not by their CRDs' validation rules. Give the CRDs under crds.", some(kube.Keys(onHub), 8))
	}
	if len(onSNO) > 0 {
		l.assumeThat(l.at("policies"), "An SNO takes any field of %s, misspelt or not, and sets no default there. Give the CRDs under crds.", some(kube.Keys(onSNO), 40))
	}
	if len(byTable) > 0 {
		l.assumeThat(l.at("policies"), "The fields of %s are held to the names and types of OpenShift 4.21, with no required field, default, choice or limit. Give the CRDs under crds.", some(kube.Keys(byTable), 8))
	}
	if subscribes {
		l.listOperators()
	}
}

func (l *loader) listOperators() {
	if l.Catalogs == nil {
		l.assumeThat(l.at("policies"), "No operator runs: rules stand in for each, and a catalog is taken to offer every package and channel that a Subscription names. Give its index under catalogs.")
	} else {
		l.assumeThat(l.at("catalogs"), "No operator runs: rules stand in for each. Every bundle of a catalog is taken to unpack and to start.")
	}
}
