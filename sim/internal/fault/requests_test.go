package fault

import (
	"errors"
	"slices"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

func request(agent string, verb kube.Verb, kind *kube.Kind) kube.Request {
	return kube.Request{Identity: agent, Verb: verb, Kind: kind, Object: kind.New("default", "thing")}
}

func write(agent string) kube.Request { return request(agent, kube.Update, api.ConfigMap) }

// errServer is the server's own answer, and so the proof that a request arrived.
var errServer = errors.New("the server answered")

func server(kube.Request) (kube.Response, error) { return kube.Response{}, errServer }

// passes reports whether a request gets through a place's gate.
func (b *bench) passes(place string, toHub bool, r kube.Request) bool {
	_, err := b.Gate(place, toHub, server)(r)
	return errors.Is(err, errServer)
}

// errorFor returns a fault's answer to a request about a cluster, or nil if the server gave its own.
func (b *bench) errorFor(cluster string, r kube.Request) error {
	_, err := b.Errors(func(*kube.Object) string { return cluster }, server)(r)
	if errors.Is(err, errServer) {
		return nil
	}
	return err
}

func TestAStoppedRequestFailsAndMayBeRetried(t *testing.T) {
	t.Parallel()
	_, err := inject(t, "{type: partition}").Gate(one, true, server)(request("klusterlet", kube.Get, api.Lease))
	if err == nil || errors.Is(err, errServer) || kube.Refused(err) {
		t.Errorf("got %v", err)
	}
}

func TestHaltShutsEveryGate(t *testing.T) {
	t.Parallel()
	b := inject(t, "")
	open := func() []bool {
		return []bool{b.passes(Hub, true, write("talm")), b.passes(one, true, write("olm")), b.passes(one, false, write("olm"))}
	}
	before := open()
	b.Halt()
	if halted := open(); slices.Contains(before, false) || slices.Contains(halted, true) {
		t.Errorf("open before: %v; after: %v", before, halted)
	}
}

func TestMidReconcileRestartComesRightAfterTheNextWrite(t *testing.T) {
	t.Parallel()
	b := inject(t, "{type: restart, agent: olm, at: 1m, midReconcile: true}")
	dryRun := write("olm")
	dryRun.DryRun = true
	spared := []bool{
		b.at(time.Minute-1).passes(one, false, write("olm")),
		b.at(time.Hour).passes(one, false, request("olm", kube.Get, api.ConfigMap)),
		b.passes(one, false, dryRun),
		b.passes(one, false, write("klusterlet")),
	}
	b.wantDown(t, one, "olm", false, clock.Never)
	if slices.Contains(spared, false) || b.changed != nil {
		t.Fatalf("before its write: passed %v, changed %q", spared, b.changed)
	}

	first, second := b.passes(one, false, write("olm")), b.passes(one, false, write("olm"))
	if !first || second || !slices.Equal(b.changed, []string{one}) {
		t.Errorf("the first write passed: %t; the second: %t; changed %q", first, second, b.changed)
	}
	const back = time.Hour + 10*time.Second
	b.wantDown(t, one, "olm", true, after(back))
	b.wantDown(t, two, "olm", false, clock.Never)
	if b.PendingUntil() != after(back) {
		t.Errorf("pending until %s", b.PendingUntil().UTC())
	}

	b.at(back).passes(one, false, write("olm"))
	b.wantDown(t, one, "olm", false, clock.Never)
}

func TestMidReconcileRestartIgnoresWritesThatAreNotItsOwn(t *testing.T) {
	t.Parallel()
	namesake := inject(t, "{type: restart, agent: garbage-collector, midReconcile: true}")
	namesake.passes(one, true, write("garbage-collector"))
	namesake.wantDown(t, Hub, "garbage-collector", false, clock.Never)

	neverSent := inject(t, "{type: restart, agent: olm, midReconcile: true}, {type: partition}")
	neverSent.passes(one, true, write("olm"))
	neverSent.wantDown(t, one, "olm", false, clock.Never)
}

func TestWriteErrorCodes(t *testing.T) {
	t.Parallel()
	for code, is := range map[string]func(error) bool{
		"":                apierrors.IsInternalError,
		", code: 500":     apierrors.IsInternalError,
		", code: 409":     apierrors.IsConflict,
		", code: 429":     apierrors.IsTooManyRequests,
		", code: timeout": apierrors.IsTimeout,
	} {
		if err := inject(t, "{type: write-error"+code+"}").errorFor(one, write("olm")); !is(err) {
			t.Errorf("%q: got %v", code, err)
		}
	}
}

func TestWhichWritesFail(t *testing.T) {
	t.Parallel()
	const narrow = ", agent: propagator, kind: Policy, verb: update-status"
	dryRun := write("olm")
	dryRun.DryRun = true
	for name, c := range map[string]struct {
		fields, cluster string
		request         kube.Request
		fails           bool
	}{
		"all three fit":          {narrow, one, request("propagator", kube.UpdateStatus, api.Policy), true},
		"another agent":          {narrow, one, request("talm", kube.UpdateStatus, api.Policy), false},
		"another kind":           {narrow, one, request("propagator", kube.UpdateStatus, api.PolicySet), false},
		"another verb":           {narrow, one, request("propagator", kube.Update, api.Policy), false},
		"a deletion":             {"", one, request("olm", kube.Delete, api.ConfigMap), true},
		"a read":                 {"", one, request("olm", kube.Get, api.ConfigMap), false},
		"a dry run":              {"", one, dryRun, false},
		"a step of the timeline": {"", one, write(history.Timeline), false},
	} {
		if err := inject(t, "{type: write-error"+c.fields+"}").errorFor(c.cluster, c.request); (err != nil) != c.fails {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAWriteErrorWithAPhaseSparesWhatBelongsToNoCluster(t *testing.T) {
	t.Parallel()
	b := inject(t, "{type: write-error, phase: arrival}")
	b.Follow(&history.Arrival{Seen: history.Seen{Cluster: one}})
	b.Follow(&history.Arrival{Seen: history.Seen{Cluster: Hub}})
	if own, shared := b.errorFor(one, write("talm")), b.errorFor(Hub, write("talm")); own == nil || shared != nil {
		t.Errorf("about the cluster: %v; about none: %v", own, shared)
	}
}

func TestTimesCountsEachClustersFailedWrites(t *testing.T) {
	t.Parallel()
	b := inject(t, "{type: write-error, agent: olm, code: 409, times: 2}, {type: write-error, agent: olm, code: 429, times: 1}")
	for _, cluster := range []string{one, two} {
		var got []string
		for _, agent := range []string{"klusterlet", "olm", "olm", "olm", "olm"} {
			got = append(got, string(apierrors.ReasonForError(b.errorFor(cluster, write(agent)))))
		}
		if !slices.Equal(got, []string{"", "Conflict", "Conflict", "TooManyRequests", ""}) {
			t.Errorf("%s: got %q", cluster, got)
		}
	}
}
