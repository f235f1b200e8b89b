package embedded

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"math/big"
	"net"
	"os"
	"path/filepath"
	"time"

	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/snosim/snosim/internal/kube/hosted"
)

const certificateFile, keyFile, tokenFile, clientCAFile = "tls.crt", "tls.key", "tokens.csv", "client-ca.crt"

func (s *server) path(name string) string { return filepath.Join(s.Dir, name) }

// writeCredentials makes the serving certificate, which it returns, and a token for each identity.
func (s *server) writeCredentials() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "snosim"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0), IsCA: true, BasicConstraintsValid: true,
		KeyUsage: x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	certificate, certificateErr := certutil.EncodeCertificates(&x509.Certificate{Raw: signed})
	keyText, keyErr := keyutil.MarshalPrivateKeyToPEM(key)

	// Only the admin is in system:masters, which priority and fairness would exempt.
	s.Tokens = map[string]string{hosted.Admin: rand.Text()}
	tokens := fmt.Appendf(nil, "%s,%s,%[2]s,system:masters\n", s.Tokens[hosted.Admin], hosted.Admin)
	issue := func(identities []string, group string) {
		for _, identity := range identities {
			if s.Tokens[identity] == "" {
				s.Tokens[identity] = rand.Text()
				tokens = fmt.Appendf(tokens, "%s,%s,%[2]s,%s\n", s.Tokens[identity], identity, group)
			}
		}
	}
	issue(s.options.Restricted, "system:serviceaccounts")
	issue(s.options.Identities, trustedGroup)
	return certificate, errors.Join(certificateErr, keyErr, os.WriteFile(s.path(certificateFile), certificate, 0o600),
		os.WriteFile(s.path(keyFile), keyText, 0o600), os.WriteFile(s.path(tokenFile), tokens, 0o600), os.WriteFile(s.path(clientCAFile), s.options.ClientCA, 0o600))
}
