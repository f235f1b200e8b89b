// Package signer does for CSRs what kube-controller-manager does: it signs those that are approved, and deletes old ones.
package signer

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/pki"
)

const (
	// longest is the lifetime of OpenShift's client certificates.
	longest = 30 * 24 * time.Hour
	// How long a CSR is kept once it is answered, and while it is not.
	keptAnswered, keptPending = time.Hour, 24 * time.Hour
)

// New returns the agent that signs with an authority.
func New(authority *pki.Authority) reconcile.Agent {
	return reconcile.Agent{Name: "csr-signer", Start: func(env *reconcile.Env) []reconcile.Controller {
		s := &signer{env, authority}
		all := []reconcile.Watch{reconcile.Self(api.CSR)}
		return []reconcile.Controller{{Reconcile: reconcile.Once(s.sign), Watches: all}, {Reconcile: s.clean, Watches: all}}
	}}
}

type signer struct {
	*reconcile.Env
	authority *pki.Authority
}

func (s *signer) sign(key kube.Key) error {
	csr := s.API.Get(api.CSR, key)
	if !csr.Live() {
		return nil
	}
	spec, status := kube.As[api.CSRSpec](csr.Spec), kube.As[api.CSRStatus](csr.Status)
	if spec.SignerName != api.ClientSigner || !status.Conditions.IsTrue(api.Approved) || answered(status) {
		return nil
	}
	lifetime := longest
	if spec.ExpirationSeconds > 0 {
		lifetime = min(longest, time.Duration(spec.ExpirationSeconds)*time.Second)
	}
	certificate, err := s.authority.Sign(spec.Request.Data(), lifetime)
	if err != nil {
		return err
	}
	return reconcile.Err(s.API.SetStatus(csr, kube.Edit(csr.Status, func(s *api.CSRStatus) { s.Certificate = api.BytesOf(certificate) })))
}

func answered(status *api.CSRStatus) bool {
	return status.Certificate != "" || status.Conditions.IsTrue(api.Denied) || status.Conditions.IsTrue(api.Failed)
}

// clean counts from when it first saw the CSR so, because the times in a CSR may be a server's.
func (s *signer) clean(key kube.Key) (time.Duration, error) {
	const whilePending, onceAnswered = "pending", "answered"
	csr := s.API.Get(api.CSR, key)
	if !csr.Live() {
		s.StopWaiting(key, whilePending)
		s.StopWaiting(key, onceAnswered)
		return 0, nil
	}
	state, kept := whilePending, keptPending
	if answered(kube.As[api.CSRStatus](csr.Status)) {
		state, kept = onceAnswered, keptAnswered
	}
	if left := s.Wait(key, state, kept); left > 0 {
		return left, nil
	}
	return 0, s.API.Delete(csr)
}
