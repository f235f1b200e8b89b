package propagator

import (
	"encoding/base64"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// TraceSecrets resolves again, without a write, the hub templates of a replica that another process
// made. The site's ledger so learns which of the replica's fields came from Secrets.
func TraceSecrets(site *reconcile.Site, hub kube.Reader, replica *kube.Object) {
	root := hub.Get(api.Policy, api.RootOf(replica.Name))
	if root == nil || !tmpl.HasHub(root.Spec) || !tmpl.MayReadSecrets(root.Spec) {
		return
	}
	r := &resolution{propagator: &propagator{Env: &reconcile.Env{Site: site, API: &kube.Client{Reader: hub}}}, root: root, replica: replica}
	spec := kube.As[api.PolicySpec](root.Spec)
	resolver, context := r.resolver(spec), r.context()
	for _, t := range spec.Templates {
		if tmpl.Encrypts(t.Definition) {
			resolver.Cipher = r.foundCipher
		}
		if tmpl.HasHub(t.Definition) {
			_, _ = resolver.Resolve(t.Definition, context) // the replica says what failed
		}
	}
}

// foundCipher returns the key and the vector that the replica was made with or, while those are unseen, any.
func (r *resolution) foundCipher() (key, iv []byte, err error) {
	const keySize, ivSize = 32, 16
	if secret := r.API.Get(api.Secret, kube.Key{Namespace: r.replica.Namespace, Name: api.EncryptionKeySecret}); secret != nil {
		key, _ = base64.StdEncoding.DecodeString(kube.Text(secret.Field("data"), "key"))
	}
	iv, _ = base64.StdEncoding.DecodeString(r.replica.Annotations[api.EncryptionIV])
	if len(key) != keySize || len(iv) != ivSize {
		return make([]byte, keySize), make([]byte, ivSize), nil
	}
	return key, iv, nil
}
