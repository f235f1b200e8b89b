package talm

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const (
	namespaceLabel = api.TALMPrefix + "clusterGroupUpgradeNamespace"
	longestName    = 63
	longestObject  = 253
)

// generated finds, kind by kind in the order of deletion, the objects that a CGU made.
var generated = func() (indexes []*kube.Index) {
	for _, kind := range []*kube.Kind{api.PlacementBinding, api.PlacementRule, api.Policy, api.View, api.Action} {
		indexes = append(indexes, &kube.Index{Kind: kind, Values: func(o *kube.Object) []string {
			if key := upgradeOf(o); key.Name != "" && !api.IsReplica(o) {
				return []string{key.String()}
			}
			return nil
		}})
	}
	return indexes
}()

func upgradeOf(o *kube.Object) kube.Key {
	return kube.Key{Namespace: o.Labels[namespaceLabel], Name: o.Labels[api.CGULabel]}
}

func (u *upgrade) newObject(kind *kube.Kind, key kube.Key) *kube.Object {
	return kind.New(key.Namespace, key.Name).WithLabels(map[string]string{
		"app": "openshift-cluster-group-upgrades", "velero.io/exclude-from-backup": "true", api.CGULabel: u.cgu.Name, namespaceLabel: u.cgu.Namespace,
	})
}

// safeName cuts a name to fit and adds a suffix, which is drawn and so needs no remembering.
func (u *upgrade) safeName(limit int, words ...string) string {
	base := u.cgu.Name + "-" + strings.Join(words, "-")
	suffix := u.cgu.Annotations["cluster-group-upgrades-operator/name-suffix"]
	if suffix == "" {
		suffix = u.Draws.For("talm", u.cgu.Namespace, base).Suffix()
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

func selectingNothing() api.RuleSpec {
	return api.RuleSpec{ClusterReplicas: new(int), ClusterConditions: []api.ConditionFilter{{Type: api.Available, Status: api.True}}}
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
			if objects = u.copyPolicy(u.root(index)); objects == nil {
				return nil
			}
			fields.Subjects[0].Name = objects[len(objects)-1].Name
		} else {
			fields.SubFilter, fields.Overrides.RemediationAction = "restricted", "enforce"
		}
		b := u.newObject(api.PlacementBinding, key)
		b.Rest = kube.Of(fields)
		if err := u.API.Ensure(append(objects, u.newObject(api.PlacementRule, key).WithSpec(kube.Of(selectingNothing())), b)...); err != nil {
			return err
		}
	}
	return nil
}

// enforce adds clusters to a policy's placement.
func (u *upgrade) enforce(index int, clusters []string) error {
	rule := u.API.Get(api.PlacementRule, u.placementKey(index))
	if rule == nil {
		return u.createEnforcers()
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
			if _, err := u.API.Save(rule, rule.WithSpec(kube.Of(selectingNothing()))); err != nil {
				return err
			}
		}
	}
	return nil
}

// cleanUp deletes what the CGU made: with one request for each kind and namespace or, in some releases, one by one.
func (u *upgrade) cleanUp() error {
	for _, index := range generated {
		objects := u.API.Find(index, u.cgu.Key().String())
		if !u.Release.DeleteOneByOne {
			objects = slices.CompactFunc(objects, func(a, b *kube.Object) bool { return a.Namespace == b.Namespace })
			for i, o := range objects {
				objects[i] = u.newObject(index.Kind, kube.Key{Namespace: o.Namespace})
			}
		}
		if err := u.API.Delete(objects...); err != nil {
			return err
		}
	}
	return nil
}
