// Package transcript tests one agent on fake clusters from a text script. Objects, changes and the
// passing of time go in, and the agent's writes come out. docs/testing.md has the script's language.
//
// No flag rewrites a script from the output: what it expects is what the real controller does.
package transcript

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/input/operators"
)

// Cluster is the name of the SNO that a script's SNO agent runs on.
const Cluster = "sno1"

// subject is the agent under test, and where it runs.
type subject struct {
	agent func(*operators.Set) reconcile.Agent
	onSNO bool
}

// OnHub runs each file of a folder against an agent on an empty hub.
func OnHub(t *testing.T, folder string, agent reconcile.Agent) {
	t.Helper()
	subject{agent: always(agent)}.playAll(t, folder)
}

// OnSNO runs each file of a folder against an agent on a stock SNO, which has an empty hub.
func OnSNO(t *testing.T, folder string, agent reconcile.Agent) {
	t.Helper()
	OnSNOWith(t, folder, always(agent))
}

// OnSNOWith is OnSNO for an agent that is made from operator rules.
func OnSNOWith(t *testing.T, folder string, agent func(*operators.Set) reconcile.Agent) {
	t.Helper()
	subject{agent: agent, onSNO: true}.playAll(t, folder)
}

func always(agent reconcile.Agent) func(*operators.Set) reconcile.Agent {
	return func(*operators.Set) reconcile.Agent { return agent }
}

func (s subject) playAll(t *testing.T, folder string) {
	t.Helper()
	scripts, _ := filepath.Glob(filepath.Join(folder, "*.*")) // the pattern is well formed
	if len(scripts) == 0 {
		t.Fatalf("%s holds no script", folder)
	}
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txt"), func(t *testing.T) {
			t.Parallel()
			if err := s.play(script); err != nil {
				t.Fatal(err)
			}
		})
	}
}
