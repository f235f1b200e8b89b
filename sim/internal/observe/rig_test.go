package observe

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/secret"
	"github.com/snosim/snosim/internal/testkit"
)

const (
	// deleting is the metadata of an object that only its finalizers keep.
	deleting = `metadata: {deletionTimestamp: "2026-01-01T00:00:00Z", finalizers: [a/x, b/y]}`
	// password is the value of a Secret in the plan.
	password = "hunter2"
)

// samplePolicy is a kind of template that has no controller.
var samplePolicy = kube.NewKind("example.com/v1", "SamplePolicy", "", false)

// rig observes sno1 and sno2, and knows of another shard's sno3. sno is sno1's cluster.
type rig struct {
	*Observer
	t        *testing.T
	time     clock.Stepped
	hub, sno *server
}

// server is a fake cluster whose changes and requests the observer hears of.
type server struct {
	*fakecluster.Cluster
	rig *rig
	// name is empty for the hub. writer makes the next changes and requests.
	name, writer string
}

// newRig makes the test a parallel one.
func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{t: t}
	r.hub = &server{fakecluster.New(kube.NewKinds(api.Builtin, api.HubCustom), &r.time), r, "", "someone"}
	r.sno = &server{fakecluster.New(kube.NewKinds(api.Builtin, api.SpokeCustom, []*kube.Kind{samplePolicy}), &r.time), r, "sno1", "someone"}
	p := &plan.Plan{
		Members:   []plan.Member{{Name: "sno1"}, {Name: "sno2", Instance: api.ClusterInstance.New("sites", "second")}, {Name: "sno3"}},
		Behaviour: &release.Behaviour{},
		Rules:     operators.NewSet(nil), Scrub: secret.NewInput([]any{map[string]any{"kind": "Secret", "stringData": map[string]any{"key": password}}}, nil),
	}
	r.Observer = New(p, p.Members[:2], &r.time, clock.Epoch, r.hub)
	r.hub.OnChange = r.HubChange
	r.sno.OnChange = func(c kube.Change) { r.SNOChange("sno1", r.sno, c) }
	return r
}

func (r *rig) at(sinceStart time.Duration) { r.time.Set(clock.Epoch.Add(sinceStart)) }

func keyOf(key string) kube.Key {
	if namespace, name, has := strings.Cut(key, "/"); has {
		return kube.Key{Namespace: namespace, Name: name}
	}
	return kube.Key{Name: key}
}

func ref(kind *kube.Kind, key string) history.Ref {
	return history.Ref{Kind: kind.Name, Namespace: keyOf(key).Namespace, Name: keyOf(key).Name}
}

// object takes its top-level fields as YAML in flow style.
func (r *rig) object(kind *kube.Kind, key string, fields ...string) *kube.Object {
	r.t.Helper()
	documents, err := yamlfile.Parse("test", []byte("{"+strings.Join(fields, ", ")+"}"))
	testkit.Check(r.t, err)
	identity := kind.New(keyOf(key).Namespace, keyOf(key).Name).Tree()
	o, err := kube.FromTree(kube.Map(kube.MergePatch(documents[0].StrictTree(), identity)))
	testkit.Check(r.t, err)
	return o
}

// put replaces an object, status and all, in one change that nothing validates.
func (s *server) put(kind *kube.Kind, key string, fields ...string) {
	s.rig.t.Helper()
	s.store(kind, s.rig.object(kind, key, fields...))
}

func (s *server) store(kind *kube.Kind, o *kube.Object) {
	old := s.Get(kind, o.Key())
	if old != nil {
		o.Generation = old.Generation
		if !old.Spec.Equal(o.Spec) {
			o.Generation++
		}
	}
	s.change(kube.Change{Kind: kind, Old: old, New: o})
}

func (s *server) remove(kind *kube.Kind, key string) {
	s.change(kube.Change{Kind: kind, Old: s.Get(kind, keyOf(key))})
}

func (s *server) change(c kube.Change) {
	c.Writer = s.writer
	s.Apply(c)
	s.OnChange(c)
}

// answer shows the observer a request and the answer to it, which it must pass on.
func (s *server) answer(verb kube.Verb, o *kube.Object, err error, warnings ...string) {
	s.rig.t.Helper()
	handler := s.rig.Requests(s.name, func(kube.Request) (kube.Response, error) { return kube.Response{Object: o, Warnings: warnings}, err })
	response, got := handler(kube.Request{Identity: s.writer, Verb: verb, Kind: s.Lookup(o.APIVersion, o.Kind), Object: o})
	if response.Object != o || (got == nil) != (err == nil) {
		s.rig.t.Errorf("the answer became %v, %v", response, got)
	}
}

// want checks all the records since the last check. Those that give no Seen are of now, and about the cluster.
func (r *rig) want(cluster string, records ...history.Record) {
	r.t.Helper()
	for _, record := range records {
		if *record.Head() == (history.Seen{}) {
			*record.Head() = r.now(cluster)
		}
	}
	same(r.t, records, r.Flush())
}

func (r *rig) wantNone() {
	r.t.Helper()
	r.want("")
}

func (r *rig) now(cluster string) history.Seen {
	return history.Seen{T: history.Time(r.time.Now().Sub(clock.Epoch).Milliseconds()), Cluster: cluster}
}

// only returns the records of one type since the last check.
func only[T history.Record](r *rig) (records []T) {
	for _, record := range r.Flush() {
		if typed, is := record.(T); is {
			records = append(records, typed)
		}
	}
	return records
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// conditions writes each "Type Status [Reason [Message]]" as an item of the field.
func conditions(each ...string) string {
	var items []string
	for _, condition := range each {
		words := append(strings.SplitN(condition, " ", 4), "", "")
		items = append(items, "{type: '"+words[0]+"', status: '"+words[1]+"', reason: '"+words[2]+"', message: '"+words[3]+"'}")
	}
	return "conditions: [" + strings.Join(items, ", ") + "]"
}

func status(fields ...string) string { return "status: {" + strings.Join(fields, ", ") + "}" }

func label(key, value string) string { return "metadata: {labels: {" + key + ": '" + value + "'}}" }
