package imagebased

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
)

func TestTranscripts(t *testing.T) { transcript.OnHub(t, "testdata", Agent) }

// One worker at 10 ms a pass begins 100 installs in a second. The script is generated for its length.
func TestThroughput(t *testing.T) {
	t.Parallel()
	var script strings.Builder
	for i := range 100 + 1 {
		fmt.Fprintf(&script, "apply\n  {apiVersion: extensions.hive.openshift.io/v1alpha1, kind: ImageClusterInstall, metadata: {name: n%03d, namespace: sno1}}\n", i)
	}
	script.WriteString(`
skip 0s
has ImageClusterInstall sno1/n099
  status.conditions.Completed.status: Unknown
has ImageClusterInstall sno1/n100
  status: null
skip 1s
has ImageClusterInstall sno1/n100
  status.conditions.Completed.status: Unknown
`)
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "crowd.txt"), []byte(script.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	transcript.OnHub(t, folder, Agent)
}
