package gitops

import (
	"errors"
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/input/yamlfile"
)

// errToldOnce stops a build for a cause that Render tells at the end, once for all its places.
var errToldOnce = errors.New("told at the end")

// unsupported is something that a real build does and snosim never does.
type unsupported struct{ cause, wayRound string }

const buildItYourself = "build the folder with kustomize, and give snosim the output"

var (
	remoteBase = &unsupported{"%s is remote, and snosim fetches no base", "check it out and give its path, or " + buildItYourself}
	helm       = &unsupported{"%s needs helm, which snosim does not run", "render it with helm template or kustomize build --enable-helm, and give snosim the output"}
	plugin     = &unsupported{"snosim cannot run the plug-in %s: it knows kustomize's built-in ones, PolicyGenTemplate, PolicyGenerator and SiteConfig", buildItYourself}
)

// refusal is the first use of something unsupported, and the places of all.
type refusal struct {
	*unsupported
	name   string
	places []yamlfile.Position
}

func (j *job) refuse(what *unsupported, at yamlfile.Position, name string) error {
	i := slices.IndexFunc(j.refused, func(r *refusal) bool { return r.unsupported == what })
	if i < 0 {
		j.refused = append(j.refused, &refusal{what, name, []yamlfile.Position{at}})
	} else if !slices.Contains(j.refused[i].places, at) {
		j.refused[i].places = append(j.refused[i].places, at)
	}
	return errToldOnce
}

func (j *job) tellRefused() (problems yamlfile.Problems) {
	for _, r := range j.refused {
		cause := fmt.Sprintf(r.cause, r.name)
		if len(r.places) > 1 {
			cause += fmt.Sprintf("; there are %d more such places, the next at %s", len(r.places)-1, r.places[1])
		}
		problems.Add(r.places[0], cause, r.wayRound)
	}
	return problems
}
