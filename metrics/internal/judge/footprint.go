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

// holding returns nil if the hub holds nothing for the cluster, or the run did not record it.
func (c *Cluster) holding() *result.Holding {
	if c.Stored == nil {
		return nil
	}
	holding := &result.Holding{}
	for _, kind := range c.Stored {
		holding.Objects += kind.Objects
		holding.Bytes += kind.Bytes
	}
	return holding
}

func (run *Run) stored() *result.Stored {
	var objects, bytes []float64
	byKind := map[string]result.StoredKind{}
	for _, c := range run.Clusters {
		if holding := c.holding(); holding != nil {
			objects, bytes = append(objects, float64(holding.Objects)), append(bytes, float64(holding.Bytes))
		}
		for _, own := range c.Stored {
			sum := byKind[own.Kind]
			byKind[own.Kind] = result.StoredKind{Kind: own.Kind, Objects: sum.Objects + own.Objects, Bytes: sum.Bytes + own.Bytes}
		}
	}
	if objects == nil {
		return nil
	}
	kinds := slices.SortedFunc(maps.Values(byKind), func(a, b result.StoredKind) int { return cmp.Or(b.Bytes-a.Bytes, strings.Compare(a.Kind, b.Kind)) })
	return &result.Stored{Objects: result.StatsOf(objects), Bytes: result.StatsOf(bytes), Kinds: kinds}
}
