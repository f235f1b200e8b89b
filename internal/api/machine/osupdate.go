package machine

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// UpdateOS returns the writes that give each stock pool the operating system of a release. The pools then render
// and reboot as for any other change, so that a paused or degraded one holds a platform upgrade up.
func UpdateOS(cluster kube.Reader, clusterVersion *kube.Object, version string) (writes Writes) {
	for _, pool := range [...]string{Master, Worker} {
		name := "00-" + pool + "-release"
		made := Shared(bare, name+" "+version, func() *kube.Object {
			content := Content{Files: map[string]string{"/etc/os-release": "OPENSHIFT_VERSION=" + version}}
			return MadeOf(content.Config(name, map[string]string{RoleLabel: pool}), clusterVersion)
		})
		writes.Ensure(cluster, api.MachineConfig, made)
	}
	return writes
}

// NodesAreCurrent reports whether each node runs all that its pool would render now.
func NodesAreCurrent(cluster kube.Reader) bool {
	for _, node := range Nodes(cluster) {
		pool := PoolOf(cluster, node)
		if !pool.Live() {
			continue
		}
		rendering := Render(cluster, pool)
		if rendering.Fault != nil || node.Annotations[api.CurrentConfig] != rendering.Config.Name {
			return false
		}
	}
	return true
}

// Stateroot is an annotation of a Node, which no real one has. It stands for what an image-based upgrade keeps on the
// node's disk: which of its two systems it runs, or boots. A node that has only one lacks it.
const Stateroot = "snosim.io/stateroot"

// The values of Stateroot.
const (
	BootingSeed = "booting-seed"
	OnSeed      = "seed"
	BootingOld  = "booting-old"
)
