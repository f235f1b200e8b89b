package talm

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

var (
	hubAction     = regexp.MustCompile(`(?s)\{\{hub.*?hub\}\}`)
	configMapRead = regexp.MustCompile(`fromConfigMap\s+"([^"]*)"\s+"([^"]+)"`)
)

// copyPolicy returns the ConfigMaps that a policy's enforce copy needs, then the copy; or nil if
// it has a hub template that cannot be moved to the CGU's namespace.
func (u *upgrade) copyPolicy(root *kube.Object) (objects []*kube.Object) {
	name := u.safeName(longestName-len(u.cgu.Namespace)-1, root.Name)
	policy := u.newObject(api.Policy, kube.Key{Namespace: u.cgu.Namespace, Name: name}).OwnedBy(u.cgu)
	policy.Labels, policy.Annotations = kube.Union(root.Labels, policy.Labels, map[string]string{api.CopyOfLabel: root.Name}), root.Annotations
	spec := *kube.As[api.PolicySpec](root.Spec)
	spec.RemediationAction, spec.Templates = "enforce", slices.Clone(spec.Templates)
	unsupported := ""
	repoint := func(action string) string {
		match := configMapRead.FindStringSubmatch(action)
		if match == nil {
			unsupported = action
			return action
		}
		source := kube.Key{Namespace: cmp.Or(match[1], root.Namespace), Name: match[2]}
		configMap := api.ConfigMap.New(u.cgu.Namespace, source.Namespace+"."+source.Name) // CGUs share it, so it outlives them
		if original := u.API.Get(api.ConfigMap, source); original != nil {
			configMap.Rest = original.Rest
			objects = append(objects, configMap)
		}
		return strings.Replace(action, match[0], `fromConfigMap "`+configMap.Namespace+`" "`+configMap.Name+`"`, 1)
	}
	for i := range spec.Templates {
		t := &spec.Templates[i]
		if tmpl.HasHub(t.Definition) {
			t.Definition = kube.OfTree(kube.MapText(t.Definition.Tree(), func(text string) string { return hubAction.ReplaceAllStringFunc(text, repoint) }))
		}
		if original, err := t.Object(); err == nil {
			renamed := original.Copy()
			renamed.Name = u.safeName(longestName, original.Name)
			t.Definition = kube.OfObject(renamed)
		}
	}
	if unsupported != "" {
		for _, cluster := range slices.Concat(u.status.Plan...) {
			u.World.Log(reconcile.Note{Cluster: cluster, Topic: reconcile.NotCopied, Policy: api.ReplicaName(root.Key()), Field: unsupported})
		}
		return nil
	}
	return append(objects, policy.WithSpec(kube.Of(spec)))
}
