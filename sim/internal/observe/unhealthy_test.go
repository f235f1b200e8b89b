package observe

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

func (r *rig) wantUnhealthy(records ...*history.Unhealthy) {
	r.t.Helper()
	for _, record := range records {
		record.Seen = r.now("sno1")
	}
	same(r.t, records, only[*history.Unhealthy](r))
}

func TestAnUnhealthyObjectIsRecordedOnceAndUntilItIsWell(t *testing.T) {
	r := newRig(t)
	pool := ref(api.MachineConfigPool, "master")
	r.sno.put(api.MachineConfigPool, "master", status(conditions("RenderDegraded False")))
	r.wantUnhealthy()

	r.sno.put(api.MachineConfigPool, "master", status(conditions("RenderDegraded True - no")))
	r.wantUnhealthy(&history.Unhealthy{Object: pool, State: "Degraded", Reason: "RenderDegraded", Message: "no"})
	r.sno.put(api.MachineConfigPool, "master", status("machineCount: 1", conditions("RenderDegraded True - no")))
	r.wantUnhealthy()

	r.sno.remove(api.MachineConfigPool, "master")
	r.wantUnhealthy(&history.Unhealthy{Object: pool})
}

func TestARenderedNameIsRecordedWithoutItsDigest(t *testing.T) {
	t.Parallel()
	digest := strings.Repeat("a1", 16)
	same(t, `from "rendered-master-…" to rendered-my-pool-…"`, withoutDigests(`from "rendered-master-`+digest+`" to rendered-my-pool-a1a"`))
	same(t, "rendered-lost not found", withoutDigests("rendered-lost not found"))
}
