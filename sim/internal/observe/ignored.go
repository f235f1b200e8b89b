package observe

import (
	"slices"

	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// ignorable lists the kinds that an Ignored names.
var ignorable = []*kube.Kind{tuned.Tuned, tuned.PerformanceProfile, machine.KubeletConfig, machine.Configuration}

// lookForIgnored records the settings that the SNO holds, and that its node does not get.
func (o *Observer) lookForIgnored(cluster string, sno kube.Reader) {
	nodes := machine.Nodes(sno)
	if len(nodes) == 0 {
		return
	}
	pool := machine.PoolOf(sno, nodes[0])
	if pool == nil {
		return
	}
	all := slices.Concat(tuned.Ignored(sno, nodes[0], pool), machine.Replaced(sno, pool), machine.Premature(sno))
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, found := range all {
		found.Since = max(o.editedAt(cluster, found.Object), o.editedAt(cluster, found.By))
		o.emit(cluster, &found)
	}
}

func (o *Observer) editedAt(cluster string, object history.Ref) history.Time {
	for _, kind := range ignorable {
		if kind.Name == object.Kind {
			return o.fleet[cluster].onSNO.look(objectID{kind.ID, kube.Key{Namespace: object.Namespace, Name: object.Name}}).edited
		}
	}
	return 0
}
