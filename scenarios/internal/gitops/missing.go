package gitops

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
)

// missingSource is a source-cr that a build in dir named and nothing has.
type missingSource struct {
	at        yamlfile.Position
	dir, name string
}

// fewMissing is how many missing files may still be slips of the hand.
const fewMissing = 3

// tellMissing makes one message of all the source-crs that were not found.
func (j *job) tellMissing() yamlfile.Problems {
	if j.missing == nil {
		return nil
	}
	var names []string
	for _, m := range j.missing {
		if !slices.Contains(names, m.name) {
			names = append(names, m.name)
		}
	}
	if slips := j.slips(); len(names) <= fewMissing && slips != nil {
		return slips
	}
	first := j.missing[0]
	what := "the source-cr " + names[0] + " is"
	if len(names) > 1 {
		what = fmt.Sprintf("%d source-crs, %s, are", len(names), strings.Join(names, " and "))
	}
	if len(names) > 2 {
		what = fmt.Sprintf("%d source-crs, such as %s, are", len(names), strings.Join(names[:fewMissing], ", "))
	}
	where := "not in the repository"
	if origins := j.origins(first.dir); len(origins) > 0 {
		where = "not in " + folders(origins)
	}
	hint := j.releaseHint(first.dir, names)
	return yamlfile.Problems{{Position: first.at, Cause: fmt.Sprintf("%s %s; %s", what, where, hint), Hint: hint.flags(j.SourceCRs)}}
}

func folders(origins []origin) string {
	var dirs []string
	for _, o := range origins {
		dirs = append(dirs, o.dir)
	}
	return strings.Join(dirs, " or ")
}

// slips returns a problem for each missing file if all are near to one that exists, and else nil.
func (j *job) slips() (problems yamlfile.Problems) {
	for _, m := range j.missing {
		origins := j.origins(m.dir)
		var near, known []string
		for _, o := range origins {
			near = append(near, j.layoutOf(o.dir).alike(m.name)...)
			known = append(known, j.layoutOf(o.dir).names...)
		}
		meant := append(near, yamlfile.SlipOf(m.name, known))[0]
		if meant == "" {
			return nil
		}
		problems.Add(m.at, fmt.Sprintf("the source-cr %s is not in %s", m.name, folders(origins)), fmt.Sprintf("did you mean %q?", meant))
	}
	return problems
}
