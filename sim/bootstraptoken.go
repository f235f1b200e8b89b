package sim

import (
	"bytes"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/kube/remote"
)

var errNotImported = errors.New("the hub has not made the cluster's import Secret yet")

// bootstrapToken returns what the SNO asks for its first certificate with, or "" for the run's own credential.
// A real import controller approves only a request that comes with the token of its import Secret.
func (s *sno) bootstrapToken() (string, error) {
	r := s.run
	if r.hub.server != nil {
		return r.hub.server.Tokens[r.BootstrapUser(s.Name)], nil
	}
	if !r.Controllers[plan.Importer].Off || !r.Controllers[plan.Signer].Off { // the hub would not trust the model's certificates
		return "", nil
	}
	uncached := remote.New(r.hub.requests, r.hub.remote.Connection, r.hub.kinds)
	secret, err := uncached.Client(hosted.Admin).Do(kube.Request{Verb: kube.Get, Object: api.Secret.New(s.Name, api.ImportSecret(s.Name))})
	if apierrors.IsNotFound(err) {
		cluster := r.hub.Get(api.ManagedCluster, kube.Key{Name: s.Name})
		if api.ConditionsOf(cluster).Get(api.ImportSucceeded).Status != "" {
			return "", errNotImported
		}
		return "", nil // the hub has no import controller
	}
	if err != nil {
		return "", err
	}
	return tokenIn(kube.As[api.SecretFields](secret.Rest).Data[api.ImportManifests].Data()), nil
}

// tokenIn returns the bootstrap token in an import's manifests, or "". The address beside it is not used: it is not one that the user gave.
func tokenIn(manifests []byte) string {
	documents := utilyaml.NewYAMLToJSONDecoder(bytes.NewReader(manifests))
	for {
		var document kube.Part
		if documents.Decode(&document) != nil {
			return ""
		}
		secret := kube.As[corev1.Secret](&document)
		if secret.Kind != api.Secret.Name || secret.Name != "bootstrap-hub-kubeconfig" {
			continue
		}
		config, err := clientcmd.Load(secret.Data["kubeconfig"])
		if err != nil {
			return ""
		}
		for _, user := range config.AuthInfos {
			return user.Token
		}
	}
}
