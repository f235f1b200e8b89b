package observe

import (
	"testing"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

func TestTimeCountsFromTheEpoch(t *testing.T) {
	t.Parallel()
	o := New(&plan.Plan{}, nil, &clock.Stepped{}, clock.Epoch.Add(-time.Minute), nil)
	same(t, 60_000, o.Now())
}

func TestClusterOf(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		object *kube.Object
		want   string
	}{
		{r.object(api.Secret, "sno1/sno2"), "sno1"},
		{r.object(api.Secret, "default/sno1"), ""},
		{r.object(api.ManagedCluster, "sno3"), "sno3"},
		{r.object(api.ManagedCluster, "stranger"), ""},
		{r.object(api.ClusterInstance, "sites/second"), "sno2"},
		{r.object(api.ClusterInstance, "sites/sno1"), ""},
		{r.object(api.CGU, "ztp-install/sno1"), "sno1"},
		{r.object(api.ClusterClaim, "pools/sno1"), "sno1"},
		{r.object(api.Policy, "ztp-install/copy", label(api.CGULabel, "sno2")), "sno2"},
		{r.object(api.Policy, "ztp-install/copy", label(api.CGULabel, "mine")), ""},
	} {
		if got := r.ClusterOf(c.object); got != c.want {
			t.Errorf("%s: got %q, want %q", history.RefOf(c.object), got, c.want)
		}
	}
}

func TestFlushSortsByTimeThenClusterAndKeepsTheRest(t *testing.T) {
	r := newRig(t)
	advice := func(at history.Time, cluster string, n int) history.Record {
		return &history.Advice{Seen: history.Seen{T: at, Cluster: cluster}, Message: string(rune('a' + n))}
	}
	const each = 20 // enough for an unstable sort to show
	var want []history.Record
	for _, at := range []history.Time{1000, 2000} {
		r.at(at.Duration())
		for n := range each {
			for _, cluster := range []string{"sno2", "", "sno1"} {
				r.Record(cluster, advice(0, "", n))
			}
		}
		for _, cluster := range []string{"", "sno1", "sno2"} {
			for n := range each {
				want = append(want, advice(at, cluster, n))
			}
		}
	}
	r.want("", want...)
	r.wantNone()
}

func TestOtherShardsClustersAndStrangersAreLeftOut(t *testing.T) {
	r := newRig(t)
	for _, cluster := range []string{"sno3", "stranger"} {
		r.Record(cluster, &history.Advice{})
		r.hub.put(api.ManagedCluster, cluster, status(conditions(api.Available+" True")))
	}
	r.wantNone()
}

func TestSecretsAreScrubbedFromQuotedWords(t *testing.T) {
	r := newRig(t)
	r.hub.put(api.BareMetalHost, "sno1/host", status("errorMessage: cannot log in with "+password))
	same(t, "cannot log in with (secret)", only[*history.Host](r)[0].ErrorMessage)
}

func TestALogLineIsRecordedOnce(t *testing.T) {
	r := newRig(t)
	note := reconcile.Note{Cluster: "sno1", Topic: "topic", Policy: "ztp.a", Object: "object", Field: "field"}
	r.Log(note)
	r.Log(note)
	r.want("sno1", &history.Note{Topic: "topic", Policy: "ztp.a", Object: "object", Field: "field"})
	r.Log(reconcile.Note{Topic: "topic"})
	r.want("", &history.Note{Topic: "topic"})
}
