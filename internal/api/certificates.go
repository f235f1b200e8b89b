package api

import (
	"encoding/base64"
	"slices"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/pki"
)

// The labels by which a hub tells whose an object is.
const (
	OfClusterLabel = "open-cluster-management.io/cluster-name"
	AddOnNameLabel = "open-cluster-management.io/addon-name"
)

// The conditions of a CSR, and the signer of the certificates that an API server takes from clients.
const (
	Approved     = "Approved"
	Denied       = "Denied"
	ClientSigner = "kubernetes.io/kube-apiserver-client"
)

// CSRsOfCluster finds a cluster's CSRs, its add-ons' among them.
var CSRsOfCluster = kube.LabelIndex(CSR, OfClusterLabel)

// Bytes is binary data in JSON. Unlike a []byte it is compared and measured at once.
type Bytes string

// BytesOf encodes data.
func BytesOf(data []byte) Bytes { return Bytes(base64.StdEncoding.EncodeToString(data)) }

// Data decodes it; nil if it is not base64.
func (b Bytes) Data() []byte {
	data, err := base64.StdEncoding.DecodeString(string(b))
	if err != nil {
		return nil
	}
	return data
}

// SecretFields are the top-level fields of a Secret.
type SecretFields struct {
	Type string           `json:"type,omitempty"`
	Data map[string]Bytes `json:"data,omitempty"`
}

// CSRSpec is the spec of a CertificateSigningRequest. The server fills in Username.
type CSRSpec struct {
	Request           Bytes    `json:"request"`
	SignerName        string   `json:"signerName"`
	Usages            []string `json:"usages"`
	ExpirationSeconds int      `json:"expirationSeconds,omitempty"`
	Username          string   `json:"username,omitempty"`
}

// CSRStatus is its status.
type CSRStatus struct {
	Conditions  Conditions `json:"conditions,omitempty"`
	Certificate Bytes      `json:"certificate,omitempty"`
}

// Undecided reports whether a CSR, which may be nil, waits for an approver.
func Undecided(csr *kube.Object) bool { return csr.Live() && len(ConditionsOf(csr)) == 0 }

// The users and groups of a hub's clusters.
const (
	ocmPrefix = "system:open-cluster-management:"
	// AllClusters is the group of every klusterlet.
	AllClusters = ocmPrefix + "managed-clusters"
	// agentName is a real klusterlet's random id.
	agentName = "agent"
	// SharedBootstrapUser is the one that clusters ask for their first certificate as, where no import gives each its own.
	SharedBootstrapUser = "system:serviceaccount:open-cluster-management:agent-registration-bootstrap"
)

// BootstrapAccount returns the ServiceAccount, in the cluster's namespace, whose token an import hands to a klusterlet.
func BootstrapAccount(cluster string) string { return cluster + "-bootstrap-sa" }

// BootstrapUser returns that account as a user.
func BootstrapUser(cluster string) string {
	return "system:serviceaccount:" + cluster + ":" + BootstrapAccount(cluster)
}

// ClusterGroupOf returns the group of one cluster's klusterlet.
func ClusterGroupOf(cluster string) string { return ocmPrefix + cluster }

// KlusterletSubject returns whom a cluster's own certificate is for.
func KlusterletSubject(cluster string) pki.Subject {
	return pki.Subject{User: ClusterGroupOf(cluster) + ":" + agentName, Groups: []string{ClusterGroupOf(cluster), AllClusters}}
}

// AddOnGroupOf returns the group of one add-on on one cluster.
func AddOnGroupOf(cluster, addOn string) string {
	return ocmPrefix + "cluster:" + cluster + ":addon:" + addOn
}

// AddOnSubject returns whom an add-on's certificate is for, unless its manager says otherwise.
func AddOnSubject(cluster, addOn string) pki.Subject {
	group := AddOnGroupOf(cluster, addOn)
	return pki.Subject{User: group + ":agent:" + addOn + "-agent", Groups: []string{group, ocmPrefix + "addon:" + addOn, "system:authenticated"}}
}

// AddOnStatus is the status of a ManagedClusterAddOn.
type AddOnStatus struct {
	Conditions    Conditions     `json:"conditions,omitempty"`
	Namespace     string         `json:"namespace,omitempty"`
	Registrations []Registration `json:"registrations,omitempty"`
}

// Registration is a certificate that the klusterlet is to get for an add-on.
type Registration struct {
	SignerName string      `json:"signerName"`
	Subject    pki.Subject `json:"subject,omitzero"`
}

// RegisteredSubject returns whom an add-on, which may be nil, wants a client certificate for; ok is false if it wants none.
func RegisteredSubject(addOn *kube.Object) (subject pki.Subject, ok bool) {
	if !addOn.Live() {
		return subject, false
	}
	registrations := kube.As[AddOnStatus](addOn.Status).Registrations
	at := slices.IndexFunc(registrations, func(r Registration) bool { return r.SignerName == ClientSigner })
	if at < 0 {
		return subject, false
	}
	if registrations[at].Subject.User == "" {
		return AddOnSubject(addOn.Namespace, addOn.Name), true
	}
	return registrations[at].Subject, true
}

// The namespaces of the klusterlet and of its add-ons on a cluster.
const (
	AgentNamespace = "open-cluster-management-agent"
	AddOnNamespace = "open-cluster-management-agent-addon"
)

// The annotations of a Secret in which a simulated klusterlet keeps a certificate. A real one reads the times from the
// certificate, which are the wall clock's.
const (
	CertificateOf  = "snosim/certificate-of"
	CertificateGot = "snosim/certificate-got"
)

// CredentialSecret returns where a cluster keeps the certificate of an add-on or, for "", of the klusterlet.
func CredentialSecret(addOn string) kube.Key {
	if addOn == "" {
		return kube.Key{Namespace: AgentNamespace, Name: "hub-kubeconfig-secret"}
	}
	return kube.Key{Namespace: AddOnNamespace, Name: addOn + "-hub-kubeconfig"}
}
