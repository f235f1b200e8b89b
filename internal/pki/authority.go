package pki

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"time"

	certutil "k8s.io/client-go/util/cert"
)

// backdate allows for a server whose clock is behind, as Kubernetes' signer does.
const backdate = 5 * time.Minute

// Authority signs client certificates. It is safe for concurrent use.
type Authority struct {
	// Certificate is what a server must trust, as PEM.
	Certificate []byte
	issuer      *x509.Certificate
	key         ed25519.PrivateKey
}

// NewAuthority returns one with a new key, which lives in memory only.
func NewAuthority() (*Authority, error) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	issuer := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "snosim-signer"}, NotBefore: now.Add(-backdate), NotAfter: now.AddDate(1, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	signed, err := x509.CreateCertificate(rand.Reader, issuer, issuer, public, private)
	return &Authority{Certificate: asPEM(signed), issuer: issuer, key: private}, err
}

// Sign returns a client certificate for a request. It begins by the wall clock, which is the one that a server checks it by.
func (a *Authority) Sign(request []byte, lifetime time.Duration) ([]byte, error) {
	parsed, err := parseRequest(request)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	template := &x509.Certificate{
		// Nothing is ever revoked, and a random serial would vary in length.
		SerialNumber: big.NewInt(now.Unix()), Subject: parsed.Subject, DNSNames: parsed.DNSNames,
		NotBefore: now.Add(-backdate), NotAfter: now.Add(lifetime),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, a.issuer, parsed.PublicKey, a.key)
	return asPEM(signed), err
}

func asPEM(certificate []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: certutil.CertificateBlockType, Bytes: certificate})
}
