// Package sitegen turns a SiteConfig into the ClusterInstances that install the same clusters, with the objects that
// the real generator makes beside them. It fails where that generator fails. Every field keeps the SiteConfig's own line.
package sitegen

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// Generated is the annotation of every object that comes from a SiteConfig.
const Generated = "ran.openshift.io/ztp-gitops-generated"

const v1, v2 = "ran.openshift.io/v1", "ran.openshift.io/v2"

// Input is where a SiteConfig's files are found.
type Input struct {
	Files manifest.Files
	// Dir is the kustomization's folder, from which the SiteConfig's paths count.
	Dir string
	// SourceCRs returns the path of a name, such as "extra-manifest", in the generator image's source-crs, or "" if snosim has none.
	SourceCRs func(name string) string
}

// conversion is the work on one cluster.
type conversion struct {
	Input
	*cluster
	config *siteConfig
	// site is the SiteConfig's spec, as the generator reads it.
	site     *yamlfile.Node
	notes    []manifest.Note
	problems *yamlfile.Problems
}

// Convert returns for each cluster a Namespace, a ConfigMap of extra manifests, the siteConfigMap if there is one,
// and a ClusterInstance, which carries the notes. It does not change the document.
func Convert(document *yamlfile.Node, in Input) ([]manifest.Manifest, error) {
	var problems yamlfile.Problems
	r := reader{problems: &problems, ignored: map[*yamlfile.Node][]manifest.Note{}}
	document = r.read(document, reflect.TypeFor[siteConfig](), "")
	var config siteConfig
	yamlfile.Decode(document, &config, &problems)
	if config.APIVersion != v1 && config.APIVersion != v2 {
		problems.Add(document.Locate("apiVersion"), fmt.Sprintf("a SiteConfig has no apiVersion %.100q", config.APIVersion), "it has "+v1+" and "+v2)
	}
	if problems != nil {
		return nil, problems
	}
	if len(config.Spec.Clusters) == 0 {
		return nil, noClusters(document, r.ignored[nil])
	}
	var all []manifest.Manifest
	for i, written := range document.List("spec", "clusters") {
		c := conversion{Input: in, cluster: &config.Spec.Clusters[i], config: &config, site: document.Get("spec"), problems: &problems}
		c.written = written
		c.notes = slices.Concat(r.ignored[nil], r.ignored[written])
		c.fillDefaults()
		if c.check(config.Spec.Clusters[:i]) {
			all = append(all, c.objects()...)
		}
	}
	if problems != nil {
		return nil, problems
	}
	return all, nil
}

// noClusters refuses a SiteConfig whose list of clusters is misspelt. One that is merely empty makes nothing.
func noClusters(document *yamlfile.Node, ignored []manifest.Note) error {
	if ignored == nil || document.Get("spec", "clusters") != nil {
		return nil
	}
	return yamlfile.Problems{{Position: ignored[0].At, Cause: "this SiteConfig has no spec.clusters, and a field that the generator ignores", Hint: "check its spelling and its indentation"}}
}

func (c *conversion) note(class string, at yamlfile.Position, message, try string) {
	c.notes = append(c.notes, manifest.Note{Class: class, Message: message, Try: try, At: at})
}
