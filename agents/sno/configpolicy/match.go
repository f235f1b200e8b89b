package configpolicy

import (
	"cmp"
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
	outline    outline
	live       *kube.Object
	// differs is a mismatch that a write could mend; statusDiffers is one that it could not.
	differs, statusDiffers bool
	// statusAssumed is Assumed, for the status.
	statusAssumed bool
	// misshapen is the first top-level field in which a map or a list is wanted where something else is.
	misshapen string
	// extra lists the top-level fields that mustonlyhave would remove.
	extra []string
}

// field is one top-level field of a definition.
type field struct {
	path   string
	wanted any
}

// outline is a definition's top-level fields, less those that say what it is and its metadata.
type outline []field

func outlineOf(definition *kube.Part) outline {
	return kube.Memo(definition, func() (fields outline) {
		tree := kube.Without(definition.Map(), "apiVersion", "kind", "metadata")
		for _, key := range kube.Keys(tree) {
			fields = append(fields, field{key, tree[key]})
		}
		return fields
	})
}

// fit is how one field compares. assumed is the Comparer's Assumed.
type fit struct{ met, assumed, misshapen bool }

// fitKey is all that a fit rests on, beside the Part that holds the live field.
type fitKey struct {
	field                  *field
	only, nameless, secret bool
}

// compare matches one top-level field at a time. strictTop is today's rule that mustonlyhave
// also objects to top-level fields that the definition lacks.
func compare(t *api.ObjectTemplate, definition *kube.Part, live *kube.Object, nameless, strictTop bool) *match {
	m := &match{Comparer: musthave.Comparer{Nameless: nameless}, template: t, definition: definition.Map(), outline: outlineOf(definition), live: live}
	m.eachMetadataMap(func(path string, wanted, have any, only bool) { m.take(path, m.fitOf(path, wanted, have, only)) })
	only := t.ComplianceType.Is(api.MustOnlyHave)
	for i := range m.outline {
		f := &m.outline[i]
		// The fleet shares definitions and most live Parts, so one cluster compares them for all.
		m.take(f.path, kube.MemoFor(live.Holder(f.path), m.keyOf(f), func() fit { return m.fitOf(f.path, f.wanted, m.liveField(f.path), only) }))
	}
	if strictTop && !nameless && t.ComplianceType.Is(api.MustOnlyHave) {
		for _, key := range append(kube.Keys(live.Rest.Map()), "spec") {
			_, wanted := m.definition[key]
			platformOwned := live.Kind == api.ServiceAccount.Name && (key == "secrets" || key == "imagePullSecrets")
			if !wanted && !platformOwned && (key != "spec" || live.Spec != nil) {
				m.differs, m.extra = true, append(m.extra, key)
			}
		}
	}
	return m
}

func (m *match) keyOf(f *field) fitKey {
	return fitKey{f, m.template.ComplianceType.Is(api.MustOnlyHave), m.Nameless, m.live.Kind == api.Secret.Name}
}

func (m *match) fitOf(path string, wanted, have any, only bool) fit {
	trial := musthave.Comparer{Nameless: m.Nameless, Assumed: have == nil || m.isStringData(path)}
	met := m.fieldFits(&trial, path, wanted, have, only)
	return fit{met, trial.Assumed, !inMetadata(path) && !m.isStringData(path) && otherShape(wanted, have)}
}

func (m *match) take(path string, f fit) {
	if f.misshapen {
		m.misshapen = cmp.Or(m.misshapen, path)
	}
	if path == "status" {
		m.statusDiffers, m.statusAssumed = !f.met, f.assumed
		return
	}
	m.differs = m.differs || !f.met
	m.Assumed = m.Assumed || f.assumed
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
	m.eachMetadataMap(visit)
	for _, f := range m.outline {
		visit(f.path, f.wanted, m.liveField(f.path), m.template.ComplianceType.Is(api.MustOnlyHave))
	}
}

func (m *match) liveField(path string) any {
	switch {
	case m.isStringData(path):
		return decodedData(m.live)
	case path == "status": // each cluster has its own, by its times
		return m.live.Status.Glance()
	}
	return m.live.Field(path)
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
	if m.misshapen != "" {
		return fmt.Sprintf(`Error merging changes into key "%s": object type of template and existing do not match`, m.misshapen)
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
