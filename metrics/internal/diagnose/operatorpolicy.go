package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
)

// What the mismatch rules say of an OperatorPolicy. Where no object shows the cause, the closing look has a
// mismatch in one of its conditions: Actual is the reason, and Says the message. Each function returns nil for any other.

func isOfOperatorPolicy(m history.Mismatch) bool {
	return m.Object.Kind == api.OperatorPolicy.Name && m.Object.Namespace == ""
}

func (m mismatch) inCondition(conditionType string) bool {
	return isOfOperatorPolicy(m.Mismatch) && m.Field == api.ConditionField(conditionType)
}

// next returns the mismatch that the closing look lists after this one, or the zero one.
func (m mismatch) next() history.Mismatch {
	all := m.policy.Probe.Mismatches
	if at := slices.Index(all, m.Mismatch); at >= 0 && at+1 < len(all) {
		return all[at+1]
	}
	return history.Mismatch{}
}

// quoting states a cause, and ends with the condition's message.
func (m mismatch) quoting(class, because string) *symptom {
	s := cause(class, 0, "%s of policy %s %s: %.500s", m.Object, m.policy.Name, because, m.Says)
	s.varies = m.Says
	return s
}

func (m mismatch) operatorOverlap() *symptom {
	if !m.inCondition(api.ValidPolicySpec) || message.ParseInvalidity(m.Says) != message.Overlapping {
		return nil
	}
	own, other := m.policy.Name, m.policy.cluster.Original(m.Rival)
	s := m.quoting(conflict, "is invalid, and does nothing")
	if other != "" && other != own {
		s = cause(conflict, 0, "Policies %s and %s both enforce an OperatorPolicy for one Subscription, so neither does anything: %.500s", min(own, other), max(own, other), m.Says)
	}
	return s.try("Keep one of them, make the others inform, or place them on different clusters.")
}

func (m mismatch) operatorInvalid() *symptom {
	if !m.inCondition(api.ValidPolicySpec) {
		return nil
	}
	const isInvalid = "is invalid"
	switch message.ParseInvalidity(m.Says) {
	case message.ApprovalGiven:
		return m.quoting(rejected, isInvalid).try("Take it out: upgradeApproval and versions decide what is approved.")
	case message.NoDefaults:
		return m.quoting(reference, isInvalid).
			try("Check the package's name, and that a catalog in openshift-marketplace offers it; or give channel, source, sourceNamespace and namespace.")
	case message.TemplateFails:
		return m.quoting(reference, isInvalid).try("Mend the template, or create what it reads on the SNO.")
	case message.HubTemplateLeft:
		return m.quoting(reference, isInvalid).try("Only the hub resolves hub templates, and not those of a Policy that disables templates.")
	}
	return m.quoting(rejected, isInvalid).try("Mend what the message names. No CRD checks spec.subscription or spec.operatorGroup, so the hub took it.")
}

// enforceItself is the cure for any kind of template that TALM does not take.
func enforceItself(kind string) string {
	return fmt.Sprintf("Set remediationAction: enforce on the Policy. A wave or a CGU cannot do it: TALM refuses an inform policy that holds any %s.", kind)
}

// foreignKind returns the kind of template that keeps TALM from ever taking a policy, or "".
func foreignKind(root *history.Definition) string {
	kind := message.KindWithoutObjects(root.TALM.Invalid)
	if kind == api.ConfigurationPolicy.Name {
		return ""
	}
	return kind
}

// operatorOnlyInforms tells of the mismatch that follows, which enforcing would mend.
func (m mismatch) operatorOnlyInforms() *symptom {
	if !isOfOperatorPolicy(m.Mismatch) || m.Field != "spec.remediationAction" {
		return nil
	}
	unmended := mismatch{m.next(), m.policy}
	what := unmended.String()
	if isOfOperatorPolicy(unmended.Mismatch) {
		what = unmended.Says
	} else if s := informOnly(unmended); s != nil {
		return s
	}
	s := cause(unmet, 0, "%s of policy %s only informs and nothing enforces it, so nothing will ever mend this: %s.", m.Object, m.policy.Name, what).
		try("Set its remediationAction to enforce.")
	if kind := foreignKind(m.policy.root); kind != "" {
		s.try("%s", enforceItself(kind))
	}
	s.varies, s.mendable = what, true
	return s
}

