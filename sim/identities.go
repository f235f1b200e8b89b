package sim

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/agents/sno/framework"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
)

// identities is the hub as an SNO reaches it with the full footprint. The klusterlet, the work-manager add-on and
// the framework add-on each have a certificate, a connection and watches of their own, from when they get the first.
type identities struct {
	// Reader stands for an identity that is not connected yet.
	kube.Reader
	sno *sno
	// links are by add-on, and "" for the klusterlet, whose first is made with the bootstrap credential.
	links        map[string]*link
	endBootstrap context.CancelFunc
	// ownCredentials: the hub knows the SNO by its bootstrap token and its certificates. Else all use the run's one credential.
	ownCredentials bool
}

// link is one identity's connection. Events are sent from other goroutines than the SNO's.
type link struct {
	view atomic.Pointer[remote.Cluster]
	// certified: it is connected as itself. A renewed certificate makes no new connection.
	certified atomic.Bool
}

// identitiesOnHub are the keys of links.
var identitiesOnHub = []string{"", api.WorkManagerAddOn, api.FrameworkAddOn}

var errNoCredential = errors.New("the agent has no credential for the hub yet")

// watcherOf returns the add-on that watches a kind on the hub, or "" for the klusterlet.
func watcherOf(kind *kube.Kind) string {
	switch kind.ID {
	case api.Policy.ID, api.Secret.ID:
		return api.FrameworkAddOn
	case api.ClusterInfo.ID, api.View.ID, api.Action.ID:
		return api.WorkManagerAddOn
	}
	return ""
}

// scopesOf returns what one identity watches.
func scopesOf(addOn string, kinds kindSet, cluster string) (scopes []remote.Scope) {
	for _, scope := range snoScopes(kinds, cluster) {
		if scope.Kind.Is(api.Secret) {
			scope.Name = api.EncryptionKeySecret
		}
		if watcherOf(scope.Kind) == addOn {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// bootstrap connects the SNO as its klusterlet is before it has a certificate.
func (s *sno) bootstrap() (*identities, error) {
	r := s.run
	ids := &identities{Reader: kube.NewStore(r.hub.kinds), sno: s, ownCredentials: r.hub.server != nil}
	ids.links = map[string]*link{}
	for _, addOn := range identitiesOnHub {
		ids.links[addOn] = &link{}
	}
	config := r.hub.config
	if ids.ownCredentials {
		config = withToken(config, r.hub.server.Tokens[r.BootstrapUser(s.Name)])
	}
	ctx, cancel := context.WithCancel(r.hub.requests)
	ids.endBootstrap = cancel
	return ids, ids.connect(ctx, "", config, snoScopes(kindSet{api.ManagedCluster, api.CSR}, s.Name))
}

// connect waits for the klusterlet's cache, which takes over from another. An add-on's fills behind it, so that one that is denied holds up no other agent.
func (ids *identities) connect(ctx context.Context, addOn string, config *rest.Config, scopes []remote.Scope) error {
	s := ids.sno
	view, err := s.newView(ctx, config)
	if err != nil {
		return err
	}
	fill := func() { view.Sync(s.run.hub.boots, &s.run.running, identityOf(s.Name), scopes...) }
	if addOn != "" {
		ids.links[addOn].view.Store(view)
		s.run.running.Go(fill)
		return nil
	}
	fill()
	ids.links[addOn].view.Store(view)
	return nil
}

// noticing returns a handler for the SNO's own API that connects an identity as the klusterlet stores its certificate.
func (ids *identities) noticing(next kube.Handler) kube.Handler {
	return func(r kube.Request) (kube.Response, error) {
		response, err := next(r)
		if err != nil || !r.IsWrite() || !r.Kind.Is(api.Secret) || r.Object.Annotations[api.CertificateOf] == "" {
			return response, err
		}
		for addOn := range ids.links {
			if api.CredentialSecret(addOn) == r.Object.Key() && !ids.links[addOn].certified.Load() {
				return response, ids.certify(addOn, r.Object)
			}
		}
		return response, nil
	}
}

func (ids *identities) certify(addOn string, secret *kube.Object) error {
	s, r := ids.sno, ids.sno.run
	config := r.hub.config
	if ids.ownCredentials {
		data := kube.As[api.SecretFields](secret.Rest).Data
		config = rest.AnonymousClientConfig(config)
		config.CertData, config.KeyData = data[corev1.TLSCertKey].Data(), data[corev1.TLSPrivateKeyKey].Data()
	}
	if err := ids.connect(r.hub.requests, addOn, config, scopesOf(addOn, s.fleet.hubKinds, s.Name)); err != nil {
		return err
	}
	ids.links[addOn].certified.Store(true)
	if addOn == "" {
		ids.endBootstrap()
		r.running.Go(ids.reviewAccess)
	}
	return nil
}

// reviewAccess asks the hub about the klusterlet's rights, as often as the klusterlet's operator does when its Secrets change. Nothing heeds the answers.
func (ids *identities) reviewAccess() {
	const reviews = 28
	review := []byte(`{"spec":{"resourceAttributes":{"verb":"get","group":"` + api.ClusterGroup + `","resource":"managedclusters","name":"` + ids.sno.Name + `"}}}`)
	for range reviews {
		if _, _, err := ids.links[""].view.Load().Send(identityOf(ids.sno.Name), http.MethodPost, "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review); err != nil {
			return
		}
	}
}

func (ids *identities) reader(kind *kube.Kind) kube.Reader {
	if view := ids.links[watcherOf(kind)].view.Load(); view != nil {
		return view
	}
	return ids.Reader
}

func (ids *identities) Get(kind *kube.Kind, key kube.Key) *kube.Object {
	return ids.reader(kind).Get(kind, key)
}

func (ids *identities) List(kind *kube.Kind, namespace string) []*kube.Object {
	return ids.reader(kind).List(kind, namespace)
}

func (ids *identities) Find(index *kube.Index, value string) []*kube.Object {
	return ids.reader(index.Kind).Find(index, value)
}

func (ids *identities) Count(index *kube.Index, value string) int {
	return ids.reader(index.Kind).Count(index, value)
}

// Handle sends a request as the identity that a real cluster would.
func (ids *identities) Handle(r kube.Request) (kube.Response, error) {
	if r.User == ids.sno.loop.Site.BootstrapUser {
		return ids.handleBootstrap(r)
	}
	addOn := watcherOf(r.Kind)
	if r.Identity == framework.Agent.Name {
		addOn = api.FrameworkAddOn
	}
	if !ids.links[addOn].certified.Load() {
		return kube.Response{}, errNoCredential
	}
	return ids.links[addOn].view.Load().Handle(r)
}

// handleBootstrap sends a CSR that no certificate stands behind.
func (ids *identities) handleBootstrap(request kube.Request) (kube.Response, error) {
	s, r := ids.sno, ids.sno.run
	token, err := s.bootstrapToken()
	if err != nil {
		return kube.Response{}, err
	}
	linkWillDo := token == "" || r.hub.server != nil && !ids.links[""].certified.Load()
	if linkWillDo {
		return ids.links[""].view.Load().Handle(request)
	}
	ids.ownCredentials = true
	view, err := s.newView(r.hub.requests, withToken(r.hub.config, token))
	if err != nil {
		return kube.Response{}, err
	}
	view.OnChange = nil // the link's watch will tell
	return view.Handle(request)
}
