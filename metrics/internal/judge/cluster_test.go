package judge

import (
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

var configMap = history.Ref{Kind: "ConfigMap", Namespace: "default", Name: "m"}

func TestTheLatestRecordOfEachTypeIsKept(t *testing.T) {
	t.Parallel()
	instance, installer, clock := &history.Instance{Status: "True"}, install(history.Running), &history.ClockSync{Status: "False"}
	first, host := &history.Host{State: "registering"}, &history.Host{State: "inspecting"}
	leftovers := []*history.Leftover{{Finalizers: "a"}, {Finalizers: "b"}}
	c := played(history.Assisted, &history.Instance{}, instance, installer, clock, first, host, leftovers[0], leftovers[1])
	same(t, "instance", *instance, c.Instance)
	same(t, "installer", *installer, c.Installer)
	same(t, "clock", *clock, c.Clock)
	same(t, "host", *host, c.Host)
	same(t, "leftovers", leftovers, c.Leftovers)
	same(t, "discovered", false, c.Discovered)
	same(t, "discovered", true, c.at(9, &history.Discovery{}).Discovered)
	same(t, "an assisted host's states", nil, c.HostStates)
	same(t, "an image-based host's states", []*history.Host{first, host}, played(history.ImageBased, first, host).HostStates)
}

func TestTroublesAreThoseThatLast(t *testing.T) {
	t.Parallel()
	node, catalog := history.Ref{Kind: "Node"}, history.Ref{Kind: "CatalogSource"}
	latest := &history.Health{Object: node, Trouble: "Unreconcilable"}
	c := played(history.Assisted, &history.Health{Object: node, Trouble: "Degraded"}, &history.Health{Object: catalog, Trouble: "TRANSIENT_FAILURE"}, latest, &history.Health{Object: catalog})
	same(t, "troubles", []*history.Health{latest}, c.Troubles)
}

func TestSightingsGoToTheirClusterOrTheHub(t *testing.T) {
	t.Parallel()
	for _, cluster := range []string{"sno1", "", "stranger"} {
		seen := history.Seen{Cluster: cluster}
		all := Sightings{
			Refusals: []*history.Refused{{Seen: seen}}, Sizes: []*history.Size{{Seen: seen}}, Updates: []*history.Updates{{Seen: seen}},
			Remarks: []history.Record{&history.Warning{Seen: seen}, &history.Note{Seen: seen}, &history.AssumedKind{Seen: seen}, &history.Advice{Seen: seen}},
		}
		run := fleet("sno1")
		for _, r := range append([]history.Record{all.Refusals[0], all.Sizes[0], all.Updates[0], &history.Start{}}, all.Remarks...) {
			run.Add(r)
		}
		want := map[string]Sightings{cluster: all}
		same(t, "on the cluster", want["sno1"], run.Cluster("sno1").Sightings)
		same(t, "on the hub", want[""], run.Hub)
	}
	run, reach := fleet(), &history.Reach{Policy: "n.a"}
	run.Add(reach)
	same(t, "reaches", []*history.Reach{reach}, run.Reaches)
}

func TestOutstanding(t *testing.T) {
	t.Parallel()
	refused := func(at, first history.Time, count int, state string) history.Refused {
		return history.Refused{Seen: history.Seen{T: at}, Object: configMap, Writer: "talm", Verb: "create", First: first, Count: count, State: state}
	}
	outstanding := func(records ...history.Refused) []history.Refused {
		var s Sightings
		for _, r := range records {
			s.add(&r)
		}
		return append([]history.Refused{}, s.Outstanding()...)
	}
	begun, overcome := refused(1, 0, 0, ""), refused(5, 1, 3, history.Overcome)
	same(t, "begun", []history.Refused{begun}, outstanding(begun))
	same(t, "begun and summed up", []history.Refused{refused(1, 2, 7, "")}, outstanding(begun, refused(9, 2, 7, "")))
	same(t, "only summed up", []history.Refused{refused(2, 2, 7, "")}, outstanding(refused(9, 2, 7, "")))
	same(t, "overcome", []history.Refused{}, outstanding(begun, overcome))
	same(t, "only overcome", []history.Refused{}, outstanding(overcome))
	same(t, "begun again", []history.Refused{refused(6, 0, 0, "")}, outstanding(begun, overcome, refused(6, 0, 0, "")))
	for name, change := range map[string]func(*history.Refused){
		"object": func(r *history.Refused) { r.Object.Name = "other" },
		"writer": func(r *history.Refused) { r.Writer = "other" },
		"verb":   func(r *history.Refused) { r.Verb = "update" },
		"server": func(r *history.Refused) { r.OnHub = true },
	} {
		other := begun
		change(&other)
		same(t, "another "+name, []history.Refused{other}, outstanding(other, begun, overcome))
	}
}

func TestAFightNeedsAPolicyControllerAndTwoPolicies(t *testing.T) {
	t.Parallel()
	wantedBy := func(policies ...string) *Cluster {
		c := alone(history.Assisted).up(second)
		for _, name := range policies {
			c.at(second, met(name, history.Definition{Objects: []history.Ref{configMap}})...)
		}
		return c
	}
	undone := func(writer string) *history.Undone { return &history.Undone{Object: configMap, Writer: writer} }

	c := wantedBy("n.a", "n.b").at(minute, undone(history.Timeline))
	same(t, "another writer", []any{false, Fight{}, second}, []any{c.Doubted, c.Fight, c.Since})
	c = wantedBy("n.a", "n.b").at(minute, &history.Undone{Object: configMap, Writer: "config-policy", Overruled: history.Timeline})
	same(t, "another writer's change is mended", []any{false, Fight{}, second}, []any{c.Doubted, c.Fight, c.Since})
	c = wantedBy("n.a").at(minute, undone("config-policy"))
	same(t, "one policy", []any{true, Fight{}, second}, []any{c.Doubted, c.Fight, c.Since})
	c = wantedBy("n.a", "n.b").at(minute, undone("config-policy")).at(hour, undone("config-policy"))
	same(t, "two", []any{true, Fight{Rounds: 2, First: minute, Last: hour, LongestPause: hour - minute, Object: configMap}, hour}, []any{c.Doubted, c.Fight, c.Since})
	same(t, "a fight breaks the hold", result.Stalled, c.run.endAt(hour + minute - 1).Outcomes[0].State)
	c = wantedBy("n.a", "n.b").at(minute, available("Unknown")).at(hour, undone("config-policy"))
	same(t, "a stalled cluster keeps its time", minute, c.Since)
}
