package scenarios

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/blang/semver/v4"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/catalog"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// loadCatalogs reads the scenario's indexes, and keeps of them the packages that the input names.
func (l *loader) loadCatalogs() {
	trees := l.allTrees()
	for _, o := range l.installedObjects() {
		trees = append(trees, o.Tree())
	}
	uses, anyMayBe := usesIn(trees)
	l.Rules.Uses = uses
	inUse := func(pkg string) bool {
		return anyMayBe(pkg) || slices.ContainsFunc(uses, func(u operators.Use) bool { return u.Package == pkg })
	}
	for _, c := range l.Catalogs {
		if c.Path.Text == "" {
			l.problems.Add(cmp.Or(c.At, l.at("catalogs")), "a catalog needs a path", "as in {image: registry.example.com/index:v2, path: index.json}")
			continue
		}
		index, err := catalog.Read(c.Path.Beside(), inUse)
		l.problems.Take(c.Path.At, err)
		if err == nil {
			l.Rules.AddCatalog(cmp.Or(c.Image, "*"), index, func(kind *kube.Kind) bool { return isUsedWithoutNamespace(trees, kind) })
		}
	}
}

// usesIn returns what the Subscriptions among some objects ask for, and a test for the packages that a template may
// come to name: those that stand as a word anywhere in the input.
func usesIn(trees []any) (uses []operators.Use, mayBe func(pkg string) bool) {
	plain := func(tree any, field string) string {
		if text := kube.Text(tree, "spec", field); !isTemplated(text) {
			return text
		}
		return ""
	}
	for _, tree := range trees {
		use := operators.Use{Package: plain(tree, "name"), Channel: plain(tree, "channel"), Source: plain(tree, "source")}
		switch apiVersion, kind := kube.Text(tree, "apiVersion"), kube.Text(tree, "kind"); {
		case api.PackageManifest.Describes(apiVersion, kind) && !isTemplated(kube.Text(tree, "metadata", "name")):
			use = operators.Use{Package: kube.Text(tree, "metadata", "name")}
		case !api.Subscription.Describes(apiVersion, kind):
			continue
		}
		if use.Package != "" && !slices.Contains(uses, use) {
			uses = append(uses, use)
		}
	}
	words := sync.OnceValue(func() map[string]bool { return wordsIn(trees) })
	return uses, func(pkg string) bool { return words()[pkg] }
}

var packageName = regexp.MustCompile(`[a-z0-9][a-z0-9-]*`)

func wordsIn(trees []any) map[string]bool {
	words := map[string]bool{}
	kube.MapText(trees, func(text string) string {
		for _, word := range packageName.FindAllString(text, -1) {
			words[word] = true
		}
		return text
	})
	return words
}

// isUsedWithoutNamespace tells a kind's scope from the input, for a catalog holds none.
func isUsedWithoutNamespace(trees []any, kind *kube.Kind) bool {
	used := false
	for _, tree := range trees {
		if kind.Describes(kube.Text(tree, "apiVersion"), kube.Text(tree, "kind")) {
			if kube.Text(tree, "metadata", "namespace") != "" {
				return false
			}
			used = true
		}
	}
	return used
}

// checkFacts refuses a description of a package that could never apply.
func (l *loader) checkFacts(o operators.Operator) {
	facts := o.Since + o.Catalog + o.DefaultChannel + o.Version + o.CSVPrefix + o.Namespace + o.Deployment
	if o.Package == "" && (facts != "" || o.Channels != nil || o.InstallModes != nil) {
		l.problems.Add(o.At, "channels, versions and install modes are those of a package", "give the operator's package")
	}
	checkVersion := func(at yamlfile.Position, field, version string) {
		if version != "" && stock.FullVersion(version) == "" {
			l.problems.Add(at, fmt.Sprintf("%s: %q is no version of OpenShift", field, version), `as in "4.18"`)
		}
	}
	checkVersion(o.At, "since", o.Since)
	for _, rule := range o.Rules {
		checkVersion(rule.At, "before", rule.Before)
	}
	if _, err := semver.ParseTolerant(strings.ReplaceAll(o.Version, "${minor}", "4.0")); err != nil && o.Version != "" {
		l.problems.Add(o.At, fmt.Sprintf("version: %q is no semantic version", o.Version), "as in 1.2.0, or ${minor}.0")
	}
	if problems := validation.IsDNS1123Subdomain(o.Deployment); problems != nil && o.Deployment != "" {
		l.problems.Add(o.At, fmt.Sprintf("deployment: %q is no name for one", o.Deployment), problems[0])
	}
}
