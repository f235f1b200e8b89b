package scenarios

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// A revision from git is read in a temporary folder. These put the repository's own paths in its place.

// shown returns a text with paths as they are from the working folder.
func (r *revision) shown(text string) string {
	if r.checkout == "" || !strings.Contains(text, r.checkout) {
		return text
	}
	here := linkless(".")
	if inside, err := filepath.Rel(r.top, here); err == nil && filepath.IsLocal(inside) && inside != "." {
		text = strings.ReplaceAll(text, filepath.Join(r.checkout, inside)+"/", "")
	}
	top, err := filepath.Rel(here, r.top)
	if err != nil {
		top = r.top
	}
	return strings.NewReplacer(r.checkout+"/", strings.TrimPrefix(top+"/", "./"), r.checkout, top).Replace(text)
}

func (r *revision) shownIn(err error) error {
	var problems yamlfile.Problems
	if !errors.As(err, &problems) {
		return errors.New(r.shown(err.Error()))
	}
	r.showProblems(problems)
	return problems
}

// blame says which revision an error is about.
func (r *revision) blame(err error) error {
	err = r.shownIn(err)
	separator := " "
	if strings.Contains(err.Error(), "\n") {
		separator = "\n"
	}
	return fmt.Errorf("with the %s revision, %s:%s%w", r.role, r.name(), separator, err)
}

func (r *revision) showProblems(problems yamlfile.Problems) {
	for i := range problems {
		r.show(&problems[i].File, &problems[i].Cause, &problems[i].Hint)
	}
}

func (r *revision) show(texts ...*string) {
	for _, text := range texts {
		*text = r.shown(*text)
	}
}

// showIn covers all of a plan that a run may show.
func (r *revision) showIn(p *plan.Plan) {
	if r.checkout == "" {
		return
	}
	p.Resolved = strings.ReplaceAll(p.Resolved, r.checkout, r.top)
	r.showProblems(p.Warnings)
	for i := range p.Remarks {
		r.show(&p.Remarks[i].At.File, &p.Remarks[i].Message, &p.Remarks[i].Try)
	}
	for i := range p.Supplied {
		r.show(&p.Supplied[i].At.File, &p.Supplied[i].Message)
	}
	r.showManifests(p.Manifests)
	if p.Change != nil {
		r.showManifests(p.Change.Revision)
	}
}

func (r *revision) showManifests(manifests []manifest.Manifest) {
	for i := range manifests {
		m := &manifests[i]
		r.show(&m.At.File)
		for object, at := range m.Inner {
			r.show(&at.File)
			m.Inner[object] = at
		}
	}
}
