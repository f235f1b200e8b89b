package cli

import (
	"path/filepath"
	"slices"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/scenarios"
)

// inputsOf returns the paths from which the scenario of that name was loaded. Some may name no file.
func inputsOf(name string, scenario *scenarios.Scenario) []string {
	loaded := plan.Open(scenario.Plan)
	paths := slices.Concat(extended(name), namedPaths(loaded), sourcesOf(loaded.Manifests))
	for _, action := range loaded.Actions {
		paths = append(paths, sourcesOf(action.Revision)...)
	}
	if loaded.Change != nil {
		paths = append(paths, sourcesOf(loaded.Change.Revision)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// extended returns a scenario's file, and those that it extends.
func extended(path string) (paths []string) {
	for !slices.Contains(paths, path) {
		paths = append(paths, path)
		documents, _ := manifest.Files{}.Documents(path) // a built-in scenario ends the chain
		if len(documents) > 0 && documents[0].Text("extends") != "" {
			path = plan.Path{At: documents[0].Position, Text: documents[0].Text("extends")}.Beside()
		}
	}
	return paths
}

// namedPaths returns what the scenario itself names, all of which is absolute once it is resolved.
func namedPaths(loaded *plan.Plan) (paths []string) {
	documents, _ := yamlfile.Parse(scenarioFile, []byte(loaded.Resolved)) // snosim wrote it
	for _, document := range documents {
		kube.MapText(document.Tree(), func(text string) string {
			if filepath.IsAbs(text) {
				paths = append(paths, text)
			}
			return text
		})
	}
	return paths
}

func sourcesOf(manifests []manifest.Manifest) (paths []string) {
	for _, m := range manifests {
		paths = append(paths, m.At.File)
		for _, at := range m.Inner {
			paths = append(paths, at.File)
		}
	}
	return paths
}
