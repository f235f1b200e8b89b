package garbage

import (
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
)

// The scripts at the top of testdata hold on both kinds of cluster.
func TestTranscripts(t *testing.T) {
	t.Run("hub", func(t *testing.T) {
		transcript.OnHub(t, "testdata", Agent)
		transcript.OnHub(t, "testdata/hub", Agent)
	})
	t.Run("sno", func(t *testing.T) {
		transcript.OnSNO(t, "testdata", Agent)
		transcript.OnSNO(t, "testdata/sno", Agent)
	})
}
