package transcript

import (
	"errors"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/pki"
)

// request makes a CSR of sno1 on the hub. A script could not spell one out, nor say who sent it.
func (s *stage) request(st step) error {
	name, requester, subject := st.args[0], st.args[1], pki.Subject{User: st.args[2], Groups: st.args[3:]}
	text, _, err := pki.NewRequest(subject)
	if err != nil {
		return err
	}
	csr := api.CSR.New("", name).WithLabels(map[string]string{api.OfClusterLabel: Cluster})
	csr.Spec = kube.Of(api.CSRSpec{Request: api.BytesOf(text), SignerName: api.ClientSigner, Usages: []string{"client auth"}})
	tree := any(csr.Tree())
	patches, err := documents(st.body)
	if err != nil {
		return err
	}
	for _, patch := range patches {
		tree = kube.MergePatch(tree, kube.Map(patch.Tree()))
	}
	csr, err = kube.FromTree(kube.Map(tree))
	if err != nil {
		return err
	}
	_, err = s.hub.Client(requester).Create(csr)
	return err
}

// sign approves and signs every CSR that has no certificate.
func (s *stage) sign(st step) error {
	lifetime, err := span(st.args[0])
	if err != nil {
		return err
	}
	authority, err := pki.NewAuthority()
	if err != nil {
		return err
	}
	nothing := errors.New("no CSR waits")
	for _, csr := range s.hub.List(api.CSR, "") {
		if kube.As[api.CSRStatus](csr.Status).Certificate != "" {
			continue
		}
		certificate, err := authority.Sign(kube.As[api.CSRSpec](csr.Spec).Request.Data(), lifetime)
		if err != nil {
			return err
		}
		status := api.CSRStatus{Conditions: api.Conditions{}.Set(s.clock.Now(), api.Approved, api.True, "Script", ""), Certificate: api.BytesOf(certificate)}
		if _, err := s.hub.Client("script").SetStatus(csr, kube.Of(status)); err != nil {
			return err
		}
		nothing = nil
	}
	return nothing
}
