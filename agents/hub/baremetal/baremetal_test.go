package baremetal

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
)

func TestTranscripts(t *testing.T) { transcript.OnHub(t, "testdata", Agent) }

// Eight workers at 20 ms a pass begin 400 hosts in a second. The script is generated for its length.
func TestThroughput(t *testing.T) {
	t.Parallel()
	var script strings.Builder
	for i := range 400 + 1 {
		fmt.Fprintf(&script, "apply\n  {apiVersion: metal3.io/v1alpha1, kind: BareMetalHost, metadata: {name: n%03d, namespace: sno1}}\n", i)
	}
	script.WriteString(`
skip 0s
has BareMetalHost sno1/n399
  status.provisioning.state: unmanaged
has BareMetalHost sno1/n400
  status: null
skip 1s
has BareMetalHost sno1/n400
  status.provisioning.state: unmanaged
`)
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "crowd.txt"), []byte(script.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	transcript.OnHub(t, folder, Agent)
}
