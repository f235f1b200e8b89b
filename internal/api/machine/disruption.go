package machine

import (
	_ "embed"
	"path"
	"slices"
	"sync"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Configuration is the kind that holds a nodeDisruptionPolicy.
var Configuration = kube.NewKind("operator.openshift.io/v1", "MachineConfiguration", "", false)

// disruptionPolicy says what follows a change of a file, a unit or the SSH keys.
type disruptionPolicy struct {
	Files  []disruption `json:"files"`
	Units  []disruption `json:"units"`
	SSHKey disruption   `json:"sshkey"`
}

type disruption struct {
	Path    string   `json:"path"`
	Name    string   `json:"name"`
	Actions []action `json:"actions"`
}

type action struct {
	Type string `json:"type"`
}

type machineConfigurationSpec struct {
	Policy disruptionPolicy `json:"nodeDisruptionPolicy"`
}

//go:embed disruption.yaml
var disruptionText []byte

var defaultPolicy = sync.OnceValue(func() (policy disruptionPolicy) {
	yamlfile.MustDecode("disruption.yaml", disruptionText, &policy)
	return policy
})

// policyOf returns a cluster's own entries, and after them the default ones.
func policyOf(cluster kube.Reader) disruptionPolicy {
	policy, object := defaultPolicy(), cluster.Get(Configuration, kube.Key{Name: "cluster"})
	if object == nil || ReleaseOf(cluster) < disruptionPolicies {
		return policy
	}
	own := kube.As[machineConfigurationSpec](object.Spec).Policy
	policy.Files = slices.Concat(own.Files, policy.Files)
	policy.Units = slices.Concat(own.Units, policy.Units)
	if len(own.SSHKey.Actions) > 0 {
		policy.SSHKey = own.SSHKey
	}
	return policy
}

// Premature returns the cluster's nodeDisruptionPolicy if it has entries, and the release does not read them.
func Premature(cluster kube.Reader) []history.Ignored {
	object := cluster.Get(Configuration, kube.Key{Name: "cluster"})
	if object == nil || ReleaseOf(cluster) >= disruptionPolicies {
		return nil
	}
	own := kube.As[machineConfigurationSpec](object.Spec).Policy
	if len(own.Files)+len(own.Units)+len(own.SSHKey.Actions) == 0 {
		return nil
	}
	return []history.Ignored{{Object: history.RefOf(object), Why: history.Premature}}
}

func (p disruptionPolicy) reboots(change setting) bool {
	covering := p.covering(change)
	return covering == nil || slices.Contains(covering.Actions, action{"Reboot"})
}

// covering returns the entry for a change, or nil. For a file it is that of the longest path.
func (p disruptionPolicy) covering(change setting) *disruption {
	switch change.section {
	case users:
		return &p.SSHKey
	case units:
		return find(p.Units, func(d disruption) bool { return d.Name == change.entry })
	case files:
		for at := path.Clean(change.entry); at != "/" && at != "."; at = path.Dir(at) {
			if found := find(p.Files, func(d disruption) bool { return path.Clean(d.Path) == at }); found != nil {
				return found
			}
		}
	}
	return nil
}

func find(entries []disruption, wanted func(disruption) bool) *disruption {
	if at := slices.IndexFunc(entries, wanted); at >= 0 {
		return &entries[at]
	}
	return nil
}
