package external

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
)

// checkOwnControllers refuses to run the models of a hub's own controllers beside them. With registration's
// model on, the run would also make provisioning objects, for which the hub would call BMCs and clusters.
func (h *Hub) checkOwnControllers() error {
	text, _, err := h.cluster.Send(identity, http.MethodGet, "/apis/"+api.OperatorGroupOfOCM+"/v1/clustermanagers", nil)
	if apierrors.IsForbidden(err) { // then go by whether it serves the kind
		text, _, err = h.cluster.Send(identity, http.MethodGet, "/apis/"+api.OperatorGroupOfOCM+"/v1", nil)
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	var found struct {
		Items     []json.RawMessage
		Resources []struct{ Name string }
	}
	if err == nil {
		err = json.Unmarshal(text, &found)
	}
	if err != nil {
		return fmt.Errorf("asking the hub for its ClusterManager: %w", err)
	}
	if len(found.Items) == 0 && !slices.Contains(found.Resources, struct{ Name string }{"clustermanagers"}) {
		return nil
	}
	ownToHub := []string{plan.Registration}
	if h.Plan.Footprint == plan.FullFootprint {
		ownToHub = append(ownToHub, plan.Signer)
	}
	var on []string
	for _, name := range ownToHub {
		if !h.Plan.Controllers[name].LeftToOthers() {
			on = append(on, name+": {off: true}")
		}
	}
	if on == nil {
		return nil
	}
	return refuse("under controllers, add "+strings.Join(on, " and ")+", and likewise for each other controller that the hub runs",
		"the hub has a ClusterManager, so its own controllers run, and snosim's would work against them")
}
