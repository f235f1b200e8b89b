package configpolicy

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/agent/musthave"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// merged returns the object that enforce would write. kept is set if a list in it has entries that are not asked for.
func (m *match) merged() (merged *kube.Object, kept bool) {
	merged = m.live.Copy()
	merged.Labels, merged.Annotations = m.mergedMetadata()
	if slices.Contains(m.extra, "spec") {
		merged.Spec = nil
	}
	rest := kube.Without(m.live.Rest.Map(), m.extra...)
	restChanged := len(rest) != len(m.live.Rest.Map())
	for i := range m.outline {
		switch f := &m.outline[i]; f.path {
		case "spec":
			spec := m.mergedSpec(f)
			merged.Spec, kept = spec.part, kept || spec.kept
		case "status": // the server drops what an update says of it
			status, _ := m.mergedField(f)
			merged.Status = kube.OfTree(status)
		default:
			value, keptHere := m.mergedField(f)
			rest, restChanged, kept = kube.With(rest, f.path, value), true, kept || keptHere
		}
	}
	if len(rest) == 0 {
		merged.Rest = nil
	} else if restChanged {
		merged.Rest = kube.OfTree(rest)
	}
	return merged, kept
}

type mergedPart struct {
	part *kube.Part
	kept bool
}

// mergedSpec gives clusters that had one spec in common the next one in common too.
func (m *match) mergedSpec(f *field) mergedPart {
	return kube.MemoFor(m.live.Spec, m.keyOf(f), func() mergedPart {
		spec, kept := m.mergedField(f)
		return mergedPart{cmp.Or(kube.OfTree(spec), nullPart), kept}
	})
}

func (m *match) mergedField(f *field) (value any, kept bool) {
	// The server merges stringData into data, where binary values stay whole.
	if m.template.ComplianceType.Is(api.MustOnlyHave) || f.wanted == nil || m.isStringData(f.path) {
		return f.wanted, false
	}
	c := musthave.Comparer{Nameless: m.Nameless}
	value, _ = c.Merge(f.wanted, m.liveField(f.path))
	return value, c.Kept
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
