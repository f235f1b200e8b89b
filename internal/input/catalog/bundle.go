package catalog

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

type bundleBlob struct {
	Image      string `json:"image"`
	Properties []struct {
		Type  string          `json:"type"`
		Value json.RawMessage `json:"value"`
	} `json:"properties"`
}

// property has the fields of all the types of property that are read.
type property struct {
	PackageName     string              `json:"packageName"`
	Group           string              `json:"group"`
	Version         string              `json:"version"`
	Kind            string              `json:"kind"`
	InstallModes    []api.InstallMode   `json:"installModes"`
	CRDDescriptions api.CRDDescriptions `json:"crdDescriptions"`
	Annotations     suggestion          `json:"annotations"`
	Data            []byte              `json:"data"`
}

type suggestion struct {
	Namespace string `json:"operatorframework.io/suggested-namespace"`
}

var propertyTypes = []string{"olm.package", "olm.gvk", "olm.csv.metadata", "olm.bundle.object", "olm.package.required", "olm.gvk.required"}

func (r *reader) readBundle(at place, h heading, document []byte) *Bundle {
	var blob bundleBlob
	r.decode(at, document, &blob)
	b := &Bundle{Name: h.Name, Package: h.Package, Image: blob.Image}
	var versions, provided []property
	for _, written := range blob.Properties {
		var p property
		if !slices.Contains(propertyTypes, written.Type) || !r.decode(at, written.Value, &p) {
			continue
		}
		switch written.Type {
		case "olm.package":
			versions = append(versions, p)
		case "olm.gvk":
			provided = append(provided, p)
		case "olm.csv.metadata":
			b.InstallModes, b.Owned, b.Namespace = p.InstallModes, p.CRDDescriptions.Owned, p.Annotations.Namespace
		case "olm.bundle.object":
			r.takeObject(at, b, p.Data)
		default:
			b.Requires = append(b.Requires, p.PackageName+p.Kind)
		}
	}
	for _, p := range provided {
		b.provide(p)
	}
	r.takeVersion(at, b, versions)
	return b
}

func (r *reader) takeVersion(at place, b *Bundle, versions []property) {
	if len(versions) != 1 {
		r.fail(at, fmt.Sprintf("the bundle %s has %d properties of the type olm.package, and needs one", b.Name, len(versions)), "")
		return
	}
	if name := versions[0].PackageName; name != b.Package {
		r.fail(at, fmt.Sprintf("the bundle %s is of the package %s, and its property olm.package says %q", b.Name, b.Package, name), "")
	}
	var err error
	b.Version, err = semver.Parse(versions[0].Version)
	if err != nil {
		r.fail(at, fmt.Sprintf("the version %q of the bundle %s is not a semantic version", versions[0].Version, b.Name), "as in 1.2.0")
	}
}

// provide adds a kind that no description names. Its plural is guessed.
func (b *Bundle) provide(p property) {
	described := slices.ContainsFunc(b.Owned, func(o api.OwnedCRD) bool {
		_, group, _ := strings.Cut(o.Name, ".")
		return o.Kind == p.Kind && o.Version == p.Version && group == p.Group
	})
	if !described {
		kind := kube.NewKind(p.Group+"/"+p.Version, p.Kind, "", true)
		b.Owned = append(b.Owned, api.OwnedCRD{Name: kind.Plural + "." + p.Group, Version: p.Version, Kind: p.Kind})
	}
}

// takeObject reads one of the manifests that an older catalog holds whole.
func (r *reader) takeObject(at place, b *Bundle, text []byte) {
	var head struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
	}
	switch err := json.Unmarshal(text, &head); {
	case err != nil:
		r.fail(at, fmt.Sprintf("an olm.bundle.object of the bundle %s is not JSON: %v", b.Name, err), "")
	case head.Kind == api.CSV.Name:
		r.takeCSV(at, b, text)
	case head.Kind == api.CRD.Name && head.APIVersion == api.CRD.APIVersion:
		if crd := r.readCRD(at, b, text); crd != nil {
			b.CRDs = append(b.CRDs, crd)
		}
	}
}

func (r *reader) takeCSV(at place, b *Bundle, text []byte) {
	var csv struct {
		Metadata struct {
			Annotations suggestion `json:"annotations"`
		} `json:"metadata"`
		Spec api.CSVSpec `json:"spec"`
	}
	r.decode(at, text, &csv)
	b.InstallModes, b.Owned, b.Namespace = csv.Spec.InstallModes, csv.Spec.CRDs.Owned, csv.Metadata.Annotations.Namespace
	for _, deployment := range csv.Spec.Install.Spec.Deployments {
		b.Deployments = append(b.Deployments, deployment.Name)
	}
}

// readCRD drops the conversion webhook, which nothing would answer.
func (r *reader) readCRD(at place, b *Bundle, text []byte) *kube.Object {
	hash := sha256.Sum256(text)
	if r.crds[hash] != nil {
		return r.crds[hash]
	}
	var written struct {
		Metadata struct {
			Name string `json:"name"`
		} `json:"metadata"`
		Spec map[string]json.RawMessage `json:"spec"`
	}
	if !r.decode(at, text, &written) {
		return nil
	}
	spec := kube.Of(kube.Without(written.Spec, "conversion")).JSON()
	r.crds[hash] = api.CRD.New("", written.Metadata.Name).WithSpec(kube.OfText(spec))
	if written.Metadata.Name == "" {
		r.fail(at, fmt.Sprintf("a CRD of the bundle %s has no name", b.Name), "")
	}
	return r.crds[hash]
}
