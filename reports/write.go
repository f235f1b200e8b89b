package reports

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"

	"github.com/snosim/snosim/internal/result"
)

// Write writes every report of a run into its folder, or none.
func Write(dir string, review *result.Review, defects ...Defect) error {
	text, err := json.MarshalIndent(review.Result, "", "  ")
	page, pageErr := html(review, defects)
	if err = errors.Join(err, pageErr); err != nil {
		return err
	}
	files := labFiles(review, defects)
	files["result.json"] = string(text) + "\n"
	files["report.html"] = page
	files["summary.md"] = markdown(review.Result, defects)
	files["junit.xml"] = junit(junitSuiteOf(review.Result, defects))
	if review.Plan != nil {
		files["plan.md"] = PlanText(review.Result)
	}
	return WriteFiles(dir, files)
}

var runReport = regexp.MustCompile(`^(result\.json|report\.(html|txt)|(summary|plan)\.md|junit\.xml|monitor_data\.csv|` +
	`((agent|image)clusterinstalls|clustergroupupgrades-ztp-install|clusterinstances|upgrade|ibu-[0-9A-Za-z.-]*-(ibgus|ibus))-\d{8}-\d{6}\.(csv|stats)|deploy-time-\d{8}-\d{6})$`)

// OfRun reports whether a file's name is one that Write gives.
func OfRun(name string) bool { return runReport.MatchString(name) || name == noAnalysis }

// OfSuite reports whether a file's name is one that WriteSuite gives.
func OfSuite(name string) bool {
	return name == "index.html" || name == "junit.xml" || name == "summary.md"
}

// WriteFiles writes files by name. They take their places only once all are whole, so that a full
// disk leaves no half of one, and spoils none that was there.
func WriteFiles(dir string, files map[string]string) error {
	draft := func(name string) string { return filepath.Join(dir, "."+name+".new") }
	defer func() {
		for name := range files {
			_ = os.Remove(draft(name)) // it is there only after a failure
		}
	}()
	for name, content := range files {
		if err := os.WriteFile(draft(name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	for name := range files {
		if err := os.Rename(draft(name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}
