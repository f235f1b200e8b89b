package pki

import (
	"crypto/tls"
	"crypto/x509"
	"reflect"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestASignedRequestIsAClientCertificateOfItsSubject(t *testing.T) {
	t.Parallel()
	subject, authority := Subject{User: "a:user", Groups: []string{"one", "two"}}, must(NewAuthority())
	request, key, err := NewRequest(subject)
	if err != nil || !reflect.DeepEqual(SubjectOf(request), subject) {
		t.Fatalf("the request is for %+v: %v", SubjectOf(request), err)
	}
	certificate := must(authority.Sign(request, time.Hour))
	leaf := must(tls.X509KeyPair(certificate, key)).Leaf
	trusts := func(a *Authority) bool {
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(a.Certificate)
		_, err := leaf.Verify(x509.VerifyOptions{Roots: roots, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}})
		return err == nil
	}
	if !trusts(authority) || trusts(must(NewAuthority())) {
		t.Error("its own authority should trust it, and no other")
	}
	if lifetime := must(Lifetime(certificate)); leaf.Subject.CommonName != subject.User || lifetime != time.Hour+backdate {
		t.Errorf("it is for %s, for %s", leaf.Subject, lifetime)
	}

	other, otherKey, err := NewRequest(subject)
	if err != nil || string(otherKey) == string(key) || len(other) != len(request) || len(must(authority.Sign(other, time.Hour))) != len(certificate) {
		t.Errorf("another request should have another key, and the same lengths: %v", err)
	}
}

func TestJunkIsNoRequestAndNoCertificate(t *testing.T) {
	t.Parallel()
	authority := must(NewAuthority())
	_, signErr := authority.Sign(authority.Certificate, time.Hour)
	_, lifetimeErr := Lifetime([]byte("junk"))
	if signErr == nil || lifetimeErr == nil || SubjectOf([]byte("junk")).User != "" {
		t.Errorf("signing gave %v, and the lifetime %v", signErr, lifetimeErr)
	}
}
