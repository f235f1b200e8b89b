package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"
)

// folder is where a command writes.
type folder struct {
	path      string
	overwrite bool
}

func (f *folder) register(c *cobra.Command, usage string) {
	c.Flags().StringVar(&f.path, "out", "", usage)
	c.Flags().BoolVar(&f.overwrite, "overwrite", false, "replace the run that the folder already holds")
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// fileName makes a user's name safe to use as that of a file.
func fileName(name string) string {
	return fmt.Sprintf("%.80s", unsafeInName.ReplaceAllString(name, "_"))
}

// ownFile matches the files that snosim writes into a folder.
var ownFile = regexp.MustCompile(`^(history\.jsonl\.gz|result\.json|junit\.xml|(report|index)\.html|report\.txt|summary\.md|scenario\.yaml|metrics\.prom|` +
	`monitor_data\.csv|(suite|sweep)\.json)$`)

// make creates the folder. undo takes that back if nothing was written to it.
func (f *folder) make(name string) (dir string, undo func(), err error) {
	if dir = f.path; dir == "" {
		base := filepath.Join("runs", fileName(name)+time.Now().Format("-20060102-150405"))
		dir = base
		for n := 2; exists(dir); n++ {
			dir = base + "-" + strconv.Itoa(n)
		}
	}
	entries, _ := os.ReadDir(dir) // what is wrong with the path shows when it is made
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !ownFile.MatchString(e.Name()) })
	if len(entries) > 0 && !f.overwrite {
		return "", nil, fmt.Errorf("%s already holds a run, or a file that a run would replace (%s): choose another --out, or add --overwrite", dir, entries[0].Name())
	}
	var created []string
	for missing := dir; !exists(missing) && missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		created = append(created, missing)
	}
	if err = os.MkdirAll(dir, 0o755); err != nil {
		return "", nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	return dir, func() {
		for _, made := range created {
			_ = os.Remove(made) // it fails, as it should, where there is something in it
		}
	}, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
