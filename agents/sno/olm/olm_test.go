package olm

import (
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
)

func TestTranscripts(t *testing.T) { transcript.OnSNOWith(t, "testdata", New) }
