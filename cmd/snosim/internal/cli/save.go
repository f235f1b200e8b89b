package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/snosim/snosim/reports"
)

// writeReports finishes the folder of a run that has just ended. If that fails, as on a full disk, it
// leaves nothing that could be read as a verdict, and keeps the history only if that is whole.
func writeReports(dir string) (*savedRun, error) {
	run, err := judge(dir)
	if err == nil && run.Damage != "" {
		err = errors.New("its history was not written to the end")
	}
	if err != nil {
		return nil, unsaved(dir, err)
	}
	if err := reports.Write(dir, run.Review, run.defects...); err != nil {
		err = fmt.Errorf("cannot write the reports: %w (make room, then: %s)", err, commandLine("snosim", "report", dir))
		return nil, errors.Join(err, os.RemoveAll(filepath.Join(dir, resultFile)))
	}
	return run, nil
}

// unsaved takes back the files of a run that could not be saved, and returns the error to show.
func unsaved(dir string, cause error) error {
	err := fmt.Errorf("cannot save the run in %s: %w (make room there, or choose another --out)", dir, cause)
	return errors.Join(err, remove(append(filesIn(dir, ofRun), dumpsIn(dir)...)))
}
