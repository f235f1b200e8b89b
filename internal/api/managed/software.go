package managed

import (
	"fmt"

	"github.com/snosim/snosim/internal/kube"
)

// Software is what TALM pre-caches for a policy's CatalogSources and Subscriptions.
type Software struct {
	Indexes  []string
	Packages []string // each as package:channel
	// Panic says why each of TALM's passes panics over a CGU that pre-caches this policy.
	Panic string
}

func softwareOf(entries []entry) (s Software) {
	for _, e := range entries {
		kind, spec := e.object["kind"], kube.Map(e.object["spec"])
		switch {
		case kind != "Subscription" && kind != "CatalogSource":
		case spec == nil:
			s.Panic = fmt.Sprintf("the %s has no spec in %s", kind, e.where)
			return s
		case kind == "Subscription":
			// A field that is missing comes out as %!s(<nil>), as it does in TALM.
			s.Packages = append(s.Packages, fmt.Sprintf("%s:%s", spec["name"], spec["channel"]))
		default:
			s.Indexes = append(s.Indexes, fmt.Sprintf("%s", spec["image"]))
		}
	}
	return s
}
