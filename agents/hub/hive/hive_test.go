package hive

import (
	"testing"

	"github.com/snosim/snosim/internal/agent/transcript"
)

func TestDeployments(t *testing.T) { transcript.OnHub(t, "testdata/deployments", Deployments) }

func TestPools(t *testing.T) { transcript.OnHub(t, "testdata/pools", Pools) }

func TestClaims(t *testing.T) { transcript.OnHub(t, "testdata/claims", Claims) }
