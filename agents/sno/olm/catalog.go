package olm

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

const unreachable = "TRANSIENT_FAILURE"

func (m *manager) connect(key kube.Key) (left time.Duration, err error) {
	source := m.API.Get(api.CatalogSource, key)
	if !source.Live() {
		return 0, nil
	}
	var status api.CatalogStatus
	switch state := &status.ConnectionState.LastObservedState; {
	case !serves(source):
		status.Reason, status.Message = api.CatalogInvalid, invalidity(source)
	case m.World.Has(plan.CatalogDead, m.Cluster), api.HasBadImage(source):
		*state = unreachable
	case api.CatalogState(source) == api.CatalogReady:
		return 0, nil
	default:
		*state = api.CatalogReady
		left = m.Wait(key, "connect", m.Takes(timing.Catalog, key.Name))
		if left > 0 {
			*state = api.CatalogConnecting
		}
	}
	return left, reconcile.Err(m.API.SetStatus(source, kube.Of(status)))
}

func serves(source *kube.Object) bool { return invalidity(source) == "" }

// invalidity says why OLM cannot tell where a CatalogSource's packages are, or returns "".
func invalidity(source *kube.Object) string {
	switch spec := kube.As[api.CatalogSpec](source.Spec); spec.SourceType {
	case "grpc", "": // only the real CRD insists on a type
		if spec.Image == "" && spec.Address == "" {
			return "image and address unset: at least one must be set for sourcetype: grpc"
		}
	case "configmap", "internal":
		if spec.ConfigMap == "" {
			return "configmap name unset: must be set for sourcetype: " + spec.SourceType
		}
	default:
		return "unknown sourcetype: " + spec.SourceType
	}
	return ""
}

func imageOf(source *kube.Object) string { return kube.As[api.CatalogSpec](source.Spec).Image }

const excludesGlobal = "olm.operatorframework.io/exclude-global-namespace-resolution"

// catalogsFor returns the CatalogSources that a namespace can see: its own, and the global ones.
func (m *manager) catalogsFor(namespace string, groups []*kube.Object) []*kube.Object {
	own := m.API.List(api.CatalogSource, namespace)
	if namespace == api.GlobalCatalogs || len(groups) == 1 && groups[0].Annotations[excludesGlobal] == "true" {
		return own
	}
	return append(own, m.API.List(api.CatalogSource, api.GlobalCatalogs)...)
}
