package configpolicy

import (
	"fmt"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Of an object's metadata, only these are compared and enforced.
var metadataMaps = [...]string{"annotations", "labels"}

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

func inMetadata(path string) bool { return strings.HasPrefix(path, "metadata.") }

func (m *match) onlyMetadata() bool {
	if m.template.MetadataComplianceType != "" && !m.Nameless {
		return m.template.MetadataComplianceType.Is(api.MustOnlyHave)
	}
	return m.template.ComplianceType.Is(api.MustOnlyHave)
}

func (m *match) liveMaps() [len(metadataMaps)]map[string]string {
	return [...]map[string]string{kube.Without(m.live.Annotations, lastApplied), m.live.Labels}
}

func (m *match) eachMetadataMap(visit func(path string, wanted, have any, only bool)) {
	for i, entries := range m.liveMaps() {
		wanted, given := kube.Map(m.definition["metadata"])[metadataMaps[i]]
		if !given {
			continue
		}
		if asMap := kube.Map(wanted); asMap != nil {
			wanted = kube.Without(asMap, lastApplied)
		}
		var have any
		if len(entries) > 0 {
			have = m.comparable(entries, kube.Map(wanted))
		}
		visit("metadata."+metadataMaps[i], wanted, have, m.onlyMetadata())
	}
}

func (m *match) comparable(entries map[string]string, wanted map[string]any) map[string]any {
	have := make(map[string]any, len(entries))
	for key, value := range entries {
		if _, asked := wanted[key]; asked || !m.platformAnnotation(key) {
			have[key] = value
		}
	}
	return have
}

func (m *match) platformAnnotation(key string) bool {
	return m.live.Kind == api.Namespace.Name && strings.HasPrefix(key, "openshift.io/sa.scc.")
}

// mergedMetadata returns the labels and annotations that enforce would write.
// The last applied configuration is lost: the controller's cache does not hold it.
func (m *match) mergedMetadata() (labels, annotations map[string]string) {
	merged := m.liveMaps()
	only := m.onlyMetadata()
	for i, entries := range m.liveMaps() {
		wanted := kube.Map(kube.At(m.definition, "metadata", metadataMaps[i]))
		if wanted == nil {
			continue
		}
		merged[i] = map[string]string{}
		for key, value := range entries {
			if !only || m.platformAnnotation(key) {
				merged[i][key] = value
			}
		}
		for key := range kube.Without(wanted, lastApplied) {
			merged[i][key] = kube.Text(wanted, key)
		}
	}
	return merged[1], merged[0]
}

// metadataObjection returns the objection to labels or annotations that are not a map of strings, or "".
func (m *match) metadataObjection() string {
	for i, entries := range m.liveMaps() {
		wanted, given := kube.Map(m.definition["metadata"])[metadataMaps[i]]
		if !given || wanted == nil && len(entries) > 0 && !m.onlyMetadata() { // a null takes the live map's place
			continue
		}
		if cause := notTextMap(wanted); cause != "" {
			return fmt.Sprintf("invalid %s, error: %s", strings.TrimSuffix(metadataMaps[i], "s"), cause)
		}
	}
	return ""
}

func notTextMap(value any) string {
	entries, culprit := kube.Map(value), ""
	if entries == nil {
		return fmt.Sprintf("%v is of the type %[1]T, expected map[string]interface{}", value)
	}
	for key, entry := range entries {
		if _, isText := entry.(string); !isText && (culprit == "" || key < culprit) {
			culprit = key
		}
	}
	if culprit == "" {
		return ""
	}
	return fmt.Sprintf("contains non-string value in the map under key %q: %v is of the type %[2]T, expected string", culprit, entries[culprit])
}
