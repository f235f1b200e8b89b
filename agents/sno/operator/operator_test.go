package operator

import (
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
)

func TestRules(t *testing.T) { transcript.OnSNOWith(t, "testdata/rules", New) }

func TestShippedOperators(t *testing.T) { transcript.OnSNOWith(t, "testdata/shipped", New) }
