package sitegen

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// objects returns all that one cluster becomes.
func (c *conversion) objects() (all []manifest.Manifest) {
	if !slices.Contains(c.CrSuppression, api.Namespace.Name) {
		namespace := c.object(api.Namespace, "", c.ClusterName)
		namespace.Get("metadata").Set("labels", textMap(namespace.Position, map[string]string{"name": c.ClusterName}))
		all = append(all, c.manifestOf(namespace))
	}
	if !slices.Contains(c.CrSuppression, api.ConfigMap.Name) {
		extras := c.object(api.ConfigMap, c.ClusterName, c.ClusterName)
		extras.Set("data", c.extraManifests())
		all = append(all, c.manifestOf(extras))
		all = append(all, c.siteData()...)
	}
	document := c.object(api.ClusterInstance, c.ClusterName, c.ClusterName)
	document.Set("spec", c.instanceSpec())
	c.note("", c.written.Position, "Each cluster of a SiteConfig is run as a ClusterInstance with the same settings, and findings name it so.", "")
	instance := c.manifestOf(document)
	instance.Notes = c.notes
	return append(all, instance)
}

// siteData returns the ConfigMap that v2 makes for hub templates, if it makes one.
func (c *conversion) siteData() []manifest.Manifest {
	data := c.SiteConfigMap
	if data.Name == "" && len(data.Data) == 0 {
		return nil
	}
	at := c.written.Locate("siteConfigMap")
	if c.config.APIVersion == v1 {
		c.note(result.ClassRejected, at, "A SiteConfig of "+v1+" makes no ConfigMap of its siteConfigMap.", "Set apiVersion to "+v2+".")
		return nil
	}
	document := c.object(api.ConfigMap, cmp.Or(data.Namespace, "ztp-site"), cmp.Or(data.Name, "ztp-site-"+c.ClusterName))
	document.Position = at
	take(document, c.written.Get("siteConfigMap"), "data")
	return []manifest.Manifest{c.manifestOf(document)}
}

func (c *conversion) object(kind *kube.Kind, namespace, name string) *yamlfile.Node {
	at := c.written.Locate("clusterName")
	metadata := textMap(at, map[string]string{"name": name})
	if namespace != "" {
		metadata.Set("namespace", yamlfile.NewText(at, namespace))
	}
	added := c.annotations().Get(kind.Name)
	marks := textMap(at, map[string]string{Generated: "{}"})
	if added != nil && added.Get(Generated) == nil {
		marks.Fields = append(marks.Fields, added.Fields...)
	}
	metadata.Set("annotations", marks)
	document := textMap(at, map[string]string{"apiVersion": kind.APIVersion, "kind": kind.Name})
	document.Set("metadata", metadata)
	return document
}

func (c *conversion) manifestOf(document *yamlfile.Node) manifest.Manifest {
	m, err := manifest.Of(document)
	c.problems.Take(document.Position, err)
	return m
}

// take copies those of the fields that are given and not empty, with their lines.
func take(into, from *yamlfile.Node, keys ...string) {
	if from == nil {
		return
	}
	for _, field := range from.Fields {
		empty := field.Value.Text() == "" && len(field.Value.Items)+len(field.Value.Fields) == 0
		if slices.Contains(keys, field.Key) && !empty && into.Get(field.Key) == nil {
			into.Fields = append(into.Fields, field)
		}
	}
}

func textMap(at yamlfile.Position, entries map[string]string) *yamlfile.Node {
	n := yamlfile.NewMap(at)
	for _, key := range kube.Keys(entries) {
		n.Set(key, yamlfile.NewText(at, entries[key]))
	}
	return n
}
