package configpolicy

import (
	"encoding/base64"
	"fmt"

	"github.com/snosim/snosim/internal/agent/musthave"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// match is the comparison of a definition with a live object.
type match struct {
	musthave.Comparer
	template   *api.ObjectTemplate
	definition map[string]any
	live       *kube.Object
	// differs is a mismatch that a write could mend; statusDiffers is one that it could not.
	differs, statusDiffers bool
	// statusAssumed is Assumed, for the status.
	statusAssumed bool
	// extra lists the top-level fields that mustonlyhave would remove.
	extra []string
}

// compare matches one top-level field at a time. strictTop is today's rule that mustonlyhave
// also objects to top-level fields that the definition lacks.
func compare(t *api.ObjectTemplate, definition map[string]any, live *kube.Object, nameless, strictTop bool) *match {
	m := &match{Comparer: musthave.Comparer{Nameless: nameless}, template: t, definition: definition, live: live}
	m.eachField(func(path string, wanted, have any, only bool) {
		trial := musthave.Comparer{Nameless: nameless, Assumed: have == nil || m.isStringData(path)}
		met := m.fieldFits(&trial, path, wanted, have, only)
		if path == "status" {
			m.statusDiffers, m.statusAssumed = !met, trial.Assumed
			return
		}
		m.differs = m.differs || !met
		m.Assumed = m.Assumed || trial.Assumed
	})
	if strictTop && !nameless && t.ComplianceType.Is(api.MustOnlyHave) {
		for _, key := range append(kube.Keys(live.Rest.Map()), "spec") {
			_, wanted := definition[key]
			platformOwned := live.Kind == api.ServiceAccount.Name && (key == "secrets" || key == "imagePullSecrets")
			if !wanted && !platformOwned && (key != "spec" || live.Spec != nil) {
				m.differs, m.extra = true, append(m.extra, key)
			}
		}
	}
	return m
}

// fits reports whether mustonlyhave is met, or else musthave.
func fits(c *musthave.Comparer, wanted, live any, only bool) bool {
	if only {
		return c.Equivalent(wanted, live, false)
	}
	return c.Covers(wanted, live, false)
}

func (m *match) fieldFits(c *musthave.Comparer, path string, wanted, have any, only bool) bool {
	if m.Nameless && inMetadata(path) && len(kube.Map(wanted)) == 0 && have == nil {
		return true
	}
	unmerged := wanted == nil && !inMetadata(path) || m.Nameless && m.isStringData(path)
	return fits(c, wanted, have, only || unmerged)
}

// eachField visits the parts of the definition that count, with their live counterparts.
func (m *match) eachField(visit func(path string, wanted, have any, only bool)) {
	only := m.template.ComplianceType.Is(api.MustOnlyHave)
	for key, wanted := range m.definition {
		switch {
		case key == "apiVersion" || key == "kind":
		case key == "metadata":
			m.eachMetadataMap(visit)
		case m.isStringData(key):
			visit(key, wanted, decodedData(m.live), only)
		default:
			visit(key, wanted, m.live.Field(key), only)
		}
	}
}

func (m *match) isStringData(path string) bool {
	return path == "stringData" && m.live.Kind == api.Secret.Name
}

// decodedData returns a Secret's data as its stringData would give it.
func decodedData(secret *kube.Object) map[string]any {
	decoded := map[string]any{}
	for key := range kube.Map(secret.Field("data")) {
		decoded[key] = decodeSecret(kube.Text(secret.Field("data"), key))
	}
	return decoded
}

func decodeSecret(text string) string {
	decoded, _ := base64.StdEncoding.DecodeString(text) // the server has checked it
	return string(decoded)
}

// objection returns why the definition cannot be merged into the object at all, or "".
func (m *match) objection() string {
	culprit := ""
	for key, wanted := range m.definition {
		if key != "metadata" && (culprit == "" || key < culprit) && otherShape(wanted, m.live.Field(key)) {
			culprit = key
		}
	}
	if culprit != "" {
		return fmt.Sprintf(`Error merging changes into key "%s": object type of template and existing do not match`, culprit)
	}
	return m.metadataObjection()
}

// otherShape reports whether a map or a list is wanted where something else is.
func otherShape(wanted, live any) bool {
	switch wanted.(type) {
	case map[string]any:
		return live != nil && kube.Map(live) == nil
	case []any:
		_, isList := live.([]any)
		return live != nil && !isList
	}
	return false
}

// merged returns the object that enforce would write.
func (m *match) merged() (*kube.Object, error) {
	tree := kube.Without(m.live.Tree(), m.extra...)
	m.eachField(func(path string, wanted, have any, only bool) {
		if inMetadata(path) {
			return
		}
		// The server merges stringData into data, where binary values stay whole.
		if !only && wanted != nil && !m.isStringData(path) {
			kept := m.Kept
			wanted, _ = m.Merge(wanted, have)
			m.Kept = kept || m.Kept && path != "status" // the server drops what an update says of a status
		}
		tree[path] = wanted
	})
	merged, err := fromTree(tree)
	if err != nil {
		return nil, err
	}
	merged.Labels, merged.Annotations = m.mergedMetadata()
	if _, wanted := m.definition["status"]; !wanted {
		merged.Status = m.live.Status
	}
	return merged, nil
}

var nullPart = kube.OfText([]byte("null"))

// fromTree is kube.FromTree, but keeps a null spec: a server stores that where there is no schema.
func fromTree(tree map[string]any) (*kube.Object, error) {
	o, err := kube.FromTree(tree)
	if _, given := tree["spec"]; err == nil && given && o.Spec == nil {
		o.Spec = nullPart
	}
	return o, err
}
