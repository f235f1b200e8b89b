// Package scenarios loads and checks scenario files, and holds the shipped catalog and profiles.
package scenarios

import (
	"cmp"
	"embed"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Scenario is a scenario that is known to be runnable. Give it to sim.Run, any number of times.
type Scenario struct {
	Name, Description string
	// Plan is for snosim's own packages.
	Plan plan.Sealed
}

// Options change a scenario as it is loaded. The zero value changes nothing.
type Options struct {
	// Set holds settings of the form path=YAML, such as "fleet[0].count=10" or "seed=7".
	Set []string
	// Clusters, if not zero, scales the groups so that the fleet has this size.
	Clusters int
	// Policies, if not nil, replaces the scenario's list. Paths are relative to the working folder.
	Policies []string
}

// Load reads a built-in scenario by name, or a file. Its error lists every problem, a line each.
func Load(nameOrPath string, options Options) (*Scenario, error) {
	l, err := newLoader(nameOrPath, options)
	if err != nil {
		return nil, err
	}
	return l.scenario(options.Clusters)
}

// LoadBytes is Load for the text of a scenario file. Its paths are relative to the working folder, which for a test is its package's.
func LoadBytes(text []byte, options Options) (*Scenario, error) {
	document, err := readText(text)
	if err != nil {
		return nil, err
	}
	return loaderOf(document, options).scenario(options.Clusters)
}

// newLoader reads a scenario's document, and changes it as the options say.
func newLoader(nameOrPath string, options Options) (*loader, error) {
	document, err := read(plan.Path{Text: nameOrPath}, nil)
	if err != nil {
		return nil, err
	}
	return loaderOf(document, options), nil
}

func loaderOf(document *yamlfile.Node, options Options) *loader {
	l := &loader{document: document, Plan: &plan.Plan{}, schemas: map[api.Ref]schema{}, made: map[*kube.Object]bool{}, noted: map[string]bool{}, siteOf: map[string]*writtenSite{}}
	l.override(options)
	return l
}

func (l *loader) scenario(clusters int) (*Scenario, error) {
	if err := l.load(clusters); err != nil {
		return nil, err
	}
	return &Scenario{l.Name, l.Description, plan.Seal(l.Plan)}, nil
}

func (l *loader) load(clusters int) error {
	yamlfile.Decode(l.document, &l.Spec, &l.problems)
	l.check()
	l.checkAdmission()
	l.resolve(clusters)
	if err := l.problems.Err(); err != nil {
		return err
	}
	l.review()
	return nil
}

// loader makes a Plan, and goes on after a problem so that users hear of all at once.
type loader struct {
	*plan.Plan
	document *yamlfile.Node
	problems yamlfile.Problems
	// sites is all that the groups' sites and patterns hold, and steps the objects of the timeline.
	sites []manifest.Manifest
	steps []stepObject
	// schemas holds what is known of each kind that was met. The user's CRDs are there from the start.
	schemas map[api.Ref]schema
	remarks remarks
	// made are the namespaces that the hub is given although the input lacks them.
	made map[*kube.Object]bool
	// otherSites are those that the groups leave out.
	otherSites []manifest.Manifest
	// siteOf holds, by cluster, the site that it comes from.
	siteOf map[string]*writtenSite
	// firstObjects are the extra manifests and the groups' objects.
	firstObjects []firstObject
	// noted holds the notes that have been published.
	noted map[string]bool
	// next is the new revision of a change, or nil.
	next *revision
}

// review says what is doubtful in a scenario that can run, and what it lacks.
func (l *loader) review() {
	l.reviewObjects()
	l.reviewSites()
	l.reviewShapes()
	l.reviewFirstObjects()
	l.reviewAdmission()
	l.reviewReferences()
	l.reviewHubNamespaces()
	l.reviewForbidden()
	l.reviewUnheard()
	l.reviewMalformed()
	l.reviewSelectors()
	l.reviewClaims()
	l.reviewExpressions()
	l.reviewClusterSets()
	l.reviewHubPolicies()
	l.reviewDisabled()
	l.reviewStatusPatches()
	l.listSupplied()
	l.publishRemarks()
}

// at returns where a top-level field was written.
func (l *loader) at(keys ...string) yamlfile.Position {
	return cmp.Or(l.document.Get(keys...), l.document).Position
}

//go:embed builtin
var builtin embed.FS

var files = func() manifest.Files {
	shipped, _ := fs.Sub(builtin, "builtin") // the name is valid
	return manifest.Files{Builtin: shipped}
}()

// Files reads the disk, and the shipped files by the paths that findings give them. It is for snosim's own packages.
func Files() manifest.Files { return files }

const profileFolder = manifest.BuiltinFolder + "/profiles"

// Entry is something shipped.
type Entry struct{ Name, Description string }

// Catalog lists the built-in scenarios.
func Catalog() (entries []Entry) {
	paths, _, _ := files.Entries(manifest.BuiltinFolder) // it is embedded
	for _, path := range paths {
		documents, _ := files.Documents(path) // a test loads each
		entries = append(entries, Entry{documents[0].Text("name"), documents[0].Text("description")})
	}
	return entries
}

// Profiles lists the built-in policy profiles.
func Profiles() (entries []Entry) {
	_, folders, _ := files.Entries(profileFolder) // it is embedded
	for _, folder := range folders {
		about, _ := files.Bytes(filepath.Join(folder, "about.txt"))
		entries = append(entries, Entry{filepath.Base(folder), strings.TrimSpace(string(about))})
	}
	return entries
}

func namesOf(entries []Entry) (names []string) {
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names
}

// Render returns, as YAML, the objects that a hub would get from a policy file, a folder or a
// built-in profile. sourceCRs are folders or addresses at which generators also look for their sources.
func Render(path string, sourceCRs ...string) (string, error) {
	manifests, err := Build([]string{path}, sourceCRs)
	return manifest.Print(manifests), err
}
