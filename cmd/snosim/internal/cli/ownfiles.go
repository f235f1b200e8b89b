package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/backdrop"
	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/reports"
)

// The files that snosim writes beside the history and the reports.
const (
	scenarioFile = "scenario.yaml"
	resultFile   = "result.json"
	metricsFile  = "metrics.prom"
	suiteFile    = "suite.json"
	sweepFile    = "sweep.json"
)

func ofRun(file string) bool {
	return reports.OfRun(file) || slices.Contains([]string{history.FileName, scenarioFile, metricsFile, change.FileName, backdrop.FileName}, file)
}

func ofSuite(file string) bool { return reports.OfSuite(file) || file == suiteFile }
func ofSweep(file string) bool { return file == sweepFile }
func isOwn(file string) bool   { return ofRun(file) || ofSuite(file) || ofSweep(file) }

// filesIn returns the paths of what lies directly in a folder under a wanted name.
func filesIn(dir string, wanted func(file string) bool) (paths []string) {
	entries, _ := os.ReadDir(dir) // what is wrong with the path shows when it is made
	for _, entry := range entries {
		if wanted(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func holdsRun(dir string) bool {
	return exists(filepath.Join(dir, history.FileName)) || savedResult(dir) != nil
}

// oldRun returns the files of the run, the suite or the sweep that a folder holds, and the folders that held them, innermost first.
// A file that only has such a name, in a folder without a run, is the user's.
func oldRun(dir string) (files, folders []string) {
	entries, _ := readSuite(dir) // a damaged list names no folder
	for _, e := range entries {
		sub := filepath.Join(dir, e.Folder)
		info, err := os.Lstat(sub)
		if e.Folder != "" && e.Folder == filepath.Base(e.Folder) && !strings.Contains(e.Folder, ".") && err == nil && info.IsDir() {
			subFiles, subFolders := runFiles(sub)
			files = append(files, subFiles...)
			folders = append(append(folders, subFolders...), sub)
		}
	}
	if exists(filepath.Join(dir, suiteFile)) {
		files = append(files, filesIn(dir, ofSuite)...)
	}
	ownFiles, ownFolders := runFiles(dir)
	return slices.Concat(files, ownFiles, filesIn(dir, ofSweep)), append(folders, ownFolders...)
}

// runFiles lists the dumps first, since it is by the history that they are known.
func runFiles(dir string) (files, folders []string) {
	if !holdsRun(dir) {
		return nil, nil
	}
	files = dumpsIn(dir)
	if files != nil {
		folders = []string{filepath.Join(dir, history.DumpFolder)}
	}
	spec := savedScenario(dir)
	return append(files, filesIn(dir, func(file string) bool { return ofRun(file) || isLog(spec, file) })...), folders
}

// isLog tells the output of a controller that the scenario started from other logs.
func isLog(spec *plan.Spec, file string) bool {
	name, isLog := strings.CutSuffix(file, ".log")
	if !isLog {
		return false
	}
	if spec.RealSpokes != nil {
		for agent, c := range spec.RealSpokes.Controllers {
			if c.Command != nil && strings.HasSuffix(name, "-"+agent) {
				return true
			}
		}
	}
	return spec.Controllers[name].Command != nil
}

// savedScenario returns as much of a run's scenario as can be read. It does not load it: the files
// that it names may be gone, and this version may refuse what an earlier one accepted.
func savedScenario(dir string) *plan.Spec {
	spec := &plan.Spec{}
	documents, err := manifest.Files{}.Documents(filepath.Join(dir, scenarioFile))
	if err == nil && len(documents) == 1 {
		yamlfile.Decode(documents[0], spec, &yamlfile.Problems{})
	}
	return spec
}

// savedResult returns nil unless the folder has a result.json of snosim's.
func savedResult(dir string) *result.Result {
	saved := &result.Result{}
	text, err := os.ReadFile(filepath.Join(dir, resultFile))
	if err != nil || json.Unmarshal(text, saved) != nil || saved.FormatVersion != history.FormatVersion {
		return nil
	}
	return saved
}
