package api

import (
	"strings"

	"k8s.io/apimachinery/pkg/labels"
)

// Selects reports whether one of a CGU's selectors takes a cluster with these labels.
// A clusterSelector entry is no label selector: a bare key asks for the empty value.
func (s *CGUSpec) Selects(have map[string]string) bool {
	for _, entry := range s.ClusterSelector {
		key, wanted, _ := strings.Cut(entry, "=")
		value, has := have[key]
		if has && value == wanted {
			return true
		}
	}
	for i := range s.ClusterLabelSelectors {
		if Selector(&s.ClusterLabelSelectors[i]).Matches(labels.Set(have)) {
			return true
		}
	}
	return false
}
