package tmpl

import (
	"bytes"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"

	"github.com/snosim/snosim/internal/agent/draw"
)

// The keys and certificates that templates generate have the type and the size of true ones, and drawn
// contents. Nothing in a run opens a connection with them, and Go's generators take seconds and no seed.
const standInMark = "snosim"

// certificate has the fields of Sprig's.
type certificate struct{ Cert, Key string }

type pemShape struct {
	kind string
	size int
}

var (
	certShape    = pemShape{"CERTIFICATE", 790}
	certKeyShape = pemShape{"RSA PRIVATE KEY", 1190}
	keyShapes    = map[string]pemShape{
		"": {"RSA PRIVATE KEY", 2350}, "rsa": {"RSA PRIVATE KEY", 2350}, "dsa": {"DSA PRIVATE KEY", 860},
		"ecdsa": {"EC PRIVATE KEY", 121}, "ed25519": {"PRIVATE KEY", 48},
	}
)

func (s pemShape) draw(draws draw.Stream) string {
	content := randomBytes(draws, s.size)
	copy(content, standInMark)
	return string(pem.EncodeToMemory(&pem.Block{Type: s.kind, Bytes: content}))
}

// keyFunc returns the stand-in for a function that makes a key or a certificate, or nil.
func keyFunc(name string, next func() draw.Stream) any {
	issue := func(ips, names []any, key string, problem error) (certificate, error) {
		if err := errors.Join(problem, checkAddresses(ips, names)); err != nil {
			return certificate{}, err
		}
		if key == "" {
			key = certKeyShape.draw(next())
		}
		return certificate{certShape.draw(next()), key}, nil
	}
	switch name {
	case "genPrivateKey":
		return func(kind string) string {
			if shape, known := keyShapes[kind]; known {
				return shape.draw(next())
			}
			return "Unknown type " + kind
		}
	case "genCA":
		return func(string, int) (certificate, error) { return issue(nil, nil, "", nil) }
	case "genCAWithKey":
		return func(_ string, _ int, key string) (certificate, error) { return issue(nil, nil, key, checkKey(key)) }
	case "genSelfSignedCert":
		return func(_ string, ips, names []any, _ int) (certificate, error) { return issue(ips, names, "", nil) }
	case "genSelfSignedCertWithKey":
		return func(_ string, ips, names []any, _ int, key string) (certificate, error) {
			return issue(ips, names, key, checkKey(key))
		}
	case "genSignedCert":
		return func(_ string, ips, names []any, _ int, _ certificate) (certificate, error) {
			return issue(ips, names, "", nil)
		}
	case "genSignedCertWithKey":
		return func(_ string, ips, names []any, _ int, _ certificate, key string) (certificate, error) {
			return issue(ips, names, key, checkKey(key))
		}
	}
	return nil
}

func checkAddresses(ips, names []any) error {
	for _, ip := range ips {
		if text, isText := ip.(string); !isText || net.ParseIP(text) == nil {
			return fmt.Errorf("error parsing ip: %v", ip)
		}
	}
	for _, name := range names {
		if _, isText := name.(string); !isText {
			return fmt.Errorf("error processing alternate dns name: %v is not a string", name)
		}
	}
	return nil
}

func checkKey(text string) (err error) {
	block, _ := pem.Decode([]byte(text))
	switch {
	case block == nil:
		err = errors.New("no PEM data in input")
	case !strings.HasSuffix(block.Type, "PRIVATE KEY"):
		err = fmt.Errorf("no private key data in PEM block of type %s", block.Type)
	case bytes.HasPrefix(block.Bytes, []byte(standInMark)):
	case block.Type == "PRIVATE KEY":
		_, err = x509.ParsePKCS8PrivateKey(block.Bytes)
	case block.Type == "RSA PRIVATE KEY":
		_, err = x509.ParsePKCS1PrivateKey(block.Bytes)
	case block.Type == "EC PRIVATE KEY":
		_, err = x509.ParseECPrivateKey(block.Bytes)
	}
	if err != nil {
		return fmt.Errorf("parsing private key: %w", err)
	}
	return nil
}

// buildCustomCert takes the stand-ins too.
func buildCustomCert(encodedCert, encodedKey string) (certificate, error) {
	cert, err := base64.StdEncoding.DecodeString(encodedCert)
	if err != nil {
		return certificate{}, errors.New("unable to decode base64 certificate")
	}
	key, err := base64.StdEncoding.DecodeString(encodedKey)
	if err != nil {
		return certificate{}, errors.New("unable to decode base64 private key")
	}
	block, _ := pem.Decode(cert)
	if block == nil {
		return certificate{}, errors.New("unable to decode certificate")
	}
	if _, err := x509.ParseCertificate(block.Bytes); err != nil && !bytes.HasPrefix(block.Bytes, []byte(standInMark)) {
		return certificate{}, fmt.Errorf("error parsing certificate: decodedCert.Bytes: %w", err)
	}
	if err := checkKey(string(key)); err != nil {
		return certificate{}, fmt.Errorf("error %w", err)
	}
	return certificate{string(cert), string(key)}, nil
}

type deriveFunc = func(counter uint32, kind, password, user, site string) string

// remembering spares a fleet from running scrypt again at each evaluation.
func remembering(derive deriveFunc) deriveFunc {
	const kept = 10_000
	var mu sync.Mutex
	known := map[[5]string]string{}
	return func(counter uint32, kind, password, user, site string) string {
		mu.Lock()
		defer mu.Unlock()
		key := [5]string{fmt.Sprint(counter), kind, password, user, site}
		if len(known) >= kept {
			clear(known)
		}
		if known[key] == "" {
			known[key] = derive(counter, kind, password, user, site)
		}
		return known[key]
	}
}
