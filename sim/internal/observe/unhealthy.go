package observe

import (
	"regexp"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// checkup reads the health of one kind. see returns the zero value for an object that is well, and need not fill Object.
type checkup struct {
	kind *kube.Kind
	see  func(sno kube.Reader, object *kube.Object) history.Unhealthy
}

// checkups has a row for each kind on an SNO whose failure is a fault in itself.
var checkups = []checkup{
	{api.MachineConfigPool, seePool},
	{machine.KubeletConfig, seeGenerator},
	{machine.RuntimeConfig, seeGenerator},
	{tuned.PerformanceProfile, seePerformanceProfile},
	{tuned.Profile, seeNodeProfile},
	{api.CSV, seeCSV},
}

func hasCheckup(kind *kube.Kind) bool {
	return slices.ContainsFunc(checkups, func(c checkup) bool { return c.kind.Is(kind) })
}

// checkHealth records how the unhealthy objects of an SNO differ from those at the last look. It needs the lock.
func (o *Observer) checkHealth(cluster string, w *watched) {
	var now []history.Unhealthy
	for _, c := range checkups {
		for _, object := range w.sno.List(c.kind, "") {
			if seen := c.see(w.sno, object); seen.State != "" {
				seen.Object, seen.Message = history.RefOf(object), withoutDigests(seen.Message)
				now = append(now, seen)
			}
		}
	}
	for _, old := range w.unhealthy {
		if !slices.ContainsFunc(now, func(u history.Unhealthy) bool { return u.Object == old.Object }) {
			o.emit(cluster, &history.Unhealthy{Object: old.Object})
		}
	}
	for _, seen := range now {
		if !slices.Contains(w.unhealthy, seen) {
			record := new(seen)
			o.emit(cluster, record)
			if record.Message != seen.Message { // it had a Secret's value, which a name so like it would give away
				record.Meant = ""
			}
		}
	}
	w.unhealthy = now
}

// renderedName ends in a digest of MachineConfigs, which may hold a Secret's value. A message may be cut within it.
var renderedName = regexp.MustCompile(`(rendered-[a-z0-9.-]+-)(?:[0-9a-f]{32}|[0-9a-f]+("?)$)`)

func withoutDigests(message string) string { return renderedName.ReplaceAllString(message, "$1…$2") }
