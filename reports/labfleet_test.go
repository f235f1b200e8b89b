package reports

import (
	"testing"

	"github.com/snosim/snosim/internal/result"
)

func TestTheLabDoesNotCountTheHub(t *testing.T) {
	review := &result.Review{
		Result: &result.Result{Clusters: result.Clusters{Total: 2, Installed: 2}},
		Fleet:  []result.Story{{Install: "assisted"}, {Install: "hub"}},
	}
	lab := withoutHub(review)
	if lab.Clusters.Total != 1 || len(lab.Fleet) != 1 || lab.Fleet[0].Install != "assisted" {
		t.Errorf("got %+v of %+v", lab.Clusters, lab.Fleet)
	}
	if review.Clusters.Total != 2 || len(review.Fleet) != 2 {
		t.Error("the other reports lose the hub too")
	}
}
