package gitops

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

var (
	// enteredFolder is how kustomize's errors lead from one kustomization down to the next.
	enteredFolder = regexp.MustCompile(`(?s)^.*recursed (?:accumulation of|merging from) path '([^']*)': `)
	// retold are the steps of its work that it repeats before a cause.
	retold = regexp.MustCompile(`^(?:accumulating resources: |accumulating components: |accumulation err=')+`)
	// quotedInput is where it quotes a patch or a generator whole, with any Secret's value in it.
	quotedInput = regexp.MustCompile("(?s) with config: `.*`| from \\[patch: .*|: node contents:.*|:? \\[?\\{\".*")
	badLiteral  = regexp.MustCompile(`(?s)literal sources? .*`)
	// tracedObject is the mark on an object that it quotes.
	tracedObject = regexp.MustCompile(`"` + originAnnotation + `":"(\d+)"`)
	repeatedID   = regexp.MustCompile(`already registered id: (\w+)\.[^/]*/(\S+)\.([^.'\s]+)`)
)

// explain turns an error of kustomize into the user's file, line and cause.
func (b *build) explain(failure error) error {
	message := string(withoutStagedMarks([]byte(failure.Error())))
	if match := repeatedID.FindStringSubmatch(message); match != nil {
		if err := b.explainRepeat(match[1], match[2], strings.TrimPrefix(match[3], "[noNs]")); err != nil {
			return err
		}
	}
	if quoted := b.quotedIn(message); strings.Contains(message, "ID conflict") && len(quoted) == 2 {
		return yamlfile.Bad(quoted[1].At, "under a kustomization's namespace, this %s and the one at %s are one object", quoted[1].Kind, quoted[0].At)
	}
	k := b.kustomizations[0]
	if match := enteredFolder.FindStringSubmatch(message); match != nil {
		at := slices.IndexFunc(b.kustomizations, func(k *kustomization) bool { return inView(k.dir) == match[1] })
		k = b.kustomizations[max(at, 0)]
		message = message[len(match[0]):]
	}
	message = retold.ReplaceAllString(message, "")
	message = quotedInput.ReplaceAllString(message, "")
	message = badLiteral.ReplaceAllString(message, "each of a generator's literals must be KEY=VALUE, with a key of its own")
	message = strings.ReplaceAll(message, inView(k.dir)+string(filepath.Separator), k.dir+string(filepath.Separator))
	return yamlfile.Bad(b.blame(k, failure), "kustomize: %.400s", strings.Join(strings.Fields(message), " "))
}

// quotedIn returns the objects that a message prints.
func (b *build) quotedIn(message string) (quoted []manifest.Manifest) {
	for _, match := range tracedObject.FindAllStringSubmatch(message, -1) {
		if index := number(match[1]); index < len(b.origins) {
			quoted = append(quoted, b.origins[index])
		}
	}
	return quoted
}

// explainRepeat names the two places of an object, if it was written twice under that name.
func (b *build) explainRepeat(kind, name, namespace string) error {
	var places []yamlfile.Position
	for _, m := range b.origins {
		if m.Kind == kind && m.Name == name && m.Namespace == namespace {
			places = append(places, m.At)
		}
	}
	if len(places) < 2 {
		return nil
	}
	object := kind + " " + kube.Key{Namespace: namespace, Name: name}.String()
	cause := fmt.Sprintf("%s is also defined at %s, and kustomize takes each object once", object, places[0])
	if places[0] == places[1] {
		cause = object + " is included twice, and kustomize takes each object once"
	}
	return yamlfile.Bad(places[1], "%s", cause)
}

// blame returns the place of the patch that failed, or else of the kustomization. Kustomize names none,
// so this looks for the fewest patches that fail in the same way.
func (b *build) blame(k *kustomization, failure error) yamlfile.Position {
	patches := k.Patches
	fewest := sort.Search(len(patches), func(count int) bool {
		k.Patches = patches[:count]
		b.publish(k)
		_, err := runKustomize(b.view, inView(b.kustomizations[0].dir))
		return err != nil && err.Error() == failure.Error()
	})
	if fewest == 0 {
		return k.written.Position
	}
	return k.at(cmp.Or(patches[fewest-1].Path, patches[fewest-1].Patch))
}
