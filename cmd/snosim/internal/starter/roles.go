package starter

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// role is demands that one cluster meets together.
type role struct {
	demands      []*demand
	requirements labels.Requirements
	identity
}

// take adds a demand if the role can meet that too.
func (r *role) take(d *demand) {
	requirements := slices.Concat(r.requirements, d.requirements)
	if id, ok := satisfy(requirements); ok {
		r.demands, r.requirements, r.identity = append(r.demands, d), requirements, id
	}
}

func (r *role) takeAll(demands []*demand) {
	for _, d := range demands {
		r.take(d)
	}
}

// addRoles makes a group for each role that an SNO can have. It joins two only on evidence: labels that no real cluster has together would be blamed on the policies.
func (d *draft) addRoles() {
	demands := d.demands()
	var roles []*role
	for _, first := range demands {
		if slices.ContainsFunc(roles, func(r *role) bool { return first.selects(r.seen()) }) {
			continue
		}
		r := &role{}
		r.take(first)
		if kinds := kindsOf(roles); first.reach != ofRole && len(kinds) == 1 {
			r.takeAll(kinds[0].demands)
		}
		r.takeAll(d.companions(first, demands))
		r.complete(demands)
		roles = append(roles, r)
	}
	roles = slices.DeleteFunc(slices.Clone(roles), func(r *role) bool { return r.isPartOfAnother(roles) })
	for _, r := range roles {
		d.addRole(r, len(roles) == 1)
	}
}

// companions returns the demands that a real site meets together with one, although that site has several nodes.
func (d *draft) companions(first *demand, demands []*demand) []*demand {
	at := slices.IndexFunc(d.larger, first.selects)
	return slices.DeleteFunc(slices.Clone(demands), func(other *demand) bool { return at < 0 || !other.selects(d.larger[at]) })
}

// complete adds the demands that go with the role's, until no more do.
func (r *role) complete(demands []*demand) {
	for before := 0; len(r.demands) > before; {
		before = len(r.demands)
		for _, other := range demands {
			goes := other.reach == ofCommon || meets(r.seen(), other.requirements) || r.isKin(other) || r.dependsOn(other)
			if goes && !slices.Contains(r.demands, other) {
				r.take(other)
			}
		}
	}
}

// kindsOf returns the roles that are a kind of cluster, and no single site.
func kindsOf(roles []*role) []*role {
	return slices.DeleteFunc(slices.Clone(roles), func(r *role) bool { return r.demands[0].reach != ofRole })
}

// isKin reports whether a demand has a label whose key extends one of the role's, or the reverse, as group-du-sno-zone does group-du-sno.
func (r *role) isKin(d *demand) bool {
	for own := range r.demands[0].labels {
		for other := range d.labels {
			extends := strings.HasPrefix(own, other+"-") || strings.HasPrefix(other, own+"-") && d.reach == ofCheck
			if extends && d.reach != ofSite && !everyCluster.MatchString(other) {
				return true
			}
		}
	}
	return false
}

// dependsOn reports whether one of the role's policies waits for one of the demand's.
func (r *role) dependsOn(d *demand) bool {
	for _, own := range r.demands {
		for _, policy := range own.policies {
			for _, dependency := range kube.As[api.PolicySpec](policy.Spec).Dependencies {
				if d.has(dependency) {
					return true
				}
			}
		}
	}
	return false
}

func (p *placement) has(dependency api.Dependency) bool {
	for _, policy := range p.policies {
		if dependency.Kind == policy.Kind && dependency.Name == policy.Name && cmp.Or(dependency.Namespace, policy.Namespace) == policy.Namespace {
			return true
		}
	}
	return false
}

// isPartOfAnother reports whether a later role, which is no single site, has all that this one has.
func (r *role) isPartOfAnother(roles []*role) bool {
	return slices.ContainsFunc(roles[slices.Index(roles, r)+1:], func(other *role) bool {
		return other.demands[0].reach != ofSite && meets(other.seen(), r.requirements)
	})
}
