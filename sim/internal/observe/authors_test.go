package observe

import (
	"testing"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

func TestTheProbeTellsWhoLastEditedEachObject(t *testing.T) {
	r := newRig(t)
	r.sno.put(api.Policy, "sno1/ztp.a")
	for _, name := range []string{"made", "changed", "deleted"} {
		r.sno.put(api.Deployment, "default/"+name)
	}
	r.at(time.Second)
	r.sno.writer = "other"
	r.sno.put(api.Deployment, "default/made", status("replicas: 1"))
	r.sno.put(api.Deployment, "default/changed", "spec: {replicas: 2}")
	r.sno.remove(api.Deployment, "default/deleted")

	about := func(problem history.Problem, name string) history.Mismatch {
		return history.Mismatch{Problem: problem, APIVersion: "apps/v1", Object: ref(api.Deployment, "default/"+name)}
	}
	r.probe(false, map[string][]history.Mismatch{"ztp.a": {
		about(history.Forbidden, "made"), about(history.Differs, "changed"), about(history.Missing, "deleted"), about(history.Missing, "never"),
	}})
	var edits []history.Edit
	for _, m := range only[*history.Probe](r)[0].Mismatches {
		edits = append(edits, *m.Edit)
	}
	same(t, []history.Edit{
		{Verb: history.Made, Writer: "someone"}, {Verb: history.Changed, Writer: "other", At: 1000}, {Verb: history.Deleted, Writer: "other", At: 1000}, {},
	}, edits)
}

func TestTheProbeTellsWhetherAPolicyWasEverEnforced(t *testing.T) {
	r := newRig(t)
	r.sno.put(api.Policy, "sno1/ztp.a", "spec: {remediationAction: enforce}")
	r.sno.put(api.Policy, "sno1/ztp.a", "spec: {remediationAction: inform}")
	r.sno.put(api.Policy, "sno1/ztp.b", "spec: {remediationAction: inform}")
	r.probe(false, nil)
	r.want("sno1", &history.Probe{Policy: "ztp.a"}, &history.Probe{Policy: "ztp.b", OnlyInformed: true})
}
