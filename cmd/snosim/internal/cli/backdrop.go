package cli

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/snosim/snosim/internal/backdrop"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/reports"
	"github.com/snosim/snosim/scenarios"
)

func backdropOf(dir string, spec *plan.Spec, r *result.Result) result.Backdrop {
	record, _ := backdrop.Read(os.DirFS(filepath.Clean(dir))) // without it, the report says that the times are the planned ones
	return result.Backdrop{
		Description: spec.Description,
		Marks:       backdrop.Marks(spec, record),
		Sources:     backdrop.Sources(r, dir, scenarios.Files()),
		InSuite:     inSuite(dir),
	}
}

func inSuite(dir string) bool {
	above, name := filepath.Split(manifest.Absolute(dir))
	entries, _ := readSuite(above) // a damaged list names no folder
	return slices.ContainsFunc(entries, func(e reports.Entry) bool { return e.Folder == name })
}
