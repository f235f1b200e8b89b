package embedded

import (
	"context"
	"sync"

	clientv3 "go.etcd.io/etcd/client/v3"
	etcdkube "go.etcd.io/etcd/client/v3/kubernetes"
	"go.etcd.io/etcd/server/v3/etcdserver"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/etcd3"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/apiserver/pkg/storage/value/encrypt/identity"
	"k8s.io/client-go/tools/cache"
)

// newEtcdCaller returns a client that calls etcd's handlers, with no gRPC and no socket in between.
func newEtcdCaller(etcd *etcdserver.EtcdServer) *etcdkube.Client {
	client := &etcdkube.Client{Client: v3client.New(etcd)}
	client.KV, client.Kubernetes = soleMember{client.KV}, client
	return client
}

// soleMember reads without asking Raft. One member has applied every write that it has answered.
type soleMember struct{ clientv3.KV }

func (m soleMember) Get(ctx context.Context, key string, options ...clientv3.OpOption) (*clientv3.GetResponse, error) {
	return m.KV.Get(ctx, key, append(options, clientv3.WithSerializable())...)
}

// storedThrough has the server's own storage code use one client of etcd for every kind.
type storedThrough struct {
	generic.RESTOptionsGetter
	client *etcdkube.Client
}

func (s storedThrough) GetRESTOptions(resource schema.GroupResource, example runtime.Object) (generic.RESTOptions, error) {
	options, err := s.RESTOptionsGetter.GetRESTOptions(resource, example)
	options.Decorator = s.open
	return options, err
}

// open starts no compactor: the stores of CRDs and API services, which keep their sockets, have one for all.
func (s storedThrough) open(config *storagebackend.ConfigForResource, prefix string, _ func(runtime.Object) (string, error),
	newObject, newList func() runtime.Object, _ storage.AttrFunc, _ storage.IndexerFuncs, _ *cache.Indexers,
) (storage.Interface, factory.DestroyFunc, error) {
	versioner := storage.APIObjectVersioner{}
	store, err := etcd3.New(s.client, nil, config.Codec, newObject, newList, config.Prefix, prefix, config.GroupResource,
		identity.NewEncryptCheckTransformer(), config.LeaseManagerConfig, etcd3.NewDefaultDecoder(config.Codec, versioner), versioner)
	if err != nil {
		return nil, nil, err
	}
	return store, sync.OnceFunc(store.Close), nil
}
