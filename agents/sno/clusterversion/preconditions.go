package clusterversion

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
)

// refusal returns the reason and the message of ReleaseAccepted=False, or no reason for a release that is taken.
func (p pass) refusal(target api.OpenShiftRelease, payload string) (reason, message string) {
	if shown := p.knownVersionOf(target.Image); shown != "" && shown != target.Version && !strings.HasPrefix(target.Version, shown+"-") {
		return "VerifyPayloadVersion", fmt.Sprintf(
			"Verifying payload failed %s failure=release image version %s does not match the expected upstream version %s", payload, shown, target.Version)
	}
	var failures []string
	for _, check := range preconditions {
		if reason, why := check.fails(p, target.Version); reason != "" {
			failures = append(failures, fmt.Sprintf("Precondition %q failed because of %q: %s", check.name, reason, why))
		}
	}
	if len(failures) == 0 || p.spec.DesiredUpdate.Force {
		return "", ""
	}
	if len(failures) > 1 {
		failures = slices.Insert(failures, 0, "Multiple precondition checks failed:")
	}
	return "PreconditionChecks", fmt.Sprintf("Preconditions failed for payload loaded %s: %s", payload, strings.Join(failures, "\n* "))
}

// knownVersionOf returns the version of an image that the cluster has had, or whose tag has all three numbers; else "".
func (p pass) knownVersionOf(image string) string {
	for _, entry := range p.status.History {
		if entry.Image == image {
			return entry.Version
		}
	}
	if shown := stock.VersionIn(image); strings.Count(shown, ".") >= 2 {
		return shown
	}
	return ""
}

var preconditions = []struct {
	name  string
	fails func(p pass, target string) (reason, message string)
}{
	{"ClusterVersionRollback", pass.stepBack},
	{"ClusterVersionGiantHop", pass.giantHop},
	{"ClusterVersionUpgradeable", pass.notUpgradeable},
}

// stepBack allows only the way back to the previous release of the same minor.
func (p pass) stepBack(target string) (reason, message string) {
	current := p.status.Desired.Version
	if parsed(target).GTE(parsed(current)) {
		return "", ""
	}
	at := slices.IndexFunc(p.status.History, func(entry api.UpdateEntry) bool { return entry.Version != current })
	lower := fmt.Sprintf("%s is less than the current target %s", target, current)
	switch {
	case at < 0:
		message = lower + ", and the cluster has no previous Semantic Version"
	case p.status.History[at].Version != target:
		previous := p.status.History[at]
		message = fmt.Sprintf("%s, and the only supported rollback is to the cluster's previous version %s (%s)", lower, previous.Version, previous.Image)
	case api.MinorOf(target) != api.MinorOf(current):
		message = lower + " and matches the cluster's previous version, but rollbacks that change major or minor versions are not recommended"
	default:
		return "", ""
	}
	return "LowDesiredVersion", message
}

func (p pass) giantHop(target string) (reason, message string) {
	current := p.status.Desired.Version
	if api.Ordinal(target) <= api.Ordinal(current)+1 {
		return "", ""
	}
	return "MultipleMinorVersionsUpdate", fmt.Sprintf("%s is more than one minor version beyond the current target %s", target, current)
}

// notUpgradeable holds back an upgrade to the next minor, and no other.
func (p pass) notUpgradeable(target string) (reason, message string) {
	if api.Ordinal(target) <= api.Ordinal(p.status.Desired.Version) {
		return "", ""
	}
	if p.status.UnderWay() {
		return "UpdateInProgress", "An update is already in progress and the details are in the Progressing condition"
	}
	if slices.ContainsFunc(p.spec.Overrides, func(o api.VersionOverride) bool { return o.Unmanaged }) {
		return "ClusterVersionOverridesSet", "Disabling ownership via cluster version overrides prevents updates between minor or major versions"
	}
	if gate := p.unacknowledged(); gate != "" {
		return "AdminAckRequired", fmt.Sprintf("the ConfigMap openshift-config/admin-acks does not set %s to \"true\"", gate)
	}
	for _, operator := range p.API.List(api.ClusterOperator, "") {
		if c := api.ConditionsOf(operator).Get("Upgradeable"); c.Status == api.False {
			return "ClusterOperatorsNotUpgradeable", fmt.Sprintf("Cluster operator %s should not be upgraded between minor versions: %s", operator.Name, c.Message)
		}
	}
	return "", ""
}

// shippedGates are those of the last release of each minor that has one.
var shippedGates = []string{
	"ack-4.11-kube-1.25-api-removals-in-4.12", "ack-4.12-kube-1.26-api-removals-in-4.13", "ack-4.13-kube-1.27-api-removals-in-4.14",
	"ack-4.15-kube-1.29-api-removals-in-4.16", "ack-4.18-kube-1.32-api-removals-in-4.19",
	"ack-4.19-admissionregistration-v1beta1-api-removals-in-4.20",
}

// unacknowledged returns a gate of the cluster's minor that its administrator has not signed off, or "".
// The gates of a real cluster, given among a group's objects, replace the shipped ones.
func (p pass) unacknowledged() string {
	gates := shippedGates
	if given := p.API.Get(api.ConfigMap, kube.Key{Namespace: "openshift-config-managed", Name: "admin-gates"}); given != nil {
		gates = kube.Keys(kube.Map(given.Field("data")))
	}
	var acks any
	if held := p.API.Get(api.ConfigMap, kube.Key{Namespace: "openshift-config", Name: "admin-acks"}); held != nil {
		acks = held.Field("data")
	}
	for _, gate := range gates {
		if strings.HasPrefix(gate, "ack-"+api.MinorOf(p.status.Desired.Version)+"-") && kube.Text(acks, gate) != "true" {
			return gate
		}
	}
	return ""
}
