package rehearse

import (
	"maps"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

// holding is an object that an SNO's policies are about.
type holding struct {
	kind *kube.Kind
	// definitions are what their templates spell out of it.
	definitions []*kube.Part
}

// holdings reads the templates' statuses, which have the names that templates and selectors came to,
// and their specs, which still name an object when an evaluation has failed.
func (w *watch) holdings() map[objectID]*holding {
	held := map[objectID]*holding{}
	hold := func(apiVersion, kindName string, key kube.Key) *holding {
		kind := w.sno.Lookup(apiVersion, kindName)
		if kind == nil {
			return &holding{}
		}
		if !kind.Namespaced {
			key.Namespace = ""
		}
		id := objectID{kind.ID, key}
		if held[id] == nil {
			held[id] = &holding{kind: kind}
		}
		return held[id]
	}
	for _, row := range api.TemplateKinds {
		for _, template := range w.sno.List(row.Kind, w.cluster) {
			_, related := row.Status(template.Status)
			for _, r := range related {
				hold(r.Object.APIVersion, r.Object.Kind, r.Object.Key())
			}
		}
	}
	for _, policy := range w.ownPolicies() {
		for _, wanted := range api.Wanted(policy) {
			ref := wanted.Ref()
			h := hold(ref.APIVersion, ref.Kind, kube.Key{Namespace: ref.Namespace, Name: ref.Name})
			if !wanted.Implied && !wanted.ComplianceType.Is(api.MustNotHave) {
				h.definitions = append(h.definitions, wanted.Definition)
			}
		}
	}
	return held
}

// left returns the objects and fields that the policies asked for, no longer do, and the SNO still has.
func (w *watch) left(secretsIn func(*kube.Object) []secret.Scope) (places []change.Place) {
	held := w.holdings()
	for _, id := range slices.SortedFunc(maps.Keys(w.held), objectID.compare) {
		before, after := w.held[id], held[id]
		live := w.sno.Get(before.kind, id.key)
		if !live.Live() || isMachinery(before.kind, live) {
			continue
		}
		if after == nil {
			places = append(places, change.Place{Object: shownRef(live, secretsIn(live))})
			continue
		}
		if !after.isSpeltOut() || slices.EqualFunc(before.definitions, after.definitions, (*kube.Part).Equal) {
			continue
		}
		for _, field := range dropped("", before.merged(), after.merged(), sideOf(live, secretsIn(live))) {
			places = append(places, change.Place{Object: shownRef(live, secretsIn(live)), Field: field})
		}
	}
	return places
}

func (h *holding) isSpeltOut() bool { return h.definitions != nil }

func (h *holding) merged() (tree any) {
	for _, definition := range h.definitions {
		tree = kube.MergePatch(tree, definition.Tree())
	}
	return tree
}

// dropped returns the paths that were asked for, are not now, and the live object has. It does not look
// into lists, nor into a map that a template now makes.
func dropped(path string, before, after any, live side) (paths []string) {
	if _, isMap := after.(map[string]any); after != nil && !isMap || !live.opensAsMap() {
		return nil
	}
	for _, key := range kube.Keys(kube.Map(before)) {
		was, is := kube.At(before, key), kube.At(after, key)
		switch {
		case live.field(key).actual == nil:
		case is == nil && (kube.Map(was) == nil || !live.field(key).opensAsMap()):
			paths = append(paths, below(path, key))
		default:
			paths = append(paths, dropped(below(path, key), was, is, live.field(key))...)
		}
	}
	return paths
}
