package diagnose

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/history"
)

// reachesNoNode warns of what configures nodes, and is not for the SNO's.
func reachesNoNode(sc scope) (found []*symptom) {
	if sc.cluster == nil {
		return nil
	}
	for _, stray := range sc.cluster.Strays {
		found = append(found, cluster{sc.cluster, sc.run}.straySymptom(stray).warning())
	}
	return found
}

const masterSelector = `pools.operator.machineconfiguration.openshift.io/master: ""`

func (c cluster) straySymptom(stray *history.Stray) *symptom {
	if slices.Contains(stray.Pools, machine.Master) {
		s := cause(reference, stray.Since, "%s reaches no node: it is for the pool master, which no longer has the SNO's node.", stray.Object)
		c.locate(s, history.Ref{Kind: api.MachineConfigPool.Name, Name: machine.Master}).Field = "spec.nodeSelector"
		return s.try(`The pool master must select node-role.kubernetes.io/master: "", and at most one custom pool may select the node too.`)
	}
	s := cause(reference, stray.Since, "%s reaches no node: no pool selects it.", stray.Object)
	if stray.Pools != nil {
		s = cause(reference, stray.Since, "%s reaches no node: it is for the pool %s, which has none on the SNO.", stray.Object, strings.Join(stray.Pools, " and "))
	}
	c.locate(s, stray.Object)
	switch stray.Object.Kind {
	case api.MachineConfig.Name:
		s.Field = "metadata.labels"
		return s.try("An SNO's node is in the pool master: label it machineconfiguration.openshift.io/role: master.")
	case "PerformanceProfile":
		s.Field = "spec.nodeSelector"
		return s.try(`An SNO's node is in the pool master: select node-role.kubernetes.io/master: "", and the pool %s.`, masterSelector)
	}
	s.Field = "spec.machineConfigPoolSelector"
	return s.try("An SNO's node is in the pool master: select %s, here or in the PerformanceProfile that makes it.", masterSelector)
}
