// Package starter writes a first scenario for a team's repository: it finds the folders that Argo CD
// would build, and takes the fleet from the sites or, where there are none, from the placements.
package starter

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Request is what the user gave.
type Request struct {
	// Paths are a repository's root, its folders or files, or built-in profiles.
	Paths, SourceCRs []string
	// Name is the scenario's, and Dir the folder that it will lie in.
	Name, Dir string
}

// Scenario is a first scenario.
type Scenario struct {
	// Text is the file. Summary says in a few lines what is in it, and what was left out.
	Text    string
	Summary []string
	// Built is all that the folders gave.
	Built []manifest.Manifest
}

// draft is a scenario that is being made.
type draft struct {
	Request
	units []*unit
	// policies are the objects for the hub, and policyPaths where they come from.
	policies    []manifest.Manifest
	policyPaths []string
	namespace   string
	placements  []*placement
	groups      []*group
	// sites holds where each site of the fleet was written.
	sites map[string]yamlfile.Position
	// larger holds the labels of the sites of several nodes.
	larger []labels.Set
	// problems are what Argo CD could not apply.
	problems yamlfile.Problems
	// supplied are the cluster sets and bindings that the placements need and the folders lack.
	supplied []*kube.Object
	// leftOut are folders, and unmet sites or placements, that the scenario does without.
	leftOut, unmet []string
}

var files manifest.Files

// Write makes the scenario.
func Write(request Request) (*Scenario, error) {
	d := &draft{Request: request}
	if err := d.findUnits(); err != nil {
		return nil, err
	}
	if err := d.takePolicies(); err != nil {
		return nil, err
	}
	d.readPlacements()
	d.supplyBindings()
	d.addSites()
	if d.groups == nil {
		d.addRoles()
	}
	d.addHub()
	if d.groups == nil && d.policyPaths == nil {
		return nil, fmt.Errorf("there is no policy, and no site of an SNO: %s", some(d.unmet))
	}
	if d.groups == nil {
		d.groups = []*group{{name: "sno", count: soleCount}}
	}
	scenario := &Scenario{Text: d.text(), Summary: d.summary()}
	for _, u := range d.units {
		scenario.Built = append(scenario.Built, u.objects...)
	}
	return scenario, nil
}

func (d *draft) leaveOut(format string, args ...any) {
	if what := fmt.Sprintf(format, args...); !slices.Contains(d.leftOut, what) {
		d.leftOut = append(d.leftOut, what)
	}
}

// takePolicies gathers what goes under policies. Folders that were not named may be alternatives, of which the user must choose.
func (d *draft) takePolicies() error {
	for _, u := range d.units {
		if u.hasSites() && !u.hasPolicies() {
			continue
		}
		if other := d.rival(u); other != nil {
			return fmt.Errorf("%s and %s define some objects differently, so one hub cannot have both (name the folders of one hub: snosim init FOLDER...)", other.paths[0], u.paths[0])
		}
		d.policyPaths = append(d.policyPaths, u.paths...)
		d.policies = append(d.policies, u.objects...)
		if slices.ContainsFunc(u.objects, lacksNamespace) {
			d.namespace = cmp.Or(d.namespace, u.namespace)
		}
	}
	return nil
}

// rival returns an earlier unit that has one of a unit's policies or placements in another form.
func (d *draft) rival(u *unit) *unit {
	own := map[string]manifest.Manifest{}
	for _, m := range u.objects {
		if isGovernance(m) {
			own[m.Ref().String()] = m
		}
	}
	for _, other := range d.units[:slices.Index(d.units, u)] {
		for _, m := range other.objects {
			if same, has := own[m.Ref().String()]; has && !manifest.Fresh(same.Object).SameContent(manifest.Fresh(m.Object)) {
				return other
			}
		}
	}
	return nil
}

// release returns the release to model, and why if that is not the default.
func (d *draft) release() (name, why string) {
	const old = "acm-2.7"
	current := release.Releases[release.Default]
	for _, m := range d.policies {
		if slices.ContainsFunc(m.Notes, func(note manifest.Note) bool { return note.Needs != "" && current.Lacks(note.Needs) }) {
			return old, "today's PolicyGenerator refuses the fields for PlacementRules that these policies use"
		}
		misspelt := false
		kube.Walk(m.Spec.Tree(), func(fields map[string]any) { misspelt = misspelt || fields["namespaceselector"] != nil })
		if misspelt {
			return old, "today's ACM refuses the field namespaceselector in these policies"
		}
	}
	return release.Default, ""
}
