package klusterlet

import (
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	corev1 "k8s.io/api/core/v1"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/pki"
)

const (
	// maxCSRs is how many of one identity the hub may hold before the klusterlet stops making more.
	maxCSRs = 10
	rotated = "ClusterCertificateRotated"
)

// request is a CSR in hand. Its key is in memory only, so a restart makes a new one.
type request struct {
	csr kube.Key
	key []byte
}

// validity is that of a certificate, by the simulated clock. The zero value has expired.
type validity struct{ from, renew, until clock.Time }

// certificateController has a key for each identity: an add-on's own, or the cluster's for the klusterlet.
func (k *klusterlet) certificateController() reconcile.Controller {
	ofCSR := func(csr *kube.Object) kube.Key { return k.identity(csr.Labels[api.AddOnNameLabel]) }
	return reconcile.Controller{Reconcile: k.certify, Watches: []reconcile.Watch{
		reconcile.Self(api.ManagedCluster).Hub(), reconcile.Self(api.AddOn).Hub(), reconcile.Mapped(api.CSR, ofCSR).Hub(),
		{Kind: api.Secret, Keys: func(c kube.Change, add func(kube.Key)) {
			if isCredential(c) {
				add(k.self)
				k.eachAddOn(c, add)
			}
		}},
	}}
}

func (k *klusterlet) identity(addOn string) kube.Key {
	if addOn == "" {
		return k.self
	}
	return kube.Key{Namespace: k.Cluster, Name: addOn}
}

func isCredential(c kube.Change) bool { return c.Latest().Annotations[api.CertificateOf] != "" }

// held returns the validity of the certificate that the SNO holds for an add-on or, with "", for the klusterlet.
func (k *klusterlet) held(addOn string) validity {
	secret := k.API.Get(api.Secret, api.CredentialSecret(addOn))
	if secret == nil || secret.Annotations[api.CertificateOf] == "" {
		return validity{}
	}
	return kube.Memo(secret.Rest, func() validity {
		got, timeErr := time.Parse(time.RFC3339, secret.Annotations[api.CertificateGot])
		lifetime, err := pki.Lifetime(kube.As[api.SecretFields](secret.Rest).Data[corev1.TLSCertKey].Data())
		if timeErr != nil || err != nil {
			return validity{}
		}
		from := clock.Of(got)
		used := k.Draws.For("rotation", addOn).Nth(int64(from)).Between(lifetime/4*3, lifetime/5*4)
		return validity{from: from, renew: from.Add(used.Truncate(time.Second)), until: from.Add(lifetime)}
	})
}

// certified reports whether the hub would know an add-on or, with "", the klusterlet.
func (k *klusterlet) certified(addOn string) bool {
	return !k.FullFootprint || k.held(addOn).until > k.Now()
}

// certify gets an identity its certificate, and the next one in time.
func (k *klusterlet) certify(key kube.Key) (time.Duration, error) {
	cluster := k.Hub.Get(api.ManagedCluster, k.self)
	addOn, subject, wanted := "", api.KlusterletSubject(k.Cluster), cluster.Live()
	if key != k.self {
		addOn = key.Name
		subject, wanted = api.RegisteredSubject(k.Hub.Get(api.AddOn, key))
		wanted = wanted && k.certified("")
	}
	if !wanted {
		delete(k.requests, addOn)
		return 0, nil
	}
	held := k.held(addOn)
	if left := k.Left(held.renew); left > 0 {
		return left, k.tellValidity(addOn, held)
	}
	if left := k.Left(k.started.Add(k.Takes(timing.Join))); left > 0 && addOn == "" && held.until == 0 {
		return left, nil
	}
	pending, asked := k.requests[addOn]
	csr := k.Hub.Get(api.CSR, pending.csr)
	if !asked || csr == nil {
		return 0, k.ask(addOn, subject)
	}
	certificate := kube.As[api.CSRStatus](csr.Status).Certificate
	// Until the cluster is accepted, its certificate gives no right.
	if certificate == "" || !api.ConditionsOf(cluster).IsTrue(api.HubAccepted) {
		return 0, nil
	}
	return 0, k.keep(addOn, subject, certificate, pending.key)
}

