package configpolicy

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// match is the comparison of a definition with a live object.
type match struct {
	comparer
	template   *api.ObjectTemplate
	definition map[string]any
	live       *kube.Object
	// differs is a mismatch that a write could mend; statusDiffers is one that it could not.
	differs, statusDiffers bool
	// extra lists the top-level fields that mustonlyhave would remove.
	extra []string
}

var metadataMaps = [...]string{"annotations", "labels"}

// compare matches one top-level field at a time. strictTop is today's rule that mustonlyhave
// also objects to top-level fields that the definition lacks.
func compare(t *api.ObjectTemplate, definition map[string]any, live *kube.Object, nameless, strictTop bool) *match {
	m := &match{comparer: comparer{nameless: nameless}, template: t, definition: definition, live: live}
	m.eachField(func(path string, wanted, have any, only bool) {
		before := m.assumed
		switch fits := m.fits(wanted, have, only); {
		case path == "status":
			m.statusDiffers, m.assumed = !fits, before
		case !fits:
			m.differs = true
		}
	})
	if strictTop && !nameless && t.ComplianceType.Is(api.MustOnlyHave) {
		for _, key := range append(kube.Keys(live.Rest.Map()), "spec") {
			_, wanted := definition[key]
			platformOwned := live.Kind == api.ServiceAccount.Name && (key == "secrets" || key == "imagePullSecrets")
			if !wanted && !platformOwned && live.Field(key) != nil {
				m.differs, m.extra = true, append(m.extra, key)
			}
		}
	}
	return m
}

func (m *match) fits(wanted, have any, only bool) bool {
	m.assumed = m.assumed || have == nil
	if only {
		return m.equivalent(wanted, have, false)
	}
	return m.covers(wanted, have, false)
}

// eachField visits the parts of the definition that count, with their live counterparts.
func (m *match) eachField(visit func(path string, wanted, have any, only bool)) {
	only := m.template.ComplianceType.Is(api.MustOnlyHave)
	for key, wanted := range m.definition {
		switch {
		case key == "apiVersion" || key == "kind":
		case key == "metadata":
			m.eachMetadataMap(wanted, only, visit)
		case key == "stringData" && m.live.Kind == api.Secret.Name:
			visit(key, wanted, decodedData(m.live), only)
		default:
			visit(key, wanted, m.live.Field(key), only)
		}
	}
}

func (m *match) eachMetadataMap(metadata any, only bool, visit func(path string, wanted, have any, only bool)) {
	if m.template.MetadataComplianceType != "" && !m.nameless {
		only = m.template.MetadataComplianceType.Is(api.MustOnlyHave)
	}
	for i, entries := range [...]map[string]string{m.live.Annotations, m.live.Labels} {
		wanted := kube.Map(kube.At(metadata, metadataMaps[i]))
		if wanted == nil {
			continue
		}
		have := make(map[string]any, len(entries))
		for key, value := range entries {
			if _, asked := wanted[key]; asked || !m.platformAnnotation(key) {
				have[key] = value
			}
		}
		visit("metadata."+metadataMaps[i], kube.Without(wanted, lastApplied), kube.Without(have, lastApplied), only)
	}
}

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

func (m *match) platformAnnotation(key string) bool {
	return m.live.Kind == api.Namespace.Name && strings.HasPrefix(key, "openshift.io/sa.scc.")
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

// merged returns the object that enforce would write.
func (m *match) merged() (*kube.Object, error) {
	tree := kube.Without(m.live.Tree(), m.extra...)
	m.eachField(func(path string, wanted, have any, only bool) {
		if path == "status" {
			return
		}
		if !only && path != "stringData" { // the server merges that into data, where binary values stay whole
			wanted = m.merge(wanted, have)
		}
		name, inMetadata := strings.CutPrefix(path, "metadata.")
		if !inMetadata {
			tree[path] = wanted
			return
		}
		entries := kube.Copy(kube.Map(wanted))
		for key, value := range kube.Map(kube.At(tree, "metadata", name)) {
			if _, set := entries[key]; !set && m.platformAnnotation(key) {
				entries[key] = value
			}
		}
		kube.Map(tree["metadata"])[name] = entries
	})
	merged, err := kube.FromTree(tree)
	if err != nil {
		return nil, err
	}
	merged.Status = m.live.Status
	return merged, nil
}

// checkMetadata returns the objection to a label or annotation that is not a string, or "".
func checkMetadata(definition map[string]any) string {
	for _, name := range metadataMaps {
		entries, culprit := kube.Map(kube.At(definition, "metadata", name)), ""
		for key, value := range entries {
			if _, isText := value.(string); !isText && (culprit == "" || key < culprit) {
				culprit = key
			}
		}
		if culprit != "" {
			return fmt.Sprintf("invalid %s, error: contains non-string value in the map under key %q: %v is of the type %[3]T, expected string",
				strings.TrimSuffix(name, "s"), culprit, entries[culprit])
		}
	}
	return ""
}
