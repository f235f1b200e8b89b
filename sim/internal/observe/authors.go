package observe

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

func (o *Observer) notePolicyEnforced(cluster string, policy *kube.Object) {
	w := o.fleet[cluster]
	if policy == nil || slices.Contains(w.enforced, policy.Name) {
		return
	}
	if api.Enforces(kube.As[api.PolicySpec](policy.Spec).RemediationAction) {
		w.enforced = append(w.enforced, policy.Name)
	}
}

// addAuthors tells a probe who last changed each object that differs, and whether the policy was ever enforced.
func (o *Observer) addAuthors(cluster string, sno kube.Reader, probe *history.Probe) {
	o.mu.Lock()
	defer o.mu.Unlock()
	w := o.fleet[cluster]
	probe.OnlyInformed = !slices.Contains(w.enforced, probe.Policy)
	for i, m := range probe.Mismatches {
		if kind := sno.Lookup(m.APIVersion, m.Object.Kind); kind != nil {
			key := kube.Key{Namespace: m.Object.Namespace, Name: m.Object.Name}
			probe.Mismatches[i].Edit = w.onSNO.look(objectID{kind.ID, key}).lastEdit(m.Problem == history.Missing)
		}
	}
}

func (u usage) lastEdit(missing bool) *history.Edit {
	edit := &history.Edit{Verb: history.Changed, Writer: u.editor, At: u.edited}
	switch {
	case u.editor == "" && u.beforeEdit == nil: // the SNO came with it, or never had it
		return &history.Edit{}
	case missing:
		edit.Verb = history.Deleted
	case u.beforeEdit == nil:
		edit.Verb = history.Made
	}
	return edit
}
