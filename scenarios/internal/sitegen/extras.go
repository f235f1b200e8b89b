package sitegen

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// extra is one extra manifest.
type extra struct {
	tree map[string]any
	// apart keeps it out of mergeDefaultMachineConfigs.
	apart bool
	// dropped is where its file goes on after the first document, if it does.
	dropped yamlfile.Position
}

// extras holds a cluster's extra manifests by file name.
type extras map[string]extra

// extraManifests returns the data of the cluster's ConfigMap.
func (c *conversion) extraManifests() *yamlfile.Node {
	found, complete := c.gather()
	c.applyFilter(found, complete)
	if c.MergeDefaultMachineConfigs {
		mergeMachineConfigs(found)
	}
	data := map[string]string{}
	for _, name := range kube.Keys(found) {
		mark := map[string]any{"metadata": map[string]any{"annotations": map[string]any{Generated: "{}"}}}
		data[name] = yamlfile.Marshal(kube.MergePatch(found[name].tree, mark))
		if at := found[name].dropped; at.File != "" {
			message := fmt.Sprintf("The SiteConfig generator keeps only the first document of the extra manifest %s.", name)
			c.note(result.ClassRejected, at, message, "Give each object a file of its own.")
		}
	}
	return textMap(c.written.Locate("extraManifests"), data)
}

// gather returns the manifests before the filter, and whether the image's own are among them if they should be.
func (c *conversion) gather() (found extras, complete bool) {
	found = extras{}
	if c.ExtraManifests.SearchPaths != nil {
		for _, folder := range c.written.List("extraManifests", "searchPaths") {
			maps.Copy(found, c.searchFolder(manifest.PathFrom(c.Dir, folder.Value), folder.Position))
		}
		if c.ExtraManifestPath != "" {
			c.note(result.ClassRejected, c.written.Locate("extraManifestPath"), "Beside searchPaths, the SiteConfig generator ignores extraManifestPath.", "Add the folder to searchPaths.")
		}
		return found, true
	}
	defaults := ""
	if c.SourceCRs != nil {
		defaults = c.SourceCRs("extra-manifest")
	}
	if defaults != "" {
		found = c.searchFolder(defaults, c.written.Position)
	}
	c.addOwn(found)
	if defaults == "" {
		c.standInForDefaults(found)
	}
	return found, defaults != ""
}

// marketplaceFile is the one default manifest that policies are known to rely on.
const marketplaceFile = "09-openshift-marketplace-ns.yaml"

func (c *conversion) standInForDefaults(found extras) {
	if _, has := found[marketplaceFile]; !has {
		found[marketplaceFile] = extra{tree: map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": "openshift-marketplace"}}}
	}
	c.note("", c.written.Position, "The SiteConfig generator's default extra manifests are not at hand. The Namespace openshift-marketplace stands in for them: "+
		"clusters start without their MachineConfigs, those for cpuset, diskEncryption and diskPartition too, and the names in a filter were not checked. Give --source-crs.", "")
}

// addOwn adds the files of extraManifestPath, none of which is a template.
func (c *conversion) addOwn(found extras) {
	if c.ExtraManifestPath == "" {
		return
	}
	at := c.written.Locate("extraManifestPath")
	for _, path := range c.filesOf(manifest.PathFrom(c.Dir, c.ExtraManifestPath), at) {
		name := filepath.Base(path)
		if _, taken := found[name]; taken {
			c.problems.Add(at, "the pre-defined extra manifest "+name+" cannot be overwritten", "rename the file, or use extraManifests.searchPaths")
		}
		c.add(found, name, path, c.textOf(path, at), true)
	}
}

// searchFolder returns a folder's manifests, with its templates rendered for each role, and its workload partitioning.
func (c *conversion) searchFolder(folder string, at yamlfile.Position) extras {
	found := extras{}
	for _, path := range c.filesOf(folder, at) {
		text := c.textOf(path, at)
		name, isTemplate := strings.CutSuffix(filepath.Base(path), ".tmpl")
		if !isTemplate {
			c.add(found, name, path, text, false)
			continue
		}
		for _, n := range c.Nodes {
			rendered, err := execute(name, text, map[string]any{"Role": n.Role, "Data": c.cluster})
			c.problems.Take(yamlfile.Position{File: path}, err)
			if strings.TrimSpace(rendered) != "" {
				c.add(found, n.Role+"-"+name, path, rendered, true)
			}
		}
	}
	c.addWorkloadPartitioning(found, filepath.Join(folder, "workload"), at)
	return found
}

// filesOf lists a folder's files, less hidden ones.
func (c *conversion) filesOf(folder string, at yamlfile.Position) (paths []string) {
	entries, err := os.ReadDir(folder)
	var cause *fs.PathError
	if errors.As(err, &cause) {
		c.problems.Add(at, fmt.Sprintf("cannot read the extra manifests in %s: %v", folder, cause.Err), "paths count from the kustomization's folder")
	}
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

func (c *conversion) textOf(path string, at yamlfile.Position) string {
	content, err := c.Files.Bytes(path)
	c.problems.Take(at, err)
	return string(content)
}

func (c *conversion) add(found extras, name, path, text string, apart bool) {
	if text == "" {
		return
	}
	documents, err := yamlfile.Parse(path, []byte(text))
	c.problems.Take(yamlfile.Position{File: path}, err)
	if err != nil {
		return
	}
	if len(documents) == 0 || !documents[0].IsMap() {
		c.problems.Add(yamlfile.Position{File: path, Line: 1}, "this file is among the extra manifests, and holds no object", "move it out of the folder")
		return
	}
	e := extra{tree: kube.Map(documents[0].StrictTree()), apart: apart}
	if len(documents) > 1 {
		e.dropped = documents[1].Position
	}
	found[name] = e
}

func execute(name, text string, data any) (string, error) {
	parsed, err := template.New(name).Parse(text)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = parsed.Execute(&out, data)
	if err != nil {
		return "", err
	}
	return out.String(), nil
}
