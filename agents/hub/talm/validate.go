package talm

import (
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/managed"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// objection is why a CGU is not Validated, and when TALM looks again.
type objection struct {
	reason, message string
	retry           time.Duration
}

func (m manager) inspect(root *kube.Object) *managed.Policy {
	if m.Release.RawUnread {
		return managed.InspectWithoutRaw(root)
	}
	return managed.Inspect(root)
}

func (m manager) inspectAll(roots []*kube.Object) []*managed.Policy {
	policies := make([]*managed.Policy, len(roots))
	for i, root := range roots {
		policies[i] = m.inspect(root)
	}
	return policies
}

// validate returns the roots of the policies to remediate, or why the CGU cannot run.
func (u *upgrade) validate(clusters []string) ([]*kube.Object, *objection, error) {
	if u.rollsOutWorks() {
		return nil, u.findTemplates(), nil
	}
	roots, objection, err := u.findPolicies(clusters)
	if objection == nil && err == nil {
		objection, err = u.checkPlatform(roots)
	}
	if objection == nil && err == nil {
		objection, err = u.checkOrder(roots)
	}
	return roots, objection, err
}

// survey is what the clusters' replicas say of each policy name.
type survey struct {
	namespaces           map[string][]string
	enforced, unresolved map[string]bool
}

func (u *upgrade) survey(clusters []string) survey {
	s := survey{map[string][]string{}, map[string]bool{}, map[string]bool{}}
	for _, cluster := range clusters {
		for _, replica := range u.replicas(cluster) {
			root := api.RootOf(replica.Name)
			if !informs(replica) {
				s.enforced[root.Name] = true
				continue
			}
			if !slices.Contains(s.namespaces[root.Name], root.Namespace) {
				s.namespaces[root.Name] = append(s.namespaces[root.Name], root.Namespace)
			}
			s.unresolved[root.Name] = s.unresolved[root.Name] || tmpl.HasHub(replica.Spec)
		}
	}
	return s
}

func (s survey) ambiguity() *objection {
	ambiguous := map[string][]string{}
	for name, namespaces := range s.namespaces {
		if len(namespaces) > 1 {
			ambiguous[name] = slices.Sorted(slices.Values(namespaces))
		}
	}
	if len(ambiguous) == 0 {
		return nil
	}
	message := fmt.Sprintf("Managed policy name should be unique, but was found in multiple namespaces: %s ", kube.Of(ambiguous).JSON())
	return &objection{api.AmbiguousNames, message, later}
}

// findPolicies sorts the managed policies into the status, and returns the roots of those to remediate.
func (u *upgrade) findPolicies(clusters []string) ([]*kube.Object, *objection, error) {
	s := u.survey(clusters)
	if objection := s.ambiguity(); objection != nil {
		return nil, objection, nil
	}
	u.status.Policies, u.status.CompliantBefore = nil, nil
	var roots []*kube.Object
	var missing, invalid []string
	for _, name := range u.spec.ManagedPolicies {
		var root *kube.Object
		if namespaces := s.namespaces[name]; namespaces != nil {
			root = u.API.Get(api.Policy, kube.Key{Namespace: namespaces[0], Name: name})
		}
		switch {
		case s.enforced[name]: // even if on one cluster only, and by another CGU
		case root == nil:
			missing = append(missing, name)
		case s.unresolved[name] || u.inspect(root).Invalid != "":
			invalid = append(invalid, name)
		case u.inspect(root).PanicStage == managed.ReadingTemplates:
			return nil, nil, errPanic
		case !u.inspect(root).ChecksStatus && allCompliant(root, clusters):
			u.status.CompliantBefore = append(u.status.CompliantBefore, name)
			u.metRoots = append(u.metRoots, root)
		default:
			roots = append(roots, root)
			u.status.Policies = append(u.status.Policies, api.Ref{Namespace: root.Namespace, Name: name})
		}
	}
	switch {
	case invalid != nil:
		return nil, &objection{api.NotAllPoliciesExist, fmt.Sprintf("Invalid managed policies: %v ", invalid), later}, nil
	case missing != nil:
		return nil, &objection{api.NotAllPoliciesExist, fmt.Sprintf("Missing managed policies: %v ", missing), later}, nil
	}
	return roots, nil, nil
}

func (u *upgrade) checkPlatform(roots []*kube.Object) (*objection, error) {
	platform := managed.PlatformOf(u.inspectAll(roots)...)
	switch {
	case platform.Panics:
		return nil, errPanic
	case platform.Objection != "":
		return &objection{api.InvalidPlatformImage, platform.Objection, atLeisure}, nil
	case platform.Templated && u.spec.PreCaching:
		return &objection{api.InvalidPlatformImage, "templatized ClusterVersion fields not supported with precaching", atLeisure}, nil
	case platform.AsksGraph:
		u.assumeOffered(platform)
	}
	return nil, nil
}

func (m manager) assumeOffered(platform managed.Platform) {
	m.assume(fmt.Sprintf("The update graph at %s is assumed to offer version %s in channel %s. TALM asks it, and starts no ClusterGroupUpgrade for a version that it does not find there.",
		platform.Upstream, platform.Version, platform.Channel))
}

// assume says each thing once, however many CGUs rest on it.
func (m manager) assume(sentence string) {
	if !m.assumed[sentence] {
		m.assumed[sentence] = true
		m.World.Log(reconcile.Note{Topic: reconcile.Assumed, Object: sentence})
	}
}

// checkOrder knows a dependency by namespace and name, whatever its kind.
func (u *upgrade) checkOrder(roots []*kube.Object) (*objection, error) {
	position := func(key kube.Key) int {
		return slices.IndexFunc(roots, func(root *kube.Object) bool { return root.Key() == key })
	}
	for _, root := range roots {
		policy := u.inspect(root)
		for _, dependency := range policy.Dependencies {
			if position(dependency) > position(root.Key()) {
				message := fmt.Sprintf("Managed Policy %s depends on %s, which is to be remediated later", root.Name, dependency.Name)
				return &objection{api.UnresolvableDependency, message, atLeisure}, nil
			}
		}
		if policy.PanicStage == managed.ReadingDependencies {
			return nil, errPanic
		}
	}
	return nil, nil
}
