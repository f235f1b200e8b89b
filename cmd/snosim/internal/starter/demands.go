package starter

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Nothing in a placement says which others the same clusters have, so this goes by the words that ZTP repositories use.
var (
	severalNodes = regexp.MustCompile(`(?i)\b(3-?nodes?|3nc|three-?nodes?|multi-?nodes?|mno|compact)\b|\b(du|group|cluster|topology)\b.*\bstandard\b`)
	everyCluster = regexp.MustCompile(`(?i)\b(common|all|global|base|baseline)\b`)
	oneSite      = regexp.MustCompile(`(?i)(^|[/.])(site|cluster)(s|-?name)?$`)
	// grade are labels that a cluster of any role may have.
	grade = regexp.MustCompile(`(?i)^(du-profile|` + regexp.QuoteMeta(api.ClusterSetLabel) + `)$`)
)

// reach is how widely a placement is meant to apply.
type reach int

const (
	ofRole   reach = iota // one kind of cluster
	ofCheck               // a validator, which is of no use without the role that it checks
	ofSite                // one cluster
	ofCommon              // every cluster
)

// demand is one way to meet a placement.
type demand struct {
	*placement
	requirements labels.Requirements
	identity
	reach reach
}

// demands returns what the placements ask of an SNO, the narrowest of each reach first.
func (d *draft) demands() (demands []*demand) {
	for _, p := range d.placements {
		found, why := demandOf(p)
		_, forHub := p.onlyForHub()
		switch {
		case found != nil && found.reach == ofSite && slices.ContainsFunc(d.larger, p.selects):
			d.unmet = append(d.unmet, fmt.Sprintf("the placement %s, which is for a site of several nodes", p))
		case found != nil:
			demands = append(demands, found)
		case !forHub:
			d.unmet = append(d.unmet, fmt.Sprintf("the placement %s, %s", p, why))
		}
	}
	slices.SortStableFunc(demands, func(a, b *demand) int {
		return cmp.Or(cmp.Compare(a.reach, b.reach), cmp.Compare(len(b.labels), len(a.labels)))
	})
	return demands
}

func demandOf(p *placement) (found *demand, whyNot string) {
	for _, asked := range p.alternatives {
		selector := labels.NewSelector().Add(asked...).String()
		requirements := slices.Concat(asked, notForSeveralNodes(asked))
		id, ok := satisfy(requirements)
		_, anyCluster := satisfy(asked)
		switch {
		case !anyCluster:
			whyNot = "which asks for what an SNO on bare metal cannot have: " + selector
		case !ok:
			whyNot = "which is for clusters of several nodes: " + selector
		default:
			return &demand{p, requirements, id, reachOf(requirements, id)}, ""
		}
	}
	return nil, whyNot
}

// notForSeveralNodes rules out those of the labels on offer that are not an SNO's.
func notForSeveralNodes(requirements labels.Requirements) (more labels.Requirements) {
	for _, r := range requirements {
		others := slices.DeleteFunc(candidates(labels.Requirements{r}), func(value string) bool { return !severalNodes.MatchString(r.Key() + "=" + value) })
		if excluding, err := labels.NewRequirement(r.Key(), selection.NotIn, others); err == nil {
			more = append(more, *excluding)
		}
	}
	return more
}

func reachOf(requirements labels.Requirements, id identity) reach {
	own := slices.DeleteFunc(kube.Keys(id.labels), func(key string) bool {
		return grade.MatchString(key) || everyCluster.MatchString(key+"="+id.labels[key])
	})
	untilDone := func(r labels.Requirement) bool {
		return r.Key() == api.ZTPDone && r.Operator() == selection.DoesNotExist
	}
	switch {
	case id.name != "" || slices.ContainsFunc(own, oneSite.MatchString):
		return ofSite
	case len(own) == 0:
		return ofCommon
	case slices.ContainsFunc(requirements, untilDone):
		return ofCheck
	}
	return ofRole
}
