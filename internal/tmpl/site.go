package tmpl

import (
	"errors"
	"strings"
	"text/template"
	"time"

	slimsprig "github.com/go-task/slim-sprig"
	"sigs.k8s.io/yaml"
)

// Site holds the functions of the SiteConfig operator's templates: slim-sprig 2.20, and toYaml.
// Those that read the clock or draw at random are to be replaced with Repeatable's.
var Site = site()

func site() template.FuncMap {
	funcs := slimsprig.TxtFuncMap()
	// These are General's so that the budget covers them, runs repeat, and the stand-in keys are taken.
	for _, name := range strings.Fields("print printf println html js urlquery keys values buildCustomCert derivePassword") {
		funcs[name] = General[name]
	}
	funcs["env"] = noEnvironment
	funcs["expandenv"] = noEnvironment
	funcs["toDate"] = func(layout, text string) time.Time {
		date, _ := time.Parse(layout, text) // the operator's container is on UTC, and it drops the error too
		return date
	}
	funcs["toYaml"] = func(value any) string {
		text, _ := yaml.Marshal(value) // the operator prints nothing for what it cannot marshal
		return strings.TrimSuffix(string(text), "\n")
	}
	return funcs
}

// noEnvironment fails the call, where an empty answer would pass for the operator's own.
func noEnvironment(string) (string, error) {
	return "", errors.New("snosim gives templates no environment variables")
}
