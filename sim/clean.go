package sim

import (
	"context"

	"github.com/snosim/snosim/sim/internal/external"
)

// Clean removes what a run has left on an external hub, finalizers included, and returns how many
// objects that was. With no runID it removes what every run has left.
func Clean(ctx context.Context, kubeconfig, runID string) (int, error) {
	return external.Clean(ctx, kubeconfig, runID)
}
