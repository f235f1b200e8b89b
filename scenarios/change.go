package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/scenarios/internal/gitops"
)

// Change is a change of a scenario's policies, to be rehearsed.
type Change struct {
	// From and To are each some paths, or one git:REF. Without any, it is the scenario's own policies.
	From, To []string
	// Window is how long the change may take, and Batch how many clusters a CGU takes at once. Zero is no limit.
	Window time.Duration
	Batch  int
}

// LoadChange is Load for a run that settles on one revision of the policies, and then switches to another.
// Its result has a plan.
func LoadChange(nameOrPath string, options Options, change Change) (*Scenario, error) {
	written, err := newLoader(nameOrPath, options)
	if err != nil {
		return nil, err
	}
	yamlfile.Decode(written.document, &written.Spec, &written.problems)
	written.refuseOtherSwitches()
	if err := written.problems.Err(); err != nil {
		return nil, err
	}
	from, to := &revision{role: "old", given: change.From}, &revision{role: "new", given: change.To}
	defer from.discard()
	defer to.discard()
	for _, r := range []*revision{from, to} {
		if err := r.open(&written.Spec); err != nil {
			return nil, r.blame(err)
		}
	}
	before, err := loadRevisions(nameOrPath, options, from, nil)
	if err != nil {
		return nil, from.blame(err)
	}
	both, err := loadRevisions(nameOrPath, options, from, to)
	if err != nil {
		return nil, to.blame(from.shownIn(err))
	}
	c := both.Change
	c.From, c.To, c.Before, c.Window, c.Batch = from.name(), to.name(), before.Plan, change.Window, change.Batch
	for _, r := range []*revision{from, to} {
		c.Roots = append(c.Roots, r.roots()...)
		c.Assumptions = append(c.Assumptions, r.assumptions...)
		c.Unrehearsed = append(c.Unrehearsed, r.unrehearsed...)
	}
	c.Unrehearsed = append(c.Unrehearsed, unfollowedApplications(from, to)...)
	for _, r := range []*revision{from, to} {
		r.showIn(before.Plan)
		r.showIn(both.Plan)
	}
	before.holdBackGroupUpgrades()
	both.holdBackGroupUpgrades()
	both.Resolved = "# The fleet of a plan. It names neither the new revision nor a commit, so running it does not repeat the plan.\n" + both.Resolved
	return &Scenario{both.Name, both.Description, plan.Seal(both.Plan)}, nil
}

// holdBackGroupUpgrades keeps the old revision's until the fleet has converged. One takes only the clusters that the
// hub has when it begins, and the team's began long after theirs came.
func (l *loader) holdBackGroupUpgrades() {
	var atOnce []manifest.Manifest
	for _, m := range l.Manifests {
		if isGroupUpgrade(m) {
			l.OnceSettled = append(l.OnceSettled, m)
		} else {
			atOnce = append(atOnce, m)
		}
	}
	l.Manifests = atOnce
}

func (l *loader) refuseOtherSwitches() {
	for _, step := range l.Timeline {
		if step.Policies != nil {
			l.problems.Add(step.At, "this step switches the policies, so the fleet would not be on the old revision", "take it out, and give its policies as --from or --to")
		}
	}
}

// loadRevisions loads the scenario with the old revision as its policies and, unless that is nil, the new one as its change.
func loadRevisions(nameOrPath string, options Options, from, to *revision) (*loader, error) {
	l, err := newLoader(nameOrPath, options)
	if err != nil {
		return nil, err
	}
	from.writeInto(l.document)
	l.next = to
	if err := l.load(options.Clusters); err != nil {
		return nil, err
	}
	if to == nil {
		return l, from.needPolicies(l.Manifests)
	}
	// The change was loaded as the last step, so that every check of a revision has seen it.
	last := len(l.Actions) - 1
	l.Change.Revision, l.Actions = l.Actions[last].Revision, l.Actions[:last]
	return l, to.needPolicies(l.Change.Revision)
}

// needPolicies refuses a revision that was given and has nothing to roll out, which is most likely a wrong path.
func (r *revision) needPolicies(objects []manifest.Manifest) error {
	rollsOut := func(m manifest.Manifest) bool {
		return slices.Contains([]string{api.Policy.Name, api.CGU.Name, api.GroupUpgrade.Name}, m.Kind)
	}
	if r.given == nil || slices.ContainsFunc(objects, rollsOut) {
		return nil
	}
	return errors.New("it holds no policies")
}

// loadNext adds the new revision as a step. The fleet is that of the old revision, so its sites are left out.
func (l *loader) loadNext() {
	if l.next == nil {
		return
	}
	l.Change = &plan.Change{}
	oldSites := l.sitesAt(sitesOf(l.Fleet))
	oldSources := l.SourceCRs
	l.SourceCRs = l.next.sourceCRs
	objects := l.policies(l.next.policies)
	newSites := l.sitesAt(l.next.sites)
	l.SourceCRs = oldSources

	differing := differingSites(oldSites, newSites)
	// Sites may also lie among the policies.
	known := slices.Concat(oldSites, l.sites, l.Manifests)
	for _, m := range objects {
		if isSite(m) && !slices.ContainsFunc(known, func(old manifest.Manifest) bool { return isSameSite(old, m) }) {
			differing = append(differing, m.Ref().String())
		}
	}
	if differing != nil {
		slices.Sort(differing)
		l.Change.Unrehearsed = append(l.Change.Unrehearsed, fmt.Sprintf(
			"The revisions' sites differ, in %s. That was not rehearsed: the fleet is that of the old revision.", some(slices.Compact(differing), 3)))
	}
	objects = slices.DeleteFunc(objects, func(m manifest.Manifest) bool { return isSite(m) && !l.isOnHub(m) })
	l.Actions = append(l.Actions, plan.Action{Step: &plan.Step{Target: plan.OnHub, Policies: l.next.policies}, Revision: objects})
}

func (l *loader) isOnHub(site manifest.Manifest) bool {
	return slices.ContainsFunc(l.Manifests, func(m manifest.Manifest) bool { return m.Ref() == site.Ref() })
}

func isSameSite(a, b manifest.Manifest) bool {
	return isSite(a) && clusterOf(a) == clusterOf(b) && kube.SameTree(a.Spec.Tree(), b.Spec.Tree())
}

func sitesOf(fleet []plan.Group) (paths []plan.Path) {
	for _, g := range fleet {
		paths = append(paths, g.Sites, g.Pattern)
	}
	return slices.DeleteFunc(paths, func(path plan.Path) bool { return path.Text == "" })
}

// sitesAt builds the groups' sites. What cannot be built is left out, and so differs from what can.
func (l *loader) sitesAt(paths []plan.Path) (all []manifest.Manifest) {
	for _, path := range paths {
		found, _ := l.render(gitops.Root{Path: path.Beside(), At: path.At})
		all = append(all, found...)
	}
	return all
}

func differingSites(before, after []manifest.Manifest) (names []string) {
	for _, ref := range manifest.Differing(before, after) {
		names = append(names, ref.String())
	}
	return names
}
