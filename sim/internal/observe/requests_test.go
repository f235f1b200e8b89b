package observe

import (
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

func TestRequestsAreCounted(t *testing.T) {
	r := newRig(t)
	configMap, lease := api.ConfigMap.New("default", "m"), api.Lease.New("sno3", "l")
	r.hub.writer, r.sno.writer = "b", "b"
	r.hub.accept(2, kube.Update, lease)
	r.hub.accept(1, kube.Create, configMap)
	r.hub.accept(1, kube.Delete, configMap)
	r.hub.accept(3, kube.Update, api.Secret.New("default", "s"))
	r.sno.accept(5, kube.Update, configMap)
	r.hub.writer = "a"
	r.hub.accept(2, kube.Update, lease)
	r.hub.accept(9, kube.Get, lease)
	r.hub.answer(kube.Get, lease, refusal(404, "it is only an answer"))
	r.hub.answer(kube.Get, lease, refusal(403, "no"))
	r.hub.answer(kube.Delete, lease, refusal(404, "routine, and counted"))
	r.hub.refuse(2, kube.Update, lease, 409)
	r.sno.refuse(6, kube.Update, configMap, 422)

	totals, byCode := r.API()
	same(t, result.API{HubWrites: 9, HubRejected: 4, SpokeWrites: 5, SpokeRejected: 6, Writes: []result.WriteCount{
		{Writer: "b", Kind: "Secret", Count: 3}, {Writer: "a", Kind: "Lease", Count: 2}, {Writer: "b", Kind: "ConfigMap", Count: 2}, {Writer: "b", Kind: "Lease", Count: 2},
	}}, totals)
	byWriter := r.WritesByWriter()
	r.hub.accept(1, kube.Update, lease) // what was returned is a copy
	r.hub.refuse(1, kube.Update, lease, 409)
	same(t, map[int]int{403: 1, 404: 1, 409: 2}, byCode)
	same(t, map[string]int{"a": 2, "b": 12}, byWriter)
	same(t, 0, r.RequestsFrom("", "a"))
}

func TestAnUnknownFieldIsToldOnceForEachClusterAndKind(t *testing.T) {
	r := newRig(t)
	const first, second = `unknown field "a"`, `unknown field "b"`
	warning := func(kind *kube.Kind, key, message string) *history.Warning {
		return &history.Warning{Object: ref(kind, key), Writer: "someone", Message: message}
	}
	r.hub.answer(kube.Create, api.ConfigMap.New("sno1", "m"), nil, "v1 is deprecated", first, second)
	r.want("sno1", warning(api.ConfigMap, "sno1/m", first), warning(api.ConfigMap, "sno1/m", second))
	r.hub.answer(kube.Create, api.ConfigMap.New("sno1", "other"), nil, first)
	r.wantNone()
	r.hub.answer(kube.Create, api.Secret.New("sno1", "s"), nil, first)
	r.want("sno1", warning(api.Secret, "sno1/s", first))
	r.hub.answer(kube.Create, api.ConfigMap.New("sno2", "m"), nil, first)
	r.want("sno2", warning(api.ConfigMap, "sno2/m", first))
}

func TestAServersOwnAnswersAreRecorded(t *testing.T) {
	r := newRig(t)
	client := &kube.Client{Reader: r.sno, Identity: "someone", Handler: r.Requests("sno1", r.sno.Handle)}
	configMap := r.object(api.ConfigMap, "web/m", "daat: {a: b}")
	if _, err := client.Create(configMap); err == nil {
		t.Fatal("a ConfigMap was made without its namespace")
	}
	refused := history.Refused{Object: ref(api.ConfigMap, "web/m"), Writer: "someone", Verb: "create", Code: 404, Message: `namespaces "web" not found`}
	r.want("sno1", new(refused))
	testkit.Check(t, client.Ensure(api.Namespace.New("", "web"), configMap))
	refused.State, refused.Count = history.Overcome, 1
	r.want("sno1", &history.Warning{Object: refused.Object, Writer: "someone", Message: `unknown field "daat"`}, &refused)
}
