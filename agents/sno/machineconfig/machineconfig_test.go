package machineconfig

import (
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
)

func TestController(t *testing.T) { transcript.OnSNO(t, "testdata/controller", Controller) }

func TestDaemon(t *testing.T) { transcript.OnSNO(t, "testdata/daemon", Daemon) }
