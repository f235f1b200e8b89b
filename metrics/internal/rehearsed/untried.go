package rehearsed

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// untried tells of the new and changed policies that no cluster had during the change, so that nothing evaluated them.
func untried(run *judge.Run, record *change.Record) (sentences []string) {
	for _, ref := range record.HubObjects {
		name := api.ReplicaName(kube.Key{Namespace: ref.Namespace, Name: ref.Name})
		had := func(c *judge.Cluster) bool {
			p := c.Policy(name)
			return p != nil && (p.Bound || p.BoundAt > record.At)
		}
		if ref.Kind == api.Policy.Name && run.Roots[name] != nil && !slices.ContainsFunc(run.Clusters, had) {
			sentences = append(sentences, fmt.Sprintf("Policy %s is new or changed, and on none of the running clusters. If it is for new ones, snosim run tries it on those.", name))
		}
	}
	return sentences
}
