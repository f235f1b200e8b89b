package namespaces

import (
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
)

func TestTranscripts(t *testing.T) {
	transcript.OnHub(t, "testdata", Agent)
}
