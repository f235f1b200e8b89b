package manifest

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// ReadCRDs returns the CustomResourceDefinitions in a file or folder, which must hold some.
func (f Files) ReadCRDs(path string) ([]Manifest, error) {
	found, err := f.Read(path)
	found = slices.DeleteFunc(found, func(m Manifest) bool { return m.Kind != api.CRD.Name })
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%s holds no CustomResourceDefinition", path)
	}
	return found, err
}

// HubCRDs returns the CRDs at some paths, and the built-in ones of a hub's other kinds.
func HubCRDs(paths []string) ([]*kube.Object, error) {
	var problems yamlfile.Problems
	var given []*kube.Object
	for _, path := range paths {
		found, err := Files{}.ReadCRDs(path)
		problems.Take(yamlfile.Position{}, err)
		for _, m := range found {
			if api.Defined(m.Object) == nil {
				problems.Add(m.At, "the CRD serves no version", "")
			}
			given = append(given, Fresh(m.Object))
		}
	}
	return api.Definitions(api.FullHubCustom, given), problems.Err()
}
