package starter

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
)

// applicationSet is the spec of an ApplicationSet.
type applicationSet struct {
	Generators []struct {
		Git struct {
			Directories []directory `json:"directories"`
		} `json:"git"`
		List struct {
			Elements []*kube.Part `json:"elements"`
		} `json:"list"`
	} `json:"generators"`
	Template struct {
		Spec *kube.Part `json:"spec"`
	} `json:"template"`
}

type directory struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude"`
}

// parameters fill an ApplicationSet's template for one Application.
type parameters map[string]string

var parameter = regexp.MustCompile(`\{\{-? *\.?([\w.]+) *-?\}\}`)

// specsOf returns the Applications that an Application or an ApplicationSet stands for, and whether those are all.
func specsOf(root string, m manifest.Manifest) (specs []*application, understood bool) {
	if m.Kind == "Application" {
		return []*application{kube.As[application](m.Spec)}, true
	}
	set := kube.As[applicationSet](m.Spec)
	understood = true
	var all []parameters
	for _, generator := range set.Generators {
		understood = understood && len(generator.Git.Directories)+len(generator.List.Elements) > 0
		all = append(all, foldersOf(root, generator.Git.Directories)...)
		for _, element := range generator.List.Elements {
			values := parameters{}
			for key, value := range element.Map() {
				values[key] = kube.Text(value)
			}
			all = append(all, values)
		}
	}
	for _, values := range all {
		filled := kube.MapText(set.Template.Spec.Tree(), values.fill)
		specs = append(specs, kube.As[application](kube.OfTree(filled)))
	}
	return specs, understood
}

func (values parameters) fill(text string) string {
	return parameter.ReplaceAllStringFunc(text, func(placeholder string) string {
		if value, known := values[parameter.FindStringSubmatch(placeholder)[1]]; known {
			return value
		}
		return placeholder
	})
}

// foldersOf runs a git generator of directories.
func foldersOf(root string, directories []directory) (all []parameters) {
	for _, from := range roots(root) {
		var included, excluded []string
		for _, d := range directories {
			matches, _ := fs.Glob(os.DirFS(from), filepath.Clean(d.Path)) // a bad pattern matches nothing
			if d.Exclude {
				excluded = append(excluded, matches...)
			} else {
				included = append(included, matches...)
			}
		}
		for _, path := range included {
			name := filepath.Base(path)
			if files.IsDir(filepath.Join(from, path)) && !slices.Contains(excluded, path) && !strings.HasPrefix(name, ".") {
				all = append(all, parameters{"path": path, "path.path": path, "path.basename": name, "path.basenameNormalized": name})
			}
		}
		if all != nil {
			break
		}
	}
	return all
}
