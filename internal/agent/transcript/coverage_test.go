package transcript

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestEveryAgentPackagePlaysTranscripts(t *testing.T) {
	t.Parallel()
	const agents = "../../../agents/"
	plays := map[string]bool{}
	for _, file := range slices.Concat(testkit.Glob(t, agents+"*/*.go"), testkit.Glob(t, agents+"*/*/*.go")) {
		folder := strings.TrimPrefix(filepath.Dir(file), agents)
		plays[folder] = plays[folder] || strings.Contains(testkit.Read(t, file), "transcript.On")
	}
	for folder, does := range plays {
		if !does {
			t.Errorf("agents/%s has no test that calls transcript.OnHub or OnSNO", folder)
		}
	}
}
