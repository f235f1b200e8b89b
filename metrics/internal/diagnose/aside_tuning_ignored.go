package diagnose

import (
	"strings"

	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/history"
)

// tuningIgnored warns of the Tuneds and PerformanceProfiles whose tuning the node does not get.
func tuningIgnored(sc scope) []*symptom { return sc.warnOfIgnored(cluster.tuningSymptom) }

// warnOfIgnored gives a warning for each ignored object that tell does not answer with nil.
func (sc scope) warnOfIgnored(tell func(cluster, *history.Ignored) *symptom) (found []*symptom) {
	if sc.cluster == nil {
		return nil
	}
	for _, ignored := range sc.cluster.Ignored {
		if s := tell(cluster{sc.cluster, sc.run}, ignored); s != nil {
			found = append(found, s.warning())
		}
	}
	return found
}

const (
	masterConfigLabels = "machineConfigLabels: {machineconfiguration.openshift.io/role: master}"
	lowerPriority      = "The lowest priority wins: a PerformanceProfile's Tuned has 20, and OpenShift's own 30. Give this one a lower number, and include what it should keep of the other."
)

func (c cluster) tuningSymptom(i *history.Ignored) *symptom {
	never := func(field, why string) *symptom {
		s := c.locate(cause(reference, i.Since, "%s never applies: %s.", i.Object, why), i.Object)
		s.Field = field
		return s
	}
	switch i.Why {
	case history.Elsewhere:
		return never("metadata.namespace", "the node tuning operator reads only its own namespace").try("Move it to %s.", tuned.Namespace)
	case history.Unmatched:
		return never("spec.recommend", whyUnmatched(i)).try("An SNO's node is in the pool master: recommend it with %s.", masterConfigLabels)
	case history.Unnamed:
		return never("spec.recommend", "nothing recommends or includes a profile that it defines").
			try("Name one of its profiles in spec.recommend, or in the include of the Tuned that wins.")
	case history.Outranked:
		return never("spec.recommend", "it loses by priority to "+winnerOver(i)).try(lowerPriority)
	case history.Tied:
		return never("spec.recommend", "it has the same priority as "+winnerOver(i)+", whose name comes first").try(lowerPriority)
	case history.ChosenByNode:
		s := cause(reference, i.Since, "The kernel arguments of %s and its includes do not reach the node: it is chosen by the node's labels, and only machineConfigLabels make a MachineConfig.", i.Object)
		c.locate(s, i.Object).Field = "spec.recommend"
		return s.try("Recommend it with %s, and without match.", masterConfigLabels)
	case history.Duplicated:
		s := cause(conflict, i.Since, "%s defines the TuneD profile %s, which %s has with other contents. A node gets only one of the two.", i.Object, strings.Join(i.Profiles, ","), i.By)
		c.locate(s, i.Object).Field = "spec.profile"
		return s.try("Give one of them another name. The run takes that of %s.", i.By)
	case history.Displaced:
		s := cause(reference, i.Since, "The tuning and the kernel arguments of %s do not reach the node: %s wins, and does not include its profile.", i.Object, i.By)
		c.locate(s, i.By).Field = "spec.profile"
		return s.try("Add %s to the include in that Tuned's [main].", strings.Join(i.Profiles, ","))
	}
	return nil
}

func whyUnmatched(i *history.Ignored) string {
	if i.Pools == nil {
		return "none of its recommendations matches the node or its pool"
	}
	return "it is for the pool " + strings.Join(i.Pools, " and ") + ", which has no node on the SNO"
}

func winnerOver(i *history.Ignored) string {
	switch i.By.Kind {
	case "":
		return "OpenShift's own Tuned, default"
	case tuned.PerformanceProfile.Name:
		return "the Tuned of " + i.By.String()
	}
	return i.By.String()
}
