package judge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// Certificate is how the latest CSR of the klusterlet, or of one add-on, stands.
type Certificate struct {
	history.Certificate
	// Wanted is since when the identity has been asking, with this CSR or earlier ones.
	Wanted history.Time
	// Renewal: one was issued before.
	Renewal bool
}

func (c *Cluster) addCertificate(r *history.Certificate) {
	at := slices.IndexFunc(c.Certificates, func(known *Certificate) bool { return known.AddOn == r.AddOn })
	if at < 0 {
		c.Certificates = append(c.Certificates, &Certificate{Certificate: *r, Wanted: r.T})
		return
	}
	known := c.Certificates[at]
	if known.State == history.Issued {
		known.Wanted, known.Renewal = r.T, true
	}
	known.Certificate = *r
}

// stored returns nil if the run did not record what the hub holds, or it holds nothing.
func (run *Run) stored() *result.Stored {
	stored, byKind := &result.Stored{}, map[string]result.StoredKind{}
	var objects, bytes []float64
	for _, c := range run.Clusters {
		if c.Stored == nil {
			continue
		}
		holding := result.Holding{Cluster: c.Name}
		for _, own := range c.Stored {
			holding.Objects += own.Objects
			holding.Bytes += own.Bytes
			sum := byKind[own.Kind]
			byKind[own.Kind] = result.StoredKind{Kind: own.Kind, Objects: sum.Objects + own.Objects, Bytes: sum.Bytes + own.Bytes}
		}
		stored.Clusters = append(stored.Clusters, holding)
		objects, bytes = append(objects, float64(holding.Objects)), append(bytes, float64(holding.Bytes))
	}
	if stored.Clusters == nil {
		return nil
	}
	stored.Objects, stored.Bytes = result.StatsOf(objects), result.StatsOf(bytes)
	stored.Kinds = slices.SortedFunc(maps.Values(byKind), func(a, b result.StoredKind) int { return cmp.Or(b.Bytes-a.Bytes, strings.Compare(a.Kind, b.Kind)) })
	return stored
}
