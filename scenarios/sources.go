package scenarios

import "github.com/snosim/snosim/scenarios/internal/gitops"

// renderer returns what builds the scenario's folders.
func (l *loader) renderer() gitops.Renderer {
	renderer := gitops.Renderer{Files: files}
	for _, folder := range l.SourceCRs {
		if renderer.SourceCRs = append(renderer.SourceCRs, folder.Beside()); !files.IsDir(folder.Beside()) {
			l.problems.Add(folder.At, folder.Beside()+" is not a folder", "")
		}
	}
	return renderer
}
