package timeline

import (
	"slices"

	"github.com/snosim/snosim/agents/hub/siteconfig"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// siteManifests returns what stands for a cluster that is installed on bare metal.
func (t *Timeline) siteManifests(m *plan.Member) ([]*kube.Object, error) {
	namespace := api.Namespace.New("", m.Name)
	objects := append([]*kube.Object{namespace, api.Namespace.New("", m.Instance.Namespace)}, siteconfig.Prerequisites(m.Instance)...)
	if t.Plan.Behaviour.ClusterInstances {
		return append(append(objects, siteconfig.TemplatesElsewhere(m.Instance, t.templates)...), m.Instance), nil
	}
	// Before the operator, a generator rendered the same objects on their way to the hub.
	rendered, err := siteconfig.Render(t.env.Site, m.Instance, t.template)
	return append(objects, rendered...), err
}

func (t *Timeline) template(key kube.Key) *kube.Object {
	if own := t.env.API.Get(api.ConfigMap, key); own != nil {
		return own
	}
	if at := slices.IndexFunc(t.templates, func(o *kube.Object) bool { return o.Name == key.Name }); at >= 0 {
		return t.templates[at]
	}
	return nil
}
