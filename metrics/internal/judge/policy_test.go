package judge

import (
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

func TestAPolicyKeepsEachHop(t *testing.T) {
	t.Parallel()
	c := played(history.Assisted,
		bound("n.a"),
		says("n.a", history.AtReplica, ""),
		says("n.a", history.AtSpoke, "Pending"),
		says("n.a", history.AtReplica, "NonCompliant"),
		says("n.a", history.AtReplica, "NonCompliant"),
		says("n.a", history.AtSpoke, history.Gone),
		says("n.a", history.AtRoot, "Compliant"),
		says("n.a", history.Hops, "Compliant"),
		says("n.a", -1, "Compliant"),
	)
	same(t, "policy", &Policy{
		Name: "n.a", Bound: true, WasBound: true, BoundAt: 1, ReplicatedAt: 2, Probe: &history.Probe{},
		States: [4]api.State{"", "", api.NonCompliant, api.Compliant}, Present: [4]bool{false, false, true, true}, Changed: [4]history.Time{0, 6, 4, 7},
	}, c.Policy("n.a"))
	same(t, "an unknown policy", nil, c.Policy("n.b"))

	probe := &history.Probe{Policy: "n.a", HubError: "e"}
	c.at(10, says("n.a", history.AtReplica, history.Gone)).at(11, says("n.a", history.AtReplica, ""), probe)
	same(t, "replicated again", 11, c.Policy("n.a").ReplicatedAt)
	same(t, "probe", probe, c.Policy("n.a").Probe)
}

func TestARelapseIsATemplateThatStopsBeingCompliant(t *testing.T) {
	t.Parallel()
	for hop, want := range map[history.Hop]int{history.AtTemplate: 2, history.AtSpoke: 0} {
		c := alone(history.Assisted)
		for _, state := range []string{"NonCompliant", "Compliant", "Compliant", "NonCompliant", "Pending", "Compliant", "", "Compliant", history.Gone} {
			c.at(1, says("n.a", hop, state))
		}
		same(t, hop.String(), want, c.Policy("n.a").Relapses)
	}
}

func TestInTurnIsTALMsOrder(t *testing.T) {
	t.Parallel()
	c := alone(history.Assisted)
	for _, r := range []*history.Root{
		root("n.a", history.Definition{Wave: "10"}), root("m.c", history.Definition{Wave: "2"}), root("z.b", history.Definition{Wave: "2"}),
		root("n.b", history.Definition{Wave: "2"}), root("n.first", history.Definition{Wave: "-1"}),
		root("n.waveless", history.Definition{}), root("n.enforced", history.Definition{Wave: "99", Enforced: true}),
		root("n.copy", history.Definition{CopyOf: "a"}), root("n.off", history.Definition{Disabled: true}), root("n.unbound", history.Definition{}),
	} {
		c.at(1, r, bound(r.Policy))
	}
	var names []string
	for _, p := range c.at(2, unbound("n.unbound")).InTurn() {
		names = append(names, p.Name)
	}
	same(t, "order", []string{"n.enforced", "n.waveless", "n.first", "n.b", "z.b", "m.c", "n.a"}, names)
	same(t, "the cluster's own list", "n.a", c.Policies[0].Name)
}

func TestWanting(t *testing.T) {
	t.Parallel()
	c := alone(history.Assisted)
	for name, objects := range map[string][]history.Ref{
		"n.twice":     {configMap, configMap},
		"n.anywhere":  {{Kind: "ConfigMap", Name: "m"}},
		"n.elsewhere": {{Kind: "ConfigMap", Namespace: "web", Name: "m"}},
		"n.others":    {{Kind: "Secret", Namespace: "default", Name: "m"}, {Kind: "ConfigMap", Namespace: "default", Name: "other"}},
	} {
		c.at(1, root(name, history.Definition{Objects: objects}), bound(name))
	}
	same(t, "in a namespace", []string{"n.anywhere", "n.twice", "n.twice"}, c.Wanting(configMap))
	same(t, "in none", []string{"n.anywhere", "n.elsewhere", "n.twice", "n.twice"}, c.Wanting(history.Ref{Kind: "ConfigMap", Name: "m"}))
}

func TestOriginal(t *testing.T) {
	t.Parallel()
	c := played(history.Assisted, bound("n.other"), bound("n.a"),
		root("ztp-install.sno1-a", history.Definition{CopyOf: "a"}), root("ztp-install.sno1-b", history.Definition{CopyOf: "b"}))
	for name, want := range map[string]string{"ztp-install.sno1-a": "n.a", "ztp-install.sno1-b": "ztp-install.sno1-b", "n.a": "n.a"} {
		same(t, name, want, c.Original(name))
	}
}
