package operatorpolicy

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

func isCopy(csv *kube.Object) bool {
	_, labelled := csv.Labels[api.CopiedFrom]
	home, annotated := csv.Annotations["olm.operatorNamespace"]
	return labelled || annotated && home != csv.Namespace || kube.As[api.PhaseStatus](csv.Status).Reason == "Copied"
}

// copiedCSV returns the sign that the package is installed elsewhere for all namespaces, or nil.
func (p *pass) copiedCSV() *kube.Object {
	if p.forbids || p.want.group == nil || p.want.group.Spec.Map()["targetNamespaces"] != nil {
		return nil
	}
	want := p.want.subscription
	for _, csv := range p.list(api.CSV, want.Namespace) {
		_, labelled := csv.Labels[api.CopiedFrom]
		if labelled && slices.Contains(packagesIn(csv.Annotations["operatorframework.io/properties"], "olm.package"), want.Name) {
			return csv
		}
	}
	return nil
}

func (p *pass) checkCopy() error {
	verdict := p.judgeCSV()
	if verdict.Reason != api.UnapprovedVersion {
		message := "the operator is installed in namespace " + p.csv.Labels[api.CopiedFrom] + " and is available via AllNamespaces mode"
		for _, kind := range [...]*kube.Kind{api.OperatorGroup, api.Subscription, api.InstallPlan, api.CRD, api.Deployment, api.CatalogSource} {
			p.note(says(conditionOf(kind.Name), true, "ExistingInstallation", message))
		}
	}
	p.note(verdict)
	return nil
}

// dropOwnSubscription deletes one that the policy made before the copy appeared.
func (p *pass) dropOwnSubscription() error {
	live := p.api.Get(api.Subscription, p.subscription.Key())
	if !p.acts() || !live.Live() || live.Annotations[api.ManagedByOperatorPolicy] != p.signature() {
		return nil
	}
	_, err := p.write(kube.Delete, live)
	return err
}