// operatorUnwell explains any other condition.
func (m mismatch) operatorUnwell() *symptom {
	if !isOfOperatorPolicy(m.Mismatch) {
		return nil
	}
	const notMet = "is not met"
	switch {
	case m.Actual == api.InstallPlanRequiresApproval:
		return m.planUnapproved()
	case m.Actual == api.UnapprovedVersion:
		return m.quoting(unmet, "finds a version that spec.versions does not list").
			try("List it, or remove the operator first: an OperatorPolicy never goes back to an earlier version.")
	case m.Actual == api.TooManyOperatorGroups:
		return m.quoting(conflict, notMet).try("Leave one there. An OperatorPolicy without spec.operatorGroup makes its own if it comes first, so have it depend on the policy that makes yours.")
	case m.Actual == api.OperatorGroupMismatch:
		return m.quoting(conflict, "never replaces an OperatorGroup of another name").try("Give spec.operatorGroup the name of the one that is there, or leave it out.")
	case m.Actual == api.LastObservedUnknown:
		return m.quoting(liveness, "is NonCompliant although its message gives no cause, because its CatalogSource has no status.connectionState").
			try("Check that OLM serves that CatalogSource. complianceConfig does not excuse one without a state.")
	case m.inCondition(api.NoDeprecations) && m.Actual == history.Absent:
		return cause(reference, 0, "%s of policy %s is NonCompliant although its message gives no cause: deprecationsPresent is NonCompliant, and there is no PackageManifest to check.", m.Object, m.policy.Name).
			try("Have a catalog in openshift-marketplace offer the package, or set deprecationsPresent to Compliant.")
	case m.inCondition(api.NoDeprecations):
		return m.quoting(unmet, "has deprecationsPresent: NonCompliant").try("Move to what the catalog recommends, or set that to Compliant.")
	case m.inCondition(api.MinorChannelUpgradeAvailable):
		return m.quoting(unmet, "has minorChannelUpgradeAvailable: NonCompliant").try("Move to a newer channel, or set that to Compliant.")
	}
	m.Says = cmp.Or(m.Says, "it has no "+m.Field)
	return m.quoting(unmet, notMet).try("Mend what the message names. The policy only reports this: it is for OLM, or for the operator, to change.")
}

func (m mismatch) planUnapproved() *symptom {
	switch {
	case message.Withheld(m.Says):
		return m.quoting(unmet, "withholds its approval, because spec.versions does not allow all that the InstallPlan installs").
			try("List those CSVs in spec.versions, or name a listed one in subscription.startingCSV. A plan covers its namespace, so any other Subscription there needs an enforced OperatorPolicy too.")
	case m.next().Field == "spec.upgradeApproval":
		return m.quoting(unmet, "has upgradesAvailable: NonCompliant, and upgradeApproval: None approves no upgrade").
			try("Set upgradeApproval to Automatic, or upgradesAvailable to Compliant.")
	}
	return m.quoting(unmet, "has not approved its InstallPlan").try("Check that %s runs, and may write InstallPlans.", m.policy.controllers())
}

// awaitsOwnOperator reports whether a mismatch only follows from the fault of the policy's own OperatorPolicy:
// it is in the status of that, or for want of a kind that it has yet to bring.
func (m mismatch) awaitsOwnOperator() bool {
	lacksKind := m.Problem == history.NotServed && providesKind(m.Object.Kind)(m.policy.root)
	checksState := m.Object.Kind == api.OperatorPolicy.Name && m.Object.Namespace != "" && m.InStatus()
	return (lacksKind || checksState) && slices.ContainsFunc(m.policy.Probe.Mismatches, isOfOperatorPolicy)
}
