package scenarios

import (
	"fmt"

	"github.com/snosim/snosim/internal/input/fetch"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/scenarios/internal/gitops"
)

// rendererWith returns what builds folders with these source-crs, which it fetches if they are addresses.
func rendererWith(sourceCRs []plan.Path) (gitops.Renderer, error) {
	renderer := gitops.Renderer{Files: files}
	var problems yamlfile.Problems
	for _, path := range sourceCRs {
		source, err := sourceOf(path)
		problems.Take(path.At, err)
		renderer.SourceCRs = append(renderer.SourceCRs, source)
	}
	return renderer, problems.Err()
}

func sourceOf(path plan.Path) (gitops.Source, error) {
	if fetch.IsAddress(path.Text) {
		dir, err := fetch.Folder(path.Text)
		return gitops.Source{Dir: dir, Address: fetch.Shown(path.Text)}, err
	}
	if !files.IsDir(path.Beside()) {
		return gitops.Source{}, fmt.Errorf("the source-crs %s are not a folder, oci://IMAGE or git+URL#REF:PATH", fetch.Shown(path.Text))
	}
	return gitops.Source{Dir: path.Beside()}, nil
}

// render returns the objects of files and folders. Without the source-crs that were named it builds nothing, as all that it found would follow from that.
func (l *loader) render(roots ...gitops.Root) ([]manifest.Manifest, error) {
	renderer, err := rendererWith(l.SourceCRs)
	if err != nil {
		return nil, err
	}
	return renderer.Render(roots...)
}

// Build returns the objects that a hub would get from files, folders or built-in profiles. It is for snosim's own packages.
func Build(paths, sourceCRs []string) ([]manifest.Manifest, error) {
	var sources []plan.Path
	for _, text := range sourceCRs {
		sources = append(sources, plan.Path{Text: text})
	}
	var roots []gitops.Root
	for _, path := range paths {
		located, err := locatePolicies(plan.Path{Text: path})
		if err != nil {
			return nil, err
		}
		roots = append(roots, gitops.Root{Path: located})
	}
	renderer, err := rendererWith(sources)
	if err != nil {
		return nil, err
	}
	return renderer.Render(roots...)
}
