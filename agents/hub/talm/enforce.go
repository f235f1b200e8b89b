package talm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const (
	namespaceLabel   = api.TALMPrefix + "clusterGroupUpgradeNamespace"
	suffixAnnotation = "cluster-group-upgrades-operator/name-suffix"
	longestName      = 63
	longestObject    = 253
)

func upgradeOf(o *kube.Object) kube.Key {
	return kube.Key{Namespace: o.Labels[namespaceLabel], Name: o.Labels[api.CGULabel]}
}

// ownLabels are those by which a CGU finds what it made.
func (u *upgrade) ownLabels() map[string]string {
	return map[string]string{api.CGULabel: u.cgu.Name, namespaceLabel: u.cgu.Namespace}
}

func (u *upgrade) newObject(kind *kube.Kind, key kube.Key) *kube.Object {
	o := kind.New(key.Namespace, key.Name)
	o.Labels = kube.Union(u.ownLabels(), map[string]string{"app": "openshift-cluster-group-upgrades", "velero.io/exclude-from-backup": "true"})
	return o
}

// safeName cuts a name to fit and adds a suffix, which is drawn and so needs no remembering.
func (u *upgrade) safeName(limit int, words ...string) string {
	base := strings.ToLower(u.cgu.Name + "-" + strings.Join(words, "-"))
	return u.suffixed(limit, base, base)
}

// suffixed draws the suffix for a purpose, unless the CGU gives one.
func (u *upgrade) suffixed(limit int, base, purpose string) string {
	suffix := u.cgu.Annotations[suffixAnnotation]
	if suffix == "" {
		suffix = u.Draws.For("talm", u.cgu.Namespace, purpose).Suffix()
	}
	return base[:max(1, min(len(base), limit-len(suffix)-1))] + "-" + suffix
}

func (u *upgrade) placementKey(index int) kube.Key {
	policy := u.status.Policies[index]
	key := kube.Key{Namespace: policy.Namespace, Name: u.safeName(longestObject, policy.Name, "placement")}
	if u.Release.PlacementBesideCGU {
		key.Namespace = u.cgu.Namespace
	}
	return key
}

func (u *upgrade) selectingNothing() api.RuleSpec {
	spec := api.RuleSpec{ClusterReplicas: new(int)}
	if u.Release.PlacesOnlyAvailable {
		spec.ClusterConditions = []api.ConditionFilter{{Type: api.Available, Status: api.True}}
	}
	return spec
}

// createEnforcers makes, for each policy, what will enforce it on the clusters later placed there.
func (u *upgrade) createEnforcers() error {
	for index, policy := range u.status.Policies {
		key := u.placementKey(index)
		fields := api.Binding{
			PlacementRef: api.Ref{APIGroup: api.PlacementRule.Group, Kind: api.PlacementRule.Name, Name: key.Name},
			Subjects:     []api.Ref{{APIGroup: api.PolicyGroup, Kind: api.Policy.Name, Name: policy.Name}},
		}
		var objects []*kube.Object
		if u.Release.EnforceCopies {
			root, err := u.root(index)
			if err != nil {
				return err
			}
			objects = u.copyPolicy(root)
			if objects == nil {
				return nil
			}
			fields.Subjects[0].Name = objects[len(objects)-1].Name
		} else {
			fields.SubFilter, fields.Overrides.RemediationAction = "restricted", "enforce"
		}
		b := u.newObject(api.PlacementBinding, key)
		b.Rest = kube.Of(fields)
		if err := u.API.Ensure(append(objects, u.newObject(api.PlacementRule, key).WithSpec(kube.Of(u.selectingNothing())), b)...); err != nil {
			return err
		}
	}
	return nil
}

// enforce adds clusters to a policy's placement.
func (u *upgrade) enforce(index int, clusters []string) error {
	rule := u.API.Get(api.PlacementRule, u.placementKey(index))
	if rule == nil && u.Release.EnforceCopies { // its copy may be possible by now
		return u.createEnforcers()
	}
	if rule == nil {
		return fmt.Errorf("PlacementRule %s not found", u.placementKey(index))
	}
	return reconcile.Err(u.API.Save(rule, rule.WithSpec(kube.Edit(rule.Spec, func(s *api.RuleSpec) {
		s.ClusterReplicas, s.Clusters = nil, slices.Clip(s.Clusters)
		for _, cluster := range clusters {
			if ref := (api.Ref{Name: cluster}); !slices.Contains(s.Clusters, ref) {
				s.Clusters = append(s.Clusters, ref)
			}
		}
	}))))
}

func (u *upgrade) emptyPlacements() error {
	for index := range u.status.Policies {
		if rule := u.API.Get(api.PlacementRule, u.placementKey(index)); rule != nil {
			if _, err := u.API.Save(rule, rule.WithSpec(kube.Of(u.selectingNothing()))); err != nil {
				return err
			}
		}
	}
	return nil
}
