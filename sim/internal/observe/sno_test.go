package observe

import (
	"strings"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

func TestNodeHealth(t *testing.T) {
	r := newRig(t)
	r.sno.writer = ""
	put := func(state, reason string) {
		r.sno.put(api.Node, "sno1", "metadata: {annotations: {"+api.DaemonState+": "+state+", "+api.DaemonReason+": '"+reason+"'}}")
	}
	node := ref(api.Node, "sno1")
	put("Working", "an old reason")
	r.wantNone()
	put("Degraded", "cannot patch {1}")
	r.want("sno1", &history.Health{Trouble: "Degraded", Message: "cannot patch ", Object: node})
	put("Degraded", "cannot patch {2}")
	r.wantNone()
	put("Unreconcilable", strings.Repeat("x", 201))
	r.want("sno1", &history.Health{Trouble: "Unreconcilable", Message: strings.Repeat("x", 200), Object: node})
	put("Done", "")
	r.want("sno1", &history.Health{Object: node})
}

func TestCatalogHealth(t *testing.T) {
	r := newRig(t)
	put := func(state string) {
		r.sno.put(api.CatalogSource, "olm/c", status("connectionState: {lastObservedState: "+state+"}"))
	}
	put("CONNECTING")
	r.wantNone()
	put("TRANSIENT_FAILURE")
	r.want("sno1", &history.Health{Trouble: "TRANSIENT_FAILURE", Object: ref(api.CatalogSource, "olm/c")})
	put("READY")
	r.want("sno1", &history.Health{Object: ref(api.CatalogSource, "olm/c")})
}

func TestInstallPlanHealth(t *testing.T) {
	r := newRig(t)
	object := ref(api.InstallPlan, "olm/i")
	r.sno.put(api.InstallPlan, "olm/i")
	r.wantNone()
	r.sno.put(api.InstallPlan, "olm/i", status("phase: Installing"))
	r.want("sno1", &history.Health{Trouble: "Installing", Object: object})
	r.sno.put(api.InstallPlan, "olm/i", status("phase: Complete"))
	r.want("sno1", &history.Health{Object: object})
	r.sno.put(api.InstallPlan, "olm/i", status("phase: Failed", conditions("Installed False Check no operator group")))
	r.want("sno1", &history.Health{Trouble: "Failed: no operator group", Object: object})
	r.sno.writer = "" // so that the deletion undoes no one's work
	r.sno.remove(api.InstallPlan, "olm/i")
	r.want("sno1", &history.Health{Object: object})
}

var ofPolicy = label(api.ParentPolicyLabel, "ztp.a")

func templates(state string, objectChanged history.Time) *history.Compliance {
	return &history.Compliance{Policy: "ztp.a", Hop: history.AtTemplate, State: state, ObjectChanged: objectChanged}
}

func TestAPolicysTemplatesHaveTheWorstOfTheirStates(t *testing.T) {
	r := newRig(t)
	r.sno.put(api.ConfigurationPolicy, "sno1/orphan", status("compliant: NonCompliant"))
	r.sno.put(samplePolicy, "unhandled", ofPolicy, status("compliant: NonCompliant"))
	r.wantNone()
	r.sno.put(api.ConfigurationPolicy, "sno1/a", ofPolicy)
	r.want("sno1", templates("", 0))
	r.sno.put(api.ConfigurationPolicy, "sno1/a", ofPolicy, status("compliant: NonCompliant"))
	r.want("sno1", templates("NonCompliant", 0))
	r.sno.put(api.ConfigurationPolicy, "sno1/a", ofPolicy, status("compliant: NonCompliant, lastEvaluatedGeneration: 2"))
	r.wantNone()
	r.sno.put(api.ConfigurationPolicy, "sno1/b", ofPolicy, status("compliant: Compliant"))
	r.want("sno1", templates("NonCompliant", 0))
	r.sno.remove(api.ConfigurationPolicy, "sno1/a")
	r.want("sno1", templates("Compliant", 0))
	r.sno.remove(api.ConfigurationPolicy, "sno1/b")
	r.want("sno1", templates(history.Gone, 0))
}

func TestAKindThatOnlySharesATemplatesNameIsNone(t *testing.T) {
	r := newRig(t)
	namesake := kube.NewKind("example.com/v1", api.ConfigurationPolicy.Name, "", true)
	r.sno.Serve(namesake, true)
	r.sno.put(namesake, "sno1/a", ofPolicy)
	r.wantNone()
}

func TestANewStateTellsWhenTheObjectBehindItChanged(t *testing.T) {
	r := newRig(t)
	evaluate := func(second time.Duration, state string) {
		r.at(second * time.Second)
		r.sno.put(api.ConfigurationPolicy, "sno1/a", ofPolicy, status("compliant: "+state, `relatedObjects: [
			{object: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: web, name: first}}},
			{object: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: web, name: second}}},
			{object: {apiVersion: v1, kind: Unserved}}]`))
	}
	touch := func(second time.Duration, name string) {
		r.at(second * time.Second)
		r.sno.put(api.ConfigMap, "web/"+name)
	}
	touch(1, "first")
	evaluate(2, "NonCompliant")
	r.want("sno1", templates("NonCompliant", 0)) // a first evaluation follows no change
	touch(3, "second")
	touch(4, "first")
	touch(5, "unrelated")
	evaluate(6, "Compliant")
	r.want("sno1", templates("Compliant", 4000))
	evaluate(7, "NonCompliant")
	r.want("sno1", templates("NonCompliant", 0)) // the template changed last
	touch(7, "second")
	evaluate(8, "Compliant")
	r.want("sno1", templates("Compliant", 7000))
	r.at(9 * time.Second)
	r.sno.writer = "" // so that the deletion undoes no one's work
	r.sno.remove(api.ConfigMap, "web/first")
	r.sno.writer = "someone"
	evaluate(10, "NonCompliant")
	r.want("sno1", templates("NonCompliant", 9000))
}

func TestUndoneEdits(t *testing.T) {
	// Each step is a writer and what it leaves: a value, the value with a status, or nothing.
	own := &history.Undone{Object: ref(api.Deployment, "web/d"), Writer: "me"}
	others := &history.Undone{Object: own.Object, Writer: "me", Overruled: "other"}
	for steps, undone := range map[string]*history.Undone{
		"other=1 me=2 me=1":          own,
		"me=1 me=":                   own,
		"me=0 other=1 me= me=1":      own,
		"other=1 me=2 other=2+ me=1": own,
		"me=1 other=2 me=1":          others,
		"me=0 me=1 other= me=1":      others,
		"other=1 me=2 me=3":          nil,
		"other=1 me=2 me=":           nil,
		"other=1 me=2 me=3 me=1":     nil,
		"other=1 me=1+ me=1":         nil,
		"other=1 me=2 =1":            nil,
		"me=1 =2 me=1":               nil,
	} {
		t.Run(steps, func(t *testing.T) {
			r := newRig(t)
			for step := range strings.FieldsSeq(steps) {
				r.wantNone()
				var value string
				r.sno.writer, value, _ = strings.Cut(step, "=")
				switch value, withStatus := strings.CutSuffix(value, "+"); {
				case value == "":
					r.sno.remove(api.Deployment, "web/d")
				case withStatus:
					r.sno.put(api.Deployment, "web/d", "spec: {replicas: "+value+"}", status("replicas: 1"))
				default:
					r.sno.put(api.Deployment, "web/d", "spec: {replicas: "+value+"}")
				}
			}
			if undone != nil {
				r.want("sno1", new(*undone))
			}
			r.wantNone()
		})
	}
}

func TestPoliciesAndEventsAreNeverUndone(t *testing.T) {
	r := newRig(t)
	for _, kind := range []*kube.Kind{api.ConfigurationPolicy, api.Event} {
		for _, value := range []string{"1", "2", "1"} {
			r.sno.put(kind, "sno1/x", label("value", value))
		}
	}
	r.wantNone()
}
