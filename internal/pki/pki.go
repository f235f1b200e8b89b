// Package pki makes the keys, requests and certificates with which a cluster comes to be known to its hub.
//
// Keys are not drawn from the seed: a real hub may sign one, and whoever had the scenario could then use it.
// They are Ed25519 keys, whose signatures have one length, so that no result depends on their bytes.
package pki

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"time"

	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// Subject is whom a certificate is for, as an API server reads it.
type Subject struct {
	User   string   `json:"user,omitempty"`
	Groups []string `json:"groups,omitempty"`
}

// NewRequest returns a certificate request for a new key, and that key, both as PEM.
func NewRequest(subject Subject) (request, key []byte, err error) {
	_, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		return nil, nil, err
	}
	request, err = certutil.MakeCSR(private, &pkix.Name{CommonName: subject.User, Organization: subject.Groups}, nil, nil)
	return request, pem.EncodeToMemory(&pem.Block{Type: keyutil.PrivateKeyBlockType, Bytes: encoded}), err
}

func parseRequest(request []byte) (*x509.CertificateRequest, error) {
	block, _ := pem.Decode(request)
	if block == nil || block.Type != certutil.CertificateRequestBlockType {
		return nil, errors.New("PEM block type must be CERTIFICATE REQUEST")
	}
	return x509.ParseCertificateRequest(block.Bytes)
}

// SubjectOf returns whom a request is for; nobody, if it cannot be read.
func SubjectOf(request []byte) Subject {
	parsed, err := parseRequest(request)
	if err != nil {
		return Subject{}
	}
	return Subject{User: parsed.Subject.CommonName, Groups: parsed.Subject.Organization}
}

// Lifetime returns for how long a certificate is valid.
func Lifetime(certificate []byte) (time.Duration, error) {
	chain, err := certutil.ParseCertsPEM(certificate)
	if err != nil {
		return 0, err
	}
	return chain[0].NotAfter.Sub(chain[0].NotBefore), nil
}