// ask makes a CSR: as the klusterlet while that has a certificate, and else with the bootstrap credential.
func (k *klusterlet) ask(addOn string, subject pki.Subject) error {
	others := slices.DeleteFunc(k.Hub.Find(api.CSRsOfCluster, k.Cluster), func(o *kube.Object) bool { return o.Labels[api.AddOnNameLabel] != addOn })
	if len(others) >= maxCSRs {
		return k.tell(addOn, api.False, "ClientCertificateUpdateFailed", "Stop creating csr since there are too many csr created already on hub")
	}
	text, key, err := pki.NewRequest(subject)
	if err != nil {
		return err
	}
	prefix, labels := k.Cluster+"-", map[string]string{api.OfClusterLabel: k.Cluster}
	if addOn != "" {
		prefix = "addon-" + k.Cluster + "-" + addOn + "-"
		labels[api.AddOnNameLabel] = addOn
	}
	// A name that the server generated would depend on the order of the fleet's requests. One that was refused is tried again.
	csr := api.CSR.New("", prefix+k.Draws.For("csr").Nth(int64(k.started)).Nth(k.csrsMade).Suffix()).WithLabels(labels)
	csr.Spec = kube.Of(api.CSRSpec{Request: api.BytesOf(text), SignerName: api.ClientSigner, Usages: []string{"digital signature", "key encipherment", "client auth"}})
	user := k.BootstrapUser
	if k.certified("") {
		user = api.KlusterletSubject(k.Cluster).User
	}
	_, err = k.Hub.Do(kube.Request{Verb: kube.Create, Object: csr, User: user})
	if err == nil || apierrors.IsAlreadyExists(err) {
		k.csrsMade++
	}
	if err != nil {
		return err
	}
	k.requests = kube.With(k.requests, addOn, request{csr.Key(), key})
	return nil
}

// keep stores a certificate with its key, where it outlasts a restart.
func (k *klusterlet) keep(addOn string, subject pki.Subject, certificate api.Bytes, key []byte) error {
	if _, err := pki.Lifetime(certificate.Data()); err != nil {
		return fmt.Errorf("the hub's certificate: %w", err)
	}
	place := api.CredentialSecret(addOn)
	secret := api.Secret.New(place.Namespace, place.Name)
	secret.Annotations = map[string]string{api.CertificateOf: subject.User, api.CertificateGot: k.Now().UTC().Format(time.RFC3339)}
	secret.Rest = kube.Of(api.SecretFields{Data: map[string]api.Bytes{corev1.TLSCertKey: certificate, corev1.TLSPrivateKeyKey: api.BytesOf(key)}})
	if err := k.API.Ensure(api.Namespace.New("", place.Namespace)); err != nil {
		return err
	}
	if _, err := k.API.Apply(secret); err != nil {
		return err
	}
	delete(k.requests, addOn)
	return nil
}

func (k *klusterlet) tellValidity(addOn string, v validity) error {
	return k.tell(addOn, api.True, "ClientCertificateUpdated", fmt.Sprintf("client certificate rotated starting from %v to %v", v.from.UTC(), v.until.UTC()))
}

// tell sets the condition of an identity's certificate. That of the first has no credential yet to be written with.
func (k *klusterlet) tell(addOn, status, reason, message string) error {
	o := k.Hub.Get(api.AddOn, k.identity(addOn))
	if addOn == "" {
		o = k.Hub.Get(api.ManagedCluster, k.self)
	}
	if o == nil || !k.certified("") || addOn == "" && status == api.True && api.ConditionsOf(o).Get(rotated).Status != api.False {
		return nil
	}
	return reconcile.Err(api.SetConditions(k.Hub, o, api.ConditionsOf(o).Set(k.Now(), rotated, status, reason, message)))
}
