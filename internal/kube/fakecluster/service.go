package fakecluster

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/registry/core/service/ipallocator"
	servicestorage "k8s.io/kubernetes/pkg/registry/core/service/storage"

	"github.com/snosim/snosim/internal/kube"
)

// allocate runs the hooks that give a Service its families, addresses and node ports, and refuse
// those that cannot be had. old is nil for a creation. The hook that it returns follows validation.
func (c *Cluster) allocate(ctx context.Context, r kube.Request, service, old runtime.Object) (onRead func(runtime.Object), err error) {
	addresses, ports := c.inUse(r.Kind)
	networks := c.serviceNetworks(addresses)
	byFamily := map[core.IPFamily]ipallocator.Interface{}
	for _, network := range networks {
		byFamily[network.IPFamily()] = network
	}
	registry, _, _, err := servicestorage.NewREST(withoutStorage, networks[0].IPFamily(), byFamily, ports, nil, nil, nil)
	if err != nil {
		return nil, err
	}
	var dryRun []string
	if r.DryRun {
		dryRun = []string{metav1.DryRunAll}
	}
	// Nothing is left to commit or revert: what is in use follows from the Services that are stored.
	if old == nil {
		_, err = registry.BeginCreate(ctx, service, &metav1.CreateOptions{DryRun: dryRun})
	} else {
		_, err = registry.BeginUpdate(ctx, service, old, &metav1.UpdateOptions{DryRun: dryRun})
	}
	return registry.Decorator, err
}

// withoutStorage makes a registry of which only the hooks may be used.
var withoutStorage = generic.RESTOptions{
	StorageConfig: &storagebackend.ConfigForResource{}, ResourcePrefix: "services",
	Decorator: func(*storagebackend.ConfigForResource, string, func(runtime.Object) (string, error), func() runtime.Object, func() runtime.Object,
		storage.AttrFunc, storage.IndexerFuncs, *cache.Indexers,
	) (storage.Interface, factory.DestroyFunc, error) {
		return nil, func() {}, nil
	},
}
