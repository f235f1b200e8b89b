package signer

import (
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
	"github.com/snosim/snosim/internal/pki"
	"github.com/snosim/snosim/internal/testkit"
)

func TestTranscripts(t *testing.T) {
	authority, err := pki.NewAuthority()
	testkit.Check(t, err)
	transcript.OnHub(t, "testdata", New(authority))
}
