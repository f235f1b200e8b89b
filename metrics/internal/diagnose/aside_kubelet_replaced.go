package diagnose

import (
	"strings"

	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/history"
)

// kubeletReplaced warns of kubelet settings that a later KubeletConfig drops.
func kubeletReplaced(sc scope) []*symptom { return sc.warnOfIgnored(cluster.replacedSymptom) }

func (c cluster) replacedSymptom(i *history.Ignored) *symptom {
	if i.Why != history.Replaced {
		return nil
	}
	s := cause(conflict, i.Since, "%s replaces the whole kubelet.conf of %s, so the node loses its %s.", i.By, i.Object, strings.Join(i.Fields, ", "))
	profile, own := i.Object, i.By
	if own.Kind == tuned.PerformanceProfile.Name {
		profile, own = own, profile
	}
	c.locate(s, own).Field = "spec.kubeletConfig"
	if profile.Kind == tuned.PerformanceProfile.Name {
		return s.try("Move the settings of %s into the annotation kubeletconfig.experimental of %s, and remove the KubeletConfig.", own, profile)
	}
	return s.try("KubeletConfigs are not merged: keep all of a pool's settings in one.")
}
