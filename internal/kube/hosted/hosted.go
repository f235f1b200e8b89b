// Package hosted is the contract between the orchestrator and the embedded API server. It lets
// the orchestrator, and its tests, be built without linking that server.
package hosted

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/snosim/snosim/internal/kube"
)

// Start starts a server, and returns once it serves its CRDs.
type Start func(context.Context, Options) (*Server, error)

// DefaultQuota is etcd's quota where none is given.
const DefaultQuota = 8 << 30

// Admin is the identity that every server has.
const Admin = "admin"

// Options say what kind of server is wanted.
type Options struct {
	CRDs []*kube.Object
	// Identities each get a token.
	Identities []string
	// Restricted each get one too, and may do only what RBAC allows them. So may whoever comes with a certificate.
	Restricted []string
	// ClientCA, if set, is the authority whose client certificates the server takes, as PEM.
	ClientCA []byte
	// ClusterWebhook defaults ManagedClusters, which the model of registration does itself.
	ClusterWebhook bool
	// Watched turns on the watch cache, which a server that nobody watches is better off without.
	Watched                                   bool
	PolicyWebhook, PriorityAndFairness, Fsync bool
	Quota                                     int64
	// Foreign hears of each request by an identity that Observed lists, as it arrives and once it is answered.
	Foreign  func(Exchange)
	Observed []string
	// Admission, if set, is asked at each write what is to have its say on it. It may return nil.
	Admission func() kube.Admission
	// Failed, if set, hears once that the server has broken down, as on a full disk. Its requests then go unanswered.
	Failed func(error)
}

// Server is a running API server.
type Server struct {
	// Config has the admin's token.
	Config *rest.Config
	Tokens map[string]string
	// Direct calls the server without a socket. It cannot watch.
	Direct http.RoundTripper
	// Dir is a private folder that goes when the server stops.
	Dir     string
	Metrics prometheus.Gatherer
	// EtcdBytes returns the size of the database.
	EtcdBytes func() int64
	Stop      func() error
}

// WriteKubeconfig writes one identity's access to a file that only its owner can read.
func (s *Server) WriteKubeconfig(path, identity string) error {
	const name = "snosim"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: s.Config.Host, CertificateAuthorityData: s.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{identity: {Token: s.Tokens[identity]}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: identity}},
		CurrentContext: name,
	}, path)
}
