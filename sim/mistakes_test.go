package sim

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
)

var everyMistake = flag.Bool("every-mistake", false, "make every mistake in the sound input, and not a sample")

func TestNoMistakePassesUnremarked(t *testing.T) {
	t.Parallel()
	sound, dir := readSound(t), t.TempDir()
	before := runSound(t, dir, sound.files(nil))
	if before == nil {
		_, err := scenarios.Load("testdata/sound/scenario.yaml", scenarios.Options{})
		t.Fatalf("the sound input is refused: %v", err)
	}
	if before.Verdict != metrics.Passed || len(before.Findings) > 0 {
		t.Fatalf("the sound input is not sound: %s", finished{Result: before})
	}
	mistakes := sound.mistakes()
	if len(mistakes) < 1000 {
		t.Fatalf("only %d mistakes were found to make", len(mistakes))
	}
	sample := 150
	if testing.Short() {
		sample = 15
	}
	if !*everyMistake {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(mistakes), func(i, j int) { mistakes[i], mistakes[j] = mistakes[j], mistakes[i] })
		mistakes = mistakes[:sample]
	}
	refused := 0
	for _, m := range mistakes {
		after := runSound(t, dir, sound.files(&m))
		if after == nil {
			refused++
		} else if after.Verdict == metrics.Passed && len(after.Findings) == 0 {
			t.Errorf("%s: %q in place of %q passes without a finding", m.at, m.wrong, *m.text)
		}
	}
	t.Logf("of %d mistakes, %d were refused at load", len(mistakes), refused)
}

// runSound returns nil for an input that is refused.
func runSound(t *testing.T, dir string, files map[string]string) *metrics.Result {
	t.Helper()
	for name, text := range files {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	scenario, err := scenarios.Load(filepath.Join(dir, "scenario.yaml"), scenarios.Options{})
	if err != nil {
		return nil
	}
	result, err := Run(t.Context(), scenario, Options{})
	testkit.Check(t, err)
	return result
}

// soundInput is testdata/sound: a scenario, and the documents of each file that it names.
type soundInput struct {
	scenario  string
	documents map[string][]*yamlfile.Node
	// words counts each word of those files.
	words map[string]int
}

var word = regexp.MustCompile(`[\w-]+`)

func readSound(t *testing.T) soundInput {
	t.Helper()
	in := soundInput{testkit.Read(t, "testdata/sound/scenario.yaml"), map[string][]*yamlfile.Node{}, map[string]int{}}
	for _, name := range []string{"hub.yaml", "site.yaml", "later.yaml", "patch.yaml"} {
		text := testkit.Read(t, "testdata/sound", name)
		documents, err := yamlfile.Parse(name, []byte(text))
		testkit.Check(t, err)
		in.documents[name] = documents
		for _, w := range word.FindAllString(text, -1) {
			in.words[w]++
		}
	}
	return in
}

// mistake puts a wrong text in place of a key or a value.
type mistake struct {
	at    yamlfile.Position
	text  *string
	wrong string
}

// files returns the text of each file, with one mistake or none.
func (in soundInput) files(m *mistake) map[string]string {
	if m != nil {
		right := *m.text
		*m.text = m.wrong
		defer func() { *m.text = right }()
	}
	files := map[string]string{"scenario.yaml": in.scenario}
	for _, name := range kube.Keys(in.documents) {
		var text strings.Builder
		for _, document := range in.documents[name] {
			text.WriteString("---\n" + yamlfile.Marshal(document.Tree()))
		}
		files[name] = text.String()
	}
	return files
}

var (
	// referring are the fields whose values name something else, and labelMaps those that hold labels.
	referring = []string{
		"apiVersion", "apiGroup", "kind", "name", "namespace", "key", "values", "policies", "policyName", "clusterNames",
		"clusterSets", "clusterSet", "clusters", "canaries", "managedPolicies", "clusterImageSetNameRef", "include",
	}
	labelMaps = []string{"matchLabels", "ManagedCluster"}
)

func (in soundInput) mistakes() (all []mistake) {
	for _, name := range kube.Keys(in.documents) {
		for _, document := range in.documents[name] {
			found := in.mistakesIn(document, "", "")
			// A CGU that nothing names works from any namespace.
			if document.Text("kind") == "ClusterGroupUpgrade" && in.words[document.Text("metadata", "name")] == 1 {
				found = slices.DeleteFunc(found, func(m mistake) bool { return m.text == &document.Get("metadata", "namespace").Value })
			}
			all = append(all, found...)
		}
	}
	return all
}

func (in soundInput) mistakesIn(n *yamlfile.Node, parent, key string) (all []mistake) {
	for _, item := range n.Items {
		all = append(all, in.mistakesIn(item, parent, key)...)
	}
	for i := range n.Fields {
		field := &n.Fields[i]
		if field.Key != "own" { // a key of the user's own, which nothing names
			for _, wrong := range append(misspellings(field.Key), strings.ToUpper(field.Key[:1])+field.Key[1:]) {
				all = append(all, mistake{field.At, &field.Key, wrong})
			}
		}
		all = append(all, in.mistakesIn(field.Value, key, field.Key)...)
	}
	unnamed := parent == "metadata" && key == "name" && in.words[n.Value] == 1
	if n.IsScalar() && !unnamed && (slices.Contains(referring, key) || slices.Contains(labelMaps, parent)) {
		for _, wrong := range misspellings(n.Value) {
			all = append(all, mistake{n.Position, &n.Value, wrong})
		}
	}
	for _, argument := range regexp.MustCompile(`"([\w-]+)"`).FindAllStringSubmatch(n.Value, -1) {
		for _, wrong := range misspellings(argument[1]) {
			all = append(all, mistake{n.Position, &n.Value, strings.Replace(n.Value, argument[1], wrong, 1)})
		}
	}
	return slices.DeleteFunc(all, func(m mistake) bool { return m.wrong == *m.text })
}

// misspellings drops a letter, doubles one, swaps two, and writes another word altogether.
func misspellings(text string) []string {
	middle := len(text) / 2
	return []string{
		text[:len(text)-1],
		text[:middle+1] + text[middle:],
		fmt.Sprintf("%c%c%s", text[1], text[0], text[2:]),
		"elsewhere",
	}
}
