package diagnose

import "github.com/snosim/snosim/internal/history"

// disruptionPremature warns of a nodeDisruptionPolicy on a release that does not read it.
func disruptionPremature(sc scope) []*symptom { return sc.warnOfIgnored(cluster.prematureSymptom) }

func (c cluster) prematureSymptom(i *history.Ignored) *symptom {
	if i.Why != history.Premature {
		return nil
	}
	s := cause(reference, i.Since, "The nodeDisruptionPolicy of %s has no effect before OpenShift 4.17, so it spares the node no reboot.", i.Object)
	c.locate(s, i.Object).Field = "spec.nodeDisruptionPolicy"
	return s.try("Upgrade the cluster first, or allow for the reboots.")
}
