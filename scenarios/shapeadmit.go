package scenarios

import (
	"fmt"
	"strings"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
)

// admitted returns an object without what its server added, or nothing if it is refused. One that no server has seen yet
// gets Kubernetes' defaults and checks. ofGroup tells a group's object from an extra manifest.
func (s *shaper) admitted(m manifest.Manifest, ofGroup bool) []manifest.Manifest {
	taken := s.takenByServer(m, ofGroup)
	for _, admitted := range taken {
		s.firstObjects = append(s.firstObjects, firstObject{admitted, m.UID != ""})
	}
	return taken
}

func (s *shaper) takenByServer(m manifest.Manifest, ofGroup bool) []manifest.Manifest {
	given := m.Object
	if given.Name == "" {
		s.problems.Add(m.At, fmt.Sprintf("this %.60s has no name", m.Kind), "give it metadata.name")
		return nil
	}
	if given.Kind == api.CRD.Name && api.Defined(given) == nil {
		s.problems.Add(m.At, "the CRD serves no version", "")
		return nil
	}
	m.Object = manifest.Fresh(given).WithStatus(given.Status)
	m.Generation = given.Generation
	kind := api.BuiltinKinds.Lookup(m.APIVersion, m.Kind)
	// A Service's address depends on its cluster's network.
	if kind == nil || kind.Is(api.CRD) || given.UID != "" && given.Field("stringData") == nil || kube.Text(given.Spec.Tree(), "clusterIP") != "" {
		return []manifest.Manifest{m}
	}
	admitted, err := asCreated(m.Object, ofGroup)
	switch {
	case err != nil && kind.Is(api.Secret):
		s.problems.Add(m.At, "a cluster refuses "+m.Ref().String(), "check its fields, that its data is base64, and that it has the keys that its type needs")
	case err != nil:
		s.problems.Add(m.At, fmt.Sprintf("a cluster refuses %s: %.400s", m.Ref(), strings.ReplaceAll(err.Error(), anyCluster, clusterPlaceholder)), "")
	default:
		m.Object = admitted
		return []manifest.Manifest{m}
	}
	return nil
}

const (
	clusterPlaceholder = placeholder + "cluster}"
	// anyCluster is a valid name that stands for the placeholder while a server looks at an object.
	anyCluster = "x0any0cluster"
)

// asCreated returns an object of Kubernetes' own kinds as a server would store it, with the status that it was given.
func asCreated(o *kube.Object, ofGroup bool) (*kube.Object, error) {
	swap := func(o *kube.Object, from, to string) (*kube.Object, error) {
		return kube.FromTree(kube.Map(kube.MapText(o.Tree(), func(text string) string { return strings.ReplaceAll(text, from, to) })))
	}
	trial, err := swap(o, clusterPlaceholder, anyCluster)
	if err != nil {
		return nil, err
	}
	if trial.Namespace == "" {
		trial.Namespace = "default"
	}
	server := fakecluster.New(api.BuiltinKinds, &clock.Stepped{})
	if trial.Kind != api.Namespace.Name {
		server.Seed(stock.Namespace(trial.Namespace))
	}
	created, err := server.Client("").Do(kube.Request{Verb: kube.Create, Object: trial, Strict: ofGroup})
	if err != nil {
		return nil, err
	}
	admitted, err := swap(manifest.Fresh(created).WithStatus(created.Status), anyCluster, clusterPlaceholder)
	if err != nil {
		return nil, err
	}
	admitted.Namespace, admitted.Generation = o.Namespace, max(o.Generation, created.Generation)
	if o.Status != nil {
		admitted.Status = o.Status
	}
	if ofGroup && o.Field("stringData") != nil && strings.Contains(string(o.Rest.JSON()), clusterPlaceholder) {
		// It is encoded for each cluster, once the name is in it.
		admitted.Rest = kube.OfTree(kube.Union(admitted.Rest.Map(), o.Rest.Map()))
	}
	return admitted, nil
}
