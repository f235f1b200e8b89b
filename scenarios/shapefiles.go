package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/secret"
)

// extraFile is one key of a ConfigMap of extra manifests.
type extraFile struct {
	number  int
	objects []manifest.Manifest
}

// extraFiles returns the extra manifests of a site. Sites that have one in common share it.
func (s *shaper) extraFiles(site *siteSpec) (found []*extraFile) {
	for _, ref := range site.Manifests {
		holder := site.need(api.ConfigMap, ref.Name)
		if holder == nil {
			continue // the hub is given an empty one
		}
		data := kube.Map(holder.Field("data"))
		for _, key := range kube.Keys(data) {
			if strings.Contains(key, ".yaml.patch") || strings.Contains(key, ".yml.patch") {
				s.remark(*holder, remark{
					class: result.ClassUnmodelled, path: fields.Path{"data", key},
					before: "A patch to the installer's own manifests is not applied, and there is one in ", after: ".",
				})
				continue
			}
			text := kube.Text(data[key])
			if s.extras[text] == nil {
				s.extras[text] = &extraFile{len(s.extras), s.readExtra(*holder, key, text)}
			}
			found = append(found, s.extras[text])
		}
	}
	return found
}

func (s *shaper) readExtra(holder manifest.Manifest, key, text string) (objects []manifest.Manifest) {
	place := placeIn(holder, key, text)
	refuse := func(err error) {
		var problems yamlfile.Problems
		if !errors.As(err, &problems) {
			problems = yamlfile.Problems{{Cause: err.Error()}}
		}
		for _, p := range problems {
			s.problems.Add(place(p.Line), fmt.Sprintf("the extra manifest %.100s: %s", key, p.Cause), p.Hint)
		}
	}
	documents, err := yamlfile.Parse(key, []byte(text))
	if err != nil {
		refuse(err)
	}
	for _, document := range manifest.Flatten(documents) {
		m, err := manifest.Of(document)
		if err != nil {
			refuse(err)
			continue
		}
		m = manifest.Manifest{Object: m.Object, At: place(m.At.Line)}
		m.Status = nil
		objects = append(objects, s.admitted(m, false)...)
	}
	return objects
}

// placeIn returns where the lines of a ConfigMap's value were written: in a file of their own, in a block, or else at the key.
func placeIn(holder manifest.Manifest, key, text string) func(line int) yamlfile.Position {
	value := holder.Source.Get("data", key)
	return func(line int) yamlfile.Position {
		switch {
		case value == nil:
			return holder.At
		case value.File != holder.At.File:
			return yamlfile.Position{File: value.File, Line: line}
		case strings.Contains(text, "\n") && value.Line > holder.Locate("data").Line:
			return yamlfile.Position{File: value.File, Line: value.Line + line}
		}
		return value.Position
	}
}

// readObjects returns a group's objects, less those that the run makes for itself.
func (s *shaper) readObjects(g *plan.Group) (objects []manifest.Manifest) {
	for _, path := range g.Objects {
		found, err := files.Read(path.Beside())
		if err == nil && len(found) == 0 {
			err = fmt.Errorf("%s holds no object", path.Beside())
		}
		s.problems.Take(path.At, err)
		for _, m := range found {
			switch {
			case api.Event.Describes(m.APIVersion, m.Kind), api.Policy.Describes(m.APIVersion, m.Kind), m.Labels[api.ParentPolicyLabel] != "":
				s.supply(m, "Policies, their templates and Events come about in the run, so no SNO starts with ", ".")
			case api.MirrorsLabel(m.Object):
				s.reviewOrigin(g, m)
			case m.Kind == api.Secret.Name && secret.Withheld(m.Tree()) && isStock(m.Object):
				s.supply(m, "The values of ", " were withheld when they were saved, so the stock SNO's are used.")
			default:
				if secret.Withheld(m.Tree()) {
					s.supply(m, "The values of ", " were withheld when they were saved, so the SNOs have stand-ins for them.")
				}
				objects = append(objects, s.admitted(m, true)...)
			}
		}
	}
	return objects
}

// reviewOrigin takes a claim that mirrors a label on the hub. The one of the name tells whose objects these are.
func (s *shaper) reviewOrigin(g *plan.Group, claim manifest.Manifest) {
	s.supply(claim, "The claims of a cluster's labels come about in the run, so no SNO starts with the given ", ".")
	if name := kube.Text(claim.Spec.Tree(), "value"); claim.Name == nameLabel && !isTemplated(name) {
		s.assumeThat(claim.At, "The objects of %s are those of the cluster %.63s, so each of its clusters has that one's ID, domain and Node. Write ${cluster} where they should differ.", g.Name, name)
	}
}

func isStock(o *kube.Object) bool {
	var plain *stock.Shape
	return slices.ContainsFunc(plain.Common(), func(own *kube.Object) bool { return own.Kind == o.Kind && own.Key() == o.Key() })
}
