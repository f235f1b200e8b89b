package jobs

import (
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
)

func TestTranscripts(t *testing.T) { transcript.OnSNO(t, "testdata", Agent) }
