package gitops

import (
	"regexp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
)

const constraintGroup = "constraints.gatekeeper.sh"

// kyvernoPolicy matches the apiVersion and kind of Kyverno's policies.
var kyvernoPolicy = regexp.MustCompile(`^(kyverno\.io/v1 (Cluster)?|policies\.kyverno\.io/v1 (Namespaced)?(Validating|Mutating|Generating|ImageValidating))Policy$`)

// informOf returns the ConfigurationPolicies by which PolicyGenerator reports what breaks a Gatekeeper or Kyverno policy.
func informOf(p *policyEntry, object tree) []tree {
	apiVersion, ref := kube.Text(object, "apiVersion"), manifest.RefOf(object)
	switch {
	case ref.Name == "":
	case apiVersion == constraintGroup+"/v1beta1" && isOn(p.InformGatekeeper, true):
		clean := tree{"apiVersion": apiVersion, "kind": ref.Kind, "metadata": tree{"name": ref.Name}, "status": tree{"totalViolations": int64(0)}}
		denial := tree{"apiVersion": "v1", "kind": "Event", "annotations": tree{
			"constraint_action": "deny", "constraint_kind": ref.Kind, "constraint_name": ref.Name, "event_type": "violation",
		}}
		return []tree{
			informing(p, "inform-gatekeeper-audit-"+ref.Name, "musthave", clean),
			informing(p, "inform-gatekeeper-admission-"+ref.Name, "mustnothave", denial),
		}
	case kyvernoPolicy.MatchString(apiVersion+" "+ref.Kind) && isOn(p.InformKyverno, true):
		failed := func(kind string) tree {
			return tree{"apiVersion": "wgpolicyk8s.io/v1alpha2", "kind": kind, "results": []any{tree{"policy": ref.Name, "result": "fail"}}}
		}
		return []tree{informing(p, "inform-kyverno-"+ref.Name, "mustnothave", failed("ClusterPolicyReport"), failed("PolicyReport"))}
	}
	return nil
}

func informing(p *policyEntry, name, complianceType string, objects ...tree) tree {
	var wanted []any
	for _, object := range objects {
		wanted = append(wanted, tree{"complianceType": complianceType, "objectDefinition": object})
	}
	return tree{
		"apiVersion": api.ConfigurationPolicy.APIVersion, "kind": api.ConfigurationPolicy.Name, "metadata": tree{"name": name},
		"spec": tree{"remediationAction": "inform", "severity": p.Severity, "namespaceSelector": allNamespaces(), "object-templates": wanted},
	}
}
