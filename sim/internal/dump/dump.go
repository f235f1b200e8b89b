// Package dump writes a cluster's objects as YAML that snosim reads again, less all that comes from a Secret.
package dump

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

// Text returns a cluster's objects but its Events, by API group, kind, namespace and name.
// secretsIn gives the scopes of the ledger that bear on an object.
func Text(name string, cluster kube.Reader, secretsIn func(*kube.Object) []secret.Scope) string {
	var trees []map[string]any
	unnamed, reached := 0, false
	for _, kind := range cluster.Stored() {
		if kind.Is(api.Event) {
			continue
		}
		// Digests are numbered oldest first, for the order of their names would tell of them.
		for _, o := range slices.SortedStableFunc(slices.Values(cluster.List(kind, "")), byAge) {
			scopes := secretsIn(o)
			reached = reached || slices.ContainsFunc(scopes, secret.Scope.Reached)
			tree := Shown(o, scopes)
			if manifest.RefOf(tree) == history.RefOf(o) {
				trees = append(trees, tree)
			} else {
				unnamed++
			}
		}
	}
	if reached {
		trees = withoutDigests(withoutGenerated(trees))
	}
	slices.SortStableFunc(trees, inOrder)
	var out strings.Builder
	out.WriteString(history.DumpHeading(name))
	if unnamed > 0 {
		fmt.Fprintf(&out, "# Left out, because their names come from a Secret: %d.\n", unnamed)
	}
	for _, tree := range trees {
		out.WriteString("---\n" + yamlfile.Marshal(tree))
	}
	return out.String()
}

func byAge(a, b *kube.Object) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) }

func inOrder(a, b map[string]any) int {
	refA, refB := manifest.RefOf(a), manifest.RefOf(b)
	return cmp.Or(
		strings.Compare(kube.GroupOf(kube.Text(a, "apiVersion")), kube.GroupOf(kube.Text(b, "apiVersion"))),
		strings.Compare(refA.Kind, refB.Kind), strings.Compare(refA.Namespace, refB.Namespace), strings.Compare(refA.Name, refB.Name),
	)
}

// withoutGenerated leaves only the metadata of the objects that operators generated or rendered, for they may hold a
// Secret's value in another form and place. An SNO that starts from the dump generates them anew.
func withoutGenerated(trees []map[string]any) []map[string]any {
	for i, tree := range trees {
		if kube.At(tree, "metadata", "annotations", machine.MadeFrom) != nil {
			unmarked := map[string]any{"metadata": map[string]any{"annotations": map[string]any{machine.MadeFrom: nil}}}
			trees[i] = kube.Without(kube.Map(kube.MergePatch(tree, unmarked)), "spec", "status", "scheduling")
		}
	}
	return trees
}

// digest finds what kube.Digest returns.
var digest = regexp.MustCompile(`\b[0-9a-f]{32}\b`)

// withoutDigests numbers the digests that agents took of specs, as in a rendered MachineConfig's name,
// for a spec may have held a Secret's value. One that a policy spells out is the user's, and stays.
func withoutDigests(trees []map[string]any) []map[string]any {
	standIns := map[string]string{}
	for _, tree := range trees {
		if api.TemplateKindOf(kube.Text(tree, "kind")) != nil {
			for _, own := range digest.FindAllString(kube.Readable(tree["spec"]), -1) {
				standIns[own] = own
			}
		}
	}
	for _, tree := range trees {
		for _, found := range digest.FindAllString(kube.Readable(tree), -1) {
			if standIns[found] == "" {
				standIns[found] = fmt.Sprintf("f%031d", len(standIns))
			}
		}
	}
	replace := func(text string) string {
		return digest.ReplaceAllStringFunc(text, func(found string) string { return cmp.Or(standIns[found], history.Redacted) })
	}
	var replaced []map[string]any
	for _, tree := range trees {
		replaced = append(replaced, kube.Map(kube.MapText(tree, replace)))
	}
	return replaced
}
