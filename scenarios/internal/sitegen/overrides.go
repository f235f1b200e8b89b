package sitegen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
)

// The kinds that the generator makes, and so those that crTemplates may name.
var (
	nodeKinds    = []string{"BareMetalHost", "HostFirmwareSettings", "NMStateConfig"}
	clusterKinds = slices.Concat(nodeKinds, []string{
		"AgentClusterInstall", "ClusterDeployment", "ConfigMap", "InfraEnv", "KlusterletAddonConfig", "ManagedCluster", "Namespace",
	})
)

// overrides reads the files that crTemplates and biosConfigRef name, and returns the templates of the cluster by kind.
func (c *conversion) overrides() map[string]*yamlfile.Node {
	templates := map[string]*yamlfile.Node{}
	for _, field := range inherited("crTemplates", c.site, c.written) {
		templates[field.Key] = c.override(field, clusterKinds)
	}
	for _, n := range c.written.List("nodes") {
		for _, field := range inherited("crTemplates", n) {
			c.override(field, nodeKinds)
		}
		for _, field := range inherited("biosConfigRef", c.site, c.written, n) {
			if field.Value.Text() != "" {
				c.firstDocument(field.Value) // firmware settings change no rollout, but their file must be there
			}
		}
	}
	return templates
}

// inherited returns the entries of a map that several levels may have. The last level that has a key wins.
func inherited(key string, levels ...*yamlfile.Node) []yamlfile.Field {
	var merged yamlfile.Node
	for _, level := range levels {
		if entries := level.Get(key); entries != nil {
			for _, field := range entries.Fields {
				merged.Set(field.Key, field.Value)
			}
		}
	}
	return merged.Fields
}

func (c *conversion) override(field yamlfile.Field, kinds []string) *yamlfile.Node {
	if !slices.Contains(kinds, field.Key) {
		c.problems.Add(field.At, fmt.Sprintf("crTemplates cannot override %.100q here", field.Key), yamlfile.Suggest(field.Key, kinds))
		return nil
	}
	template := c.firstDocument(field.Value)
	if template == nil {
		return nil
	}
	if kind := template.Text("kind"); kind != field.Key {
		c.problems.Add(field.At, fmt.Sprintf("the template for %s has the kind %.100q", field.Key, kind), "")
		return nil
	}
	message := fmt.Sprintf("Nothing acts on the crTemplates entry for %s: the cluster gets the usual one.", field.Key)
	if part := actedParts[field.Key]; part != "" {
		message = fmt.Sprintf("Of the crTemplates entry for %s, nothing is acted on but %s.", field.Key, part)
	}
	c.note(result.ClassUnmodelled, field.At, message, "")
	return template
}

// actedParts are the parts of an override that decide which policies a cluster gets.
var actedParts = map[string]string{"ManagedCluster": "its labels", "KlusterletAddonConfig": "whether policyController is enabled"}

// firstDocument reads the file that a field names. It returns nil after a problem.
func (c *conversion) firstDocument(name *yamlfile.Node) *yamlfile.Node {
	documents, err := c.Files.Documents(manifest.PathFrom(c.Dir, name.Text()))
	c.problems.Take(name.Position, err)
	switch {
	case err != nil:
		return nil
	case len(documents) == 0:
		return yamlfile.NewMap(name.Position)
	}
	return documents[0]
}

// overriddenLabels returns the labels of a ManagedCluster's template: the cluster's own, or a map whose values may each name a field.
func (c *conversion) overriddenLabels(template *yamlfile.Node) *yamlfile.Node {
	written := template.Get("metadata", "labels")
	if strings.Trim(written.Text(), "{ }") == ".Cluster.ClusterLabels" {
		return c.written.Get("clusterLabels")
	}
	if !written.IsMap() {
		return nil
	}
	labels := yamlfile.NewMap(written.Position)
	for _, field := range written.Fields {
		value := field.Value.Text()
		if strings.HasPrefix(value, "{{") {
			var err error
			value, err = execute(field.Key, value, map[string]any{"Cluster": c.cluster, "Site": c.config.Spec})
			c.problems.Take(field.At, err)
		}
		labels.Set(field.Key, yamlfile.NewText(field.At, value))
	}
	return labels
}
