package operatorpolicy

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// mayApprove reports whether a policy approves any plan of its Subscription now. upgradeApproval: None still approves the first.
func mayApprove(spec *api.OperatorPolicySpec, status *api.SubscriptionStatus) bool {
	return api.Enforces(spec.RemediationAction) && (status.InstalledCSV == "" || upgradesByItself(spec))
}

// unvouched returns the CSVs of the plan for which no policy vouches.
func (p *pass) unvouched() []string {
	left := slices.Clone(kube.As[api.InstallPlanSpec](p.plan.Spec).CSVNames)
	strike := func(spec *api.OperatorPolicySpec, versions []string, subscription *kube.Object) {
		vouched := vouchedFor(spec, versions, subscription, p.plan)
		left = slices.DeleteFunc(left, func(csv string) bool { return slices.Contains(vouched, csv) })
	}
	strike(p.spec, p.want.versions, p.subscription)
	if len(left) == 0 {
		return nil
	}
	for _, other := range p.list(api.Subscription, p.subscription.Namespace) {
		if manager := p.managerOf(other); manager != nil && other.Name != p.subscription.Name {
			// Another policy's versions count as written: no template is resolved, and no entry split.
			spec := kube.As[api.OperatorPolicySpec](manager.Spec)
			strike(spec, spec.Versions, other)
		}
	}
	return left
}

// managerOf returns the policy that marked a Subscription, or nil. One with a dot in its name is never found.
func (p *pass) managerOf(subscription *kube.Object) *kube.Object {
	_, labelled := subscription.Labels[api.ManagedByOperatorPolicy]
	parts := strings.Split(subscription.Annotations[api.ManagedByOperatorPolicy], ".")
	if !labelled || len(parts) != 2 {
		return nil
	}
	return p.api.Get(api.OperatorPolicy, kube.Key{Namespace: parts[0], Name: parts[1]})
}

// vouchedFor returns the Subscription's next CSV with all that it needs, if the policy takes that CSV.
func vouchedFor(spec *api.OperatorPolicySpec, versions []string, subscription, plan *kube.Object) []string {
	status := kube.As[api.SubscriptionStatus](subscription.Status)
	if status.CurrentCSV == "" || !mayApprove(spec, status) || !allows(spec, versions, status.CurrentCSV) {
		return nil
	}
	provider, needs := map[string]string{}, map[string][]string{}
	for _, bundle := range kube.As[api.InstallPlanStatus](plan.Status).BundleLookups {
		for _, name := range packagesIn(bundle.Properties, "olm.package") {
			provider[name] = bundle.CSV
		}
		needs[bundle.CSV] = packagesIn(bundle.Properties, "olm.package.required")
	}
	vouched := []string{status.CurrentCSV}
	for i := 0; i < len(vouched); i++ {
		for _, name := range needs[vouched[i]] {
			if csv := provider[name]; csv != "" && !slices.Contains(vouched, csv) {
				vouched = append(vouched, csv)
			}
		}
	}
	return vouched
}

// packagesIn returns the packages that a bundle's properties of one type name.
func packagesIn(properties, propertyType string) (names []string) {
	var parsed struct {
		Properties []struct {
			Type  string `json:"type"`
			Value struct {
				Package string `json:"packageName"`
			} `json:"value"`
		} `json:"properties"`
	}
	_ = json.Unmarshal([]byte(properties), &parsed) // the decoder carries on past the values of other types
	for _, property := range parsed.Properties {
		if property.Type == propertyType && property.Value.Package != "" {
			names = append(names, property.Value.Package)
		}
	}
	return names
}
