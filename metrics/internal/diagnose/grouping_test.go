package diagnose

import "testing"

func TestReplaceName(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, name, want string }{
		{"sno1", "sno1", "<cluster>"},
		{"Secret sno1/sno1-bmc of ztp.sno1.", "sno1", "Secret <cluster>/<cluster>-bmc of ztp.<cluster>."},
		{"sno10 sno19 sno1a sno1z sno1", "sno1", "sno10 sno19 sno1a sno1z <cluster>"},
		{"asno1 0sno1", "sno1", "asno1 0sno1"},
		{"`sno1` {sno1} sno1:", "sno1", "`<cluster>` {<cluster>} <cluster>:"},
		{"the hub", "sno1", "the hub"},
		{"the hub", "", "the hub"},
	} {
		if got := ReplaceName(c.text, c.name); got != c.want {
			t.Errorf("ReplaceName(%q, %q) = %q, want %q", c.text, c.name, got, c.want)
		}
	}
}

func TestAFindingKeepsTwentyEffectsAndGoesOnCountingThem(t *testing.T) {
	t.Parallel()
	g := grouping{byKey: map[string]*group{}}
	for _, cluster := range []string{"sno1", "sno2"} {
		s := cause(unmet, 0, "A policy is not met.")
		for i := range 21 {
			s.effect(ordering, "ztp.p%d waits behind it.", i)
		}
		g.add(cluster, s)
	}
	effects := g.sorted()[0].Effects
	if len(effects) != 20 || effects[19].Message != "ztp.p19 waits behind it." || effects[19].Clusters != 2 {
		t.Errorf("got %v, want the first 20, each on both clusters", effects)
	}
}
