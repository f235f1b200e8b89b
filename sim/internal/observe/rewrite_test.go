package observe

import (
	"fmt"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

func TestRewritesOfARealControllerAreCountedUntilAStep(t *testing.T) {
	r := newRig(t)
	template := func(reason string) {
		r.sno.put(api.ConfigurationPolicy, "sno1/c", label(api.ParentPolicyLabel, "ztp.a"),
			status("relatedObjects: [{reason: "+reason+", object: {apiVersion: v1, kind: ConfigMap, metadata: {name: site, namespace: default}}}]"))
	}
	minute := 0
	write := func(writer string) []*history.Rewrite {
		minute++
		r.at(time.Duration(minute) * time.Minute)
		r.sno.writer = writer
		r.sno.put(api.ConfigMap, "default/site", fmt.Sprintf("data: {count: '%d'}", minute))
		return only[*history.Rewrite](r)
	}
	template("Resource found as expected")
	same(t, nil, write(""))
	template("K8s update success")
	same(t, nil, write(""))
	same(t, nil, write("olm"))
	third := write("")
	same(t, []*history.Rewrite{{Seen: r.now("sno1"), Object: ref(api.ConfigMap, "default/site"), Count: 3, Policies: []string{"ztp.a"}, Overruled: "olm"}}, third)
	same(t, nil, write(history.Timeline))
	same(t, nil, write(""))
}

func TestAgentsMayAddOnlySoManyObjects(t *testing.T) {
	r := newRig(t)
	add := func(writer string, count int) []*history.Breeding {
		r.sno.writer = writer
		for i := range count {
			r.sno.store(api.ConfigMap, api.ConfigMap.New(writer, fmt.Sprint(i)))
		}
		return only[*history.Breeding](r)
	}
	same(t, nil, add(history.Timeline, 5))
	same(t, nil, add("olm", history.MaxObjects-1))
	want := &history.Breeding{Seen: history.Seen{Cluster: "sno1"}, State: history.BredObjects, Writer: "klusterlet", Object: history.Ref{Kind: "ConfigMap"}, Limit: history.MaxObjects}
	same(t, []*history.Breeding{want}, add("klusterlet", 2))
}
