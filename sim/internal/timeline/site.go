package timeline

import (
	"slices"

	"github.com/snosim/snosim/agents/hub/siteconfig"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// siteManifests returns what stands for a cluster that is installed on bare metal.
func (t *Timeline) siteManifests(m *plan.Member) ([]*kube.Object, error) {
	objects := t.prerequisites(m)
	if t.Plan.Behaviour.ClusterInstances {
		return append(objects, m.Instance), nil
	}
	// Before the operator, a generator rendered the same objects on their way to the hub.
	rendered, err := siteconfig.Render(t.env.Site, m.Instance, t.finder(objects))
	if err != nil || clusterinstance.Check(clusterinstance.Of(m.Instance)) != nil {
		// No run has that generator, so the hub is handed the site itself, and says what is wrong with it.
		rendered = []*kube.Object{m.Instance}
	}
	return append(objects, rendered...), nil
}

// prerequisites returns the input's own objects for a cluster, and stand-ins for the rest, with namespaces first.
// Whatever the hub holds already is left as it is, so clusters can share them.
func (t *Timeline) prerequisites(m *plan.Member) []*kube.Object {
	var namespaces, others objectSet
	for _, need := range m.Needs {
		if need.Kind == api.Namespace.Name {
			namespaces.add(need.Object)
		} else {
			others.add(need.Object)
		}
	}
	for _, need := range m.Needs {
		if need.Kind == api.ConfigMap.Name && need.Name == clusterinstance.OperatorConfiguration {
			others.add(t.templatesIn(need.Namespace)...)
		}
	}
	version := m.Shape.Labels()["openshiftVersion"]
	others.add(siteconfig.StandIns(m.Instance, version)...)
	namespaces.add(api.Namespace.New("", m.Name), api.Namespace.New("", m.Instance.Namespace))
	for _, o := range others {
		if o.Namespace != "" {
			namespaces.add(api.Namespace.New("", o.Namespace))
		}
	}
	return append(namespaces, others...)
}

// templatesIn returns the operator's templates as they are where it runs in that namespace.
func (t *Timeline) templatesIn(namespace string) (configMaps []*kube.Object) {
	for _, own := range t.templates {
		moved := own.Copy()
		moved.Namespace = namespace
		configMaps = append(configMaps, moved)
	}
	return configMaps
}

// finder looks on the hub, then among what is about to be applied, and then among the operator's templates.
func (t *Timeline) finder(coming objectSet) siteconfig.Find {
	return func(kind *kube.Kind, key kube.Key) *kube.Object {
		if o := t.env.API.Get(kind, key); o != nil {
			return o
		}
		if o := coming.get(kind.Name, key); o != nil {
			return o
		}
		return objectSet(t.templates).get(kind.Name, kube.Key{Namespace: clusterinstance.OperatorNamespace, Name: key.Name})
	}
}

// objectSet holds a few objects in order. Of two with one kind and key, it keeps the first.
type objectSet []*kube.Object

func (s *objectSet) add(objects ...*kube.Object) {
	for _, o := range objects {
		if s.get(o.Kind, o.Key()) == nil {
			*s = append(*s, o)
		}
	}
}

func (s objectSet) get(kind string, key kube.Key) *kube.Object {
	at := slices.IndexFunc(s, func(o *kube.Object) bool { return o.Kind == kind && o.Key() == key })
	if at < 0 {
		return nil
	}
	return s[at]
}
