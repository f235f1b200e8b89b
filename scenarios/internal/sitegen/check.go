package sitegen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/coreos/go-systemd/v22/unit"

	"github.com/snosim/snosim/internal/result"
)

const master, singleNode = "master", "sno"

func (c *conversion) fillDefaults() {
	c.NetworkType = cmp.Or(c.NetworkType, "OVNKubernetes")
	c.ClusterImageSetNameRef = cmp.Or(c.ClusterImageSetNameRef, c.config.Spec.ClusterImageSetNameRef)
	for i := range c.Nodes {
		n := &c.Nodes[i]
		n.Role = cmp.Or(n.Role, master)
		n.BootMode = cmp.Or(n.BootMode, "UEFI")
		n.IronicInspect = cmp.Or(n.IronicInspect, "enabled")
		n.AutomatedCleaningMode = cmp.Or(n.AutomatedCleaningMode, "disabled")
		if n.Role == master {
			c.NumMasters++
		}
	}
	c.ClusterType = singleNode
	if c.NumMasters > 1 {
		c.ClusterType = "standard"
		c.NumWorkers = len(c.Nodes) - c.NumMasters
	}
}

// check notes what the generator refuses of a cluster that follows the earlier ones, and reports whether there was nothing.
func (c *conversion) check(earlier []cluster) bool {
	before := len(*c.problems)
	bad := func(cause, hint string, path ...any) { c.problems.Add(c.written.Locate(path...), cause, hint) }
	switch {
	case c.ClusterName == "":
		bad("missing cluster name: each of spec.clusters needs a clusterName", "")
	case slices.ContainsFunc(earlier, func(other cluster) bool { return other.ClusterName == c.ClusterName }):
		bad(fmt.Sprintf("repeated cluster name %.100q", c.ClusterName), "", "clusterName")
	}
	if c.ClusterImageSetNameRef == "" {
		bad("clusterImageSetNameRef cannot be empty in both the site and the cluster", "")
	}
	if c.NumMasters == 0 {
		bad("the number of masters must be 1 or more", "a node without a role is a master", "nodes")
	}
	if !slices.Contains([]string{"", "None", "AllNodes"}, c.CPUPartitioning) {
		bad(fmt.Sprintf("cpuPartitioningMode %.100q is not valid", c.CPUPartitioning), "it is None or AllNodes", "cpuPartitioningMode")
	}
	if c.InstallConfigOverrides != "" && json.Unmarshal([]byte(c.InstallConfigOverrides), new(map[string]any)) != nil {
		bad("installConfigOverrides is not a JSON object", "", "installConfigOverrides")
	}
	for i, n := range c.Nodes {
		if n.IronicInspect != "enabled" && n.IronicInspect != "disabled" {
			bad("ironicInspect must be either disabled or enabled", "", "nodes", i, "ironicInspect")
		}
		if n.DiskPartition != nil && c.ClusterType != singleNode {
			message := "A SiteConfig generator that knows diskPartition refuses it in a cluster with several masters."
			c.note(result.ClassRejected, c.written.Locate("nodes", i, "diskPartition"), message, "Use ignitionConfigOverride.")
		}
		for _, d := range n.DiskPartition {
			for j := range d.Partitions {
				c.settlePartition(&d.Partitions[j])
			}
		}
	}
	return len(*c.problems) == before
}

// leastStart leaves room for the root partition, in MiB.
const leastStart = 25000

func (c *conversion) settlePartition(p *partition) {
	if p.Start < leastStart || p.Size <= 0 || !path.IsAbs(p.MountPoint) {
		c.problems.Add(p.At, fmt.Sprintf("a partition needs a start of at least %d, a positive size and an absolute mount_point", leastStart), "")
		return
	}
	p.MountPoint = path.Clean(p.MountPoint)
	p.FileSystemFormat = cmp.Or(p.FileSystemFormat, "xfs")
	p.Label = strings.ReplaceAll(p.MountPoint[1:], "/", "-")
	p.MountFileName = unit.UnitNamePathEscape(p.MountPoint) + ".mount"
}
