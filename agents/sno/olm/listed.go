package olm

import (
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
)

// The real OLM knows nothing of OperatorPolicies. This one reads them for what to assume of a catalog that was not given.

func packageIn(policy *kube.Object) string {
	return kube.Text(kube.As[api.OperatorPolicySpec](policy.Spec).Subscription.Tree(), "name")
}

// newestListed returns the CSV of the highest version that an OperatorPolicy allows of a package, or "".
func (m *manager) newestListed(pkg string) (newest string) {
	for _, policy := range m.API.List(api.OperatorPolicy, "") {
		if packageIn(policy) != pkg {
			continue
		}
		for _, name := range api.ListedCSVs(kube.As[api.OperatorPolicySpec](policy.Spec).Versions) {
			if !strings.ContainsAny(name, "{} ") && operators.VersionIn(name).GT(operators.VersionIn(newest)) {
				newest = name
			}
		}
	}
	return newest
}
