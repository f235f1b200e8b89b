package diagnose

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
)

var testdata = os.DirFS("testdata")

func TestRules(t *testing.T) {
	t.Parallel()
	for _, name := range namesIn(book) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if err := checkFile(testdata, name+".txt", name); err != nil {
				t.Error(err)
			}
		})
	}
}

// TestTogether runs the histories that are about no one rule.
func TestTogether(t *testing.T) {
	t.Parallel()
	for _, name := range filesIn(t, "together/") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if err := checkFile(testdata, "together/"+name+".txt", ""); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestEachRuleHasAFileOfItsOwn(t *testing.T) {
	t.Parallel()
	names, files := slices.Sorted(slices.Values(namesIn(book))), filesIn(t, "")
	if diff := gocmp.Diff(names, files); diff != "" {
		t.Errorf("(-rules +files in testdata):\n%s", diff)
	}
}

func TestEveryListIsWatched(t *testing.T) {
	t.Parallel()
	watchedNames := namesIn(watched(nil))
	for _, name := range namesIn(book) {
		if !slices.Contains(watchedNames, name) {
			t.Errorf("add the list that holds %s to the function watched", name)
		}
	}
}

func filesIn(t *testing.T, folder string) (names []string) {
	t.Helper()
	paths, err := fs.Glob(testdata, folder+"*.txt")
	if len(paths) == 0 {
		t.Fatalf("no histories in testdata/%s: %v", folder, err)
	}
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(path, folder), ".txt"))
	}
	slices.Sort(names)
	return names
}

// namesIn goes by reflection, so that no list can be left out.
func namesIn(b rulebook) (names []string) {
	lists := reflect.ValueOf(b)
	for i := range lists.NumField() {
		for _, r := range lists.Field(i).Seq2() {
			names = append(names, r.FieldByName("name").String())
		}
	}
	return names
}

// checkFile runs a file's cases. A rule's file must have one in which it fires, and one in which it does not.
func checkFile(files fs.FS, path, rule string) error {
	examples, err := readExamples(files, path)
	if err != nil {
		return err
	}
	var problems []error
	for _, e := range examples {
		if err := e.check(rule); err != nil {
			problems = append(problems, fmt.Errorf("%s: %s: %w", e.at, e.title, err))
		}
	}
	for _, kind := range []string{shows, nearMiss} {
		if rule != "" && !slices.ContainsFunc(examples, func(e *example) bool { return e.kind == kind }) {
			problems = append(problems, fmt.Errorf("%s has no %q case", path, kind))
		}
	}
	return errors.Join(problems...)
}

func (e *example) check(rule string) error {
	run, err := play(e.history)
	if err != nil {
		return err
	}
	figures, fired := run.Figures(), map[string]bool{}
	watched(fired).findings(run, figures)
	found := Findings(run, figures)
	switch {
	case e.kind != plain && rule == "":
		err = fmt.Errorf("only a rule's file has a %q case", e.kind)
	case e.kind == shows && !fired[rule]:
		err = fmt.Errorf("%s does not fire", rule)
	case e.kind == nearMiss && fired[rule]:
		err = fmt.Errorf("%s fires", rule)
	}
	return cmp.Or(compare(e.wanted, found), err, checkAccounts(figures, found))
}

// watched returns a copy of the book that notes which rules fire.
func watched(fired map[string]bool) rulebook {
	return rulebook{
		life:       watchRules(book.life, fired),
		lastResort: watchRules(book.lastResort, fired),
		upgrade:    watchRules(book.upgrade, fired),
		writes:     watchRules(book.writes, fired),
		rollout:    watchRules(book.rollout, fired),
		policy:     watchRules(book.policy, fired),
		mismatch:   watchRules(book.mismatch, fired),
		remarks:    watchRules(book.remarks, fired),
		reach:      watchSurveys(book.reach, fired),
		standing:   watchSurveys(book.standing, fired),
		asides:     watchSurveys(book.asides, fired),
	}
}

func watchRules[Subject any](list rules[Subject], fired map[string]bool) (copied rules[Subject]) {
	for _, r := range list {
		copied = append(copied, rule[Subject]{r.name, func(subject Subject) *symptom {
			s := r.find(subject)
			fired[r.name] = fired[r.name] || s != nil
			return s
		}})
	}
	return copied
}

func watchSurveys(list surveys, fired map[string]bool) (copied surveys) {
	for _, s := range list {
		copied = append(copied, survey{s.name, func(where scope) []*symptom {
			found := s.find(where)
			fired[s.name] = fired[s.name] || len(found) > 0
			return found
		}})
	}
	return copied
}
