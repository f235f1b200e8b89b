package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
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
	c.Flags().BoolVar(&f.overwrite, "overwrite", false, "first remove the files of the run that the folder holds, unless one is an input")
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// fileName makes a user's name safe to use as that of a file.
func fileName(name string) string {
	return fmt.Sprintf("%.80s", unsafeInName.ReplaceAllString(name, "_"))
}

// make readies the folder for a command that reads the inputs, and writes the files that writes accepts, and some clusters' dumps.
// If it refuses, it has changed nothing. undo takes back a new folder to which nothing was written.
func (f *folder) make(name string, writes func(file string) bool, inputs []string, dumped ...string) (dir string, undo func(), err error) {
	dir = f.path
	if dir == "" {
		dir = newFolder(name)
	}
	if err = f.clear(dir, writes, inputs, dumped); err != nil {
		return "", nil, err
	}
	var created []string
	for missing := dir; !exists(missing) && missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		created = append(created, missing)
	}
	undo = func() {
		for _, made := range created {
			_ = os.Remove(made) // it fails, as it should, where there is something in it
		}
	}
	if err = os.MkdirAll(dir, 0o755); err != nil {
		undo()
		err = fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		err = failure(err)
	}
	return dir, undo, err
}

func newFolder(name string) string {
	base := filepath.Join("runs", fileName(name)+time.Now().Format("-20060102-150405"))
	dir := base
	for n := 2; exists(dir); n++ {
		dir = base + "-" + strconv.Itoa(n)
	}
	return dir
}

// clear removes the old run, and what the new one would replace, so that none of it can be read as new.
func (f *folder) clear(dir string, writes func(file string) bool, inputs, dumped []string) error {
	files, folders := oldRun(dir)
	files = append(files, filesIn(dir, writes)...)
	for _, file := range files {
		if slices.ContainsFunc(inputs, func(input string) bool { return isReadFrom(input, file) }) {
			return fmt.Errorf("%s is an input, and would be replaced: choose another --out", file)
		}
	}
	if scenario := filepath.Join(dir, scenarioFile); slices.Contains(files, scenario) && !holdsRun(dir) {
		return fmt.Errorf("%s was not saved by a run, and would be replaced: choose another --out", scenario)
	}
	if err := checkDumpPlaces(dir, dumped, files); err != nil {
		return err
	}
	if taken := filesIn(dir, isOwn); len(taken) > 0 && !f.overwrite {
		return fmt.Errorf("%s already holds a run, or a file that a run would replace (%s): choose another --out, or add --overwrite", dir, filepath.Base(taken[0]))
	}
	if err := remove(files); err != nil {
		return failure(fmt.Errorf("cannot remove the old run: %w", err))
	}
	for _, sub := range folders {
		_ = os.Remove(sub) // it stays if the user has put something in it
	}
	return nil
}

func remove(files []string) error {
	for _, file := range files {
		if err := os.Remove(file); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// sameFile sees through links, and other spellings of a path.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
