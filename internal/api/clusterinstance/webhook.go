package clusterinstance

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// The condition that follows a ClusterInstance's install, and its reason while that runs.
const (
	Provisioned = "Provisioned"
	InProgress  = "InProgress"
)

// The fields that may change once a cluster is installed, and those that a reinstall adds.
var (
	mutableOfNode      = []string{"extraAnnotations", "extraLabels", "suppressedManifests", "pruneManifests"}
	mutableOfCluster   = append([]string{"clusterImageSetNameRef", "holdInstallation", "nodes"}, mutableOfNode...)
	reinstalledOfNode  = []string{"bmcAddress", "bootMACAddress", "nodeNetwork/interfaces", "rootDeviceHints"}
	reinstalledCluster = []string{"reinstall"}
)

// Admit stands for the webhooks that a site meets: the SiteConfig operator's, and for a new host the baremetal operator's.
// It returns "" or the objection. old is nil for a creation.
func Admit(old, next *kube.Object) string {
	if next.Kind == api.BareMetalHost.Name && old == nil {
		return api.CheckHost(next)
	}
	var err error
	switch {
	case next.Kind != api.ClusterInstance.Name:
	case old == nil:
		err = admitNew(Of(next))
	case !old.Deleting() && !old.Spec.Equal(next.Spec):
		progress := kube.As[api.InstanceStatus](old.Status).Conditions.Get(Provisioned).Reason
		err = admitChange(decode(old.Spec), decode(next.Spec), progress)
	}
	if err == nil {
		return ""
	}
	return `admission webhook "clusterinstances.siteconfig.open-cluster-management.io" denied the request: ` + err.Error()
}

func admitNew(spec *Spec) error {
	if spec.Reinstall != nil {
		return errors.New("reinstall spec cannot be set during initial installation")
	}
	return admitValid(spec)
}

func admitValid(spec *Spec) error {
	if err := Check(spec); err != nil {
		return fmt.Errorf("validation failed: %w", err)
	}
	return nil
}

func admitChange(old, next *Spec, progress string) error {
	switch {
	case next.HoldInstallation && !old.HoldInstallation:
		return errors.New("holdInstallation can only be set to true during creation, not during updates")
	case progress == InProgress && !old.HoldInstallation && changed(old, next, nil) != nil:
		return errors.New("spec update not allowed during provisioning or cluster reinstalls")
	case progress == api.Completed:
		if err := admitOnceInstalled(old, next); err != nil {
			return fmt.Errorf("invalid spec changes detected: %w", err)
		}
	}
	return admitValid(next)
}

// admitOnceInstalled lets nodes come and go, and holds those that stay, known by their names, to their fields.
func admitOnceInstalled(old, next *Spec) error {
	ofNode, ofCluster := mutableOfNode, mutableOfCluster
	if next.Reinstall != nil {
		ofNode = slices.Concat(ofNode, reinstalledOfNode)
		ofCluster = slices.Concat(ofCluster, reinstalledCluster)
	}
	var refused []string
	for _, node := range next.Nodes {
		at := slices.IndexFunc(old.Nodes, func(before Node) bool { return before.HostName == node.HostName })
		if at < 0 {
			continue
		}
		for _, path := range changed(&old.Nodes[at], &node, ofNode) {
			refused = append(refused, fmt.Sprintf("node %s: unauthorized change to %s", node.HostName, path))
		}
	}
	if refused != nil {
		return fmt.Errorf("detected unauthorized node modifications: %v", refused)
	}
	if paths := changed(old, next, ofCluster); paths != nil {
		return fmt.Errorf("detected unauthorized changes in immutable fields: %s", strings.Join(paths, ", "))
	}
	return nil
}

// changed returns the paths, such as /proxy/noProxy, at which two values differ, less the mutable fields.
func changed[T any](old, next *T, mutable []string) (paths []string) {
	var compare func(path string, a, b any)
	compare = func(path string, a, b any) {
		switch {
		case reflect.DeepEqual(a, b) || slices.Contains(mutable, strings.TrimPrefix(path, "/")):
		case kube.Map(a) == nil || kube.Map(b) == nil:
			paths = append(paths, path)
		default:
			for _, key := range kube.Keys(kube.Union(kube.Map(a), kube.Map(b))) {
				compare(path+"/"+key, kube.At(a, key), kube.At(b, key))
			}
		}
	}
	compare("", kube.Of(*old).Tree(), kube.Of(*next).Tree())
	return paths
}
