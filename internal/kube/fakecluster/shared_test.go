package fakecluster

import (
	"testing"

	"github.com/snosim/snosim/internal/kube"
)

func TestClustersShareWhatTheyAdmitAlike(t *testing.T) {
	sent := kube.OfTree(map[string]any{"port": int64(1)})
	withAddress := func(address string) *kube.Part {
		return kube.OfTree(map[string]any{"port": int64(1), "address": address})
	}
	first := shared(sent, withAddress("a"))
	if shared(sent, withAddress("a")) != first || kube.Text(shared(sent, withAddress("b")).Tree(), "address") != "b" {
		t.Error("equal results must be one Part, and another its own")
	}
}
