package observe

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// closeWorks records a user's own ManifestWorks that their clusters have not taken. TALM's are told of by their CGUs.
func (o *Observer) closeWorks() {
	for _, work := range o.hub.List(api.ManifestWork, "") {
		why := whyNotApplied(kube.As[api.WorkStatus](work.Status).Resources)
		if why != "" && work.Labels[api.CGULabel] == "" && o.isOurs(work) {
			o.emit(work.Namespace, &history.Unhealthy{Object: history.RefOf(work), State: "not applied", Message: why})
		}
	}
}

// whyNotApplied returns what a ManifestWork says of the first manifest that its cluster did not take, or "".
func whyNotApplied(status api.ResourceStatus) string {
	for _, manifest := range status.Manifests {
		if applied := manifest.Conditions.Get(api.WorkApplied); applied.Status == api.False {
			return applied.Message
		}
	}
	return ""
}
