package sitegen

import (
	"encoding/base64"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// addWorkloadPartitioning fills the folder's three files in for each node of an SNO that has a cpuset.
func (c *conversion) addWorkloadPartitioning(found extras, folder string, at yamlfile.Position) {
	if c.ClusterType != singleNode || !c.Files.IsDir(folder) {
		return
	}
	for _, n := range c.Nodes {
		if n.Cpuset == "" {
			continue
		}
		encoded := func(name string) string {
			text := strings.ReplaceAll(c.textOf(filepath.Join(folder, name), at), "$cpuset", n.Cpuset)
			return base64.StdEncoding.EncodeToString([]byte(text))
		}
		path := filepath.Join(folder, "03-workload-partitioning.yaml")
		blanks := strings.NewReplacer("$crio", encoded("crio.conf"), "$k8s", encoded("kubelet.conf"), "$mcp", n.Role)
		c.add(found, "03-"+n.Role+"-workload-partitioning.yaml", path, blanks.Replace(c.textOf(path, at)), true)
	}
}

const roleLabel = "machineconfiguration.openshift.io/role"

// mergeMachineConfigs leaves one MachineConfig for each role in place of those that are not kept apart.
func mergeMachineConfigs(found extras) {
	specs := map[string]any{}
	for _, name := range kube.Keys(found) {
		if e := found[name]; !e.apart && kube.Text(e.tree, "kind") == "MachineConfig" {
			role := kube.Text(e.tree, "metadata", "labels", roleLabel)
			specs[role] = joined(specs[role], e.tree["spec"])
			delete(found, name)
		}
	}
	for role, spec := range specs {
		name := "predefined-extra-manifests-" + role
		found[name+".yaml"] = extra{tree: map[string]any{
			"apiVersion": "machineconfiguration.openshift.io/v1", "kind": "MachineConfig", "spec": spec,
			"metadata": map[string]any{"name": name, "labels": map[string]any{roleLabel: role}},
		}}
	}
}

// joined merges maps and appends lists. Of two other values the later wins.
func joined(earlier, later any) any {
	switch later := later.(type) {
	case nil:
		return earlier
	case []any:
		return slices.Concat(kube.List(earlier), later)
	case map[string]any:
		merged := kube.Copy(kube.Map(earlier))
		for key, value := range later {
			merged[key] = joined(merged[key], value)
		}
		return merged
	}
	return later
}
