package embedded_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/agents/garbage"
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/kube/mirror"
	"github.com/snosim/snosim/internal/kube/remote"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/sim/embedded"
)

// side is one of the two clusters, and a transcript of its answers.
type side struct {
	*testing.T
	client  *kube.Client
	dynamic dynamic.Interface
	loop    *reconcile.Loop
	said    []string
}

var volatile = regexp.MustCompile(`"(uid|resourceVersion|creationTimestamp|deletionTimestamp)":"[^"]*"|"deletionGracePeriodSeconds":0,?`)

func (s *side) note(o *kube.Object, err error) *kube.Object {
	var status apierrors.APIStatus
	switch {
	case errors.As(err, &status):
		s.said = append(s.said, fmt.Sprint(status.Status().Code, " ", err))
	case err != nil:
		s.Fatal(err)
	case o == nil:
		s.said = append(s.said, "nothing")
	default:
		s.said = append(s.said, strings.ReplaceAll(volatile.ReplaceAllString(string(kube.OfTree(o.Tree()).JSON()), "$1"), ",}", "}"))
	}
	return o
}

func (s *side) object(text string) *kube.Object { return testkit.Objects(s, text)[0] }
func (s *side) create(text string) *kube.Object { return s.note(s.client.Create(s.object(text))) }

func (s *side) get(o *kube.Object) *kube.Object {
	return s.note(s.client.Do(kube.Request{Verb: kube.Get, Object: o}))
}

func (s *side) list(kind *kube.Kind, namespace, fieldSelector string) {
	list, err := s.dynamic.Resource(kind.Resource().WithVersion(kind.Version)).Namespace(namespace).List(s.Context(), metav1.ListOptions{FieldSelector: fieldSelector})
	if err != nil {
		s.note(nil, err)
		return
	}
	var names []string
	for _, item := range list.Items {
		names = append(names, item.GetName())
	}
	s.said = append(s.said, fmt.Sprint("listed ", names))
}

func (s *side) collect() {
	for range 5 {
		s.loop.Step()
	}
}

func rule(metadata, rest string) string {
	return "{apiVersion: apps.open-cluster-management.io/v1, kind: PlacementRule, metadata: {namespace: default, " + metadata + "}, " + rest + "}"
}

func service(name, spec string) string {
	return "{apiVersion: v1, kind: Service, metadata: {name: " + name + ", namespace: default}, spec: {" + spec + "}}"
}

func event(name string, length int, timed bool) *kube.Object {
	fields := api.ComplianceEvent("c", "h", api.Ref{Kind: "Policy", Namespace: "default", Name: name}, api.Ref{Name: "t"}, strings.Repeat("x", length))
	if timed {
		fields.EventTime = clock.Micro(clock.Epoch)
	}
	return api.NewEvent(clock.Epoch, fields)
}

var contract = map[string]struct {
	script func(*side)
	// want must show in the answers, so that two equally wrong sides cannot pass.
	want []string
}{
	"conflicts": {func(s *side) {
		first := s.create(rule("name: c", "spec: {clusterReplicas: 1}"))
		s.create(rule("name: c", "spec: {}"))
		s.note(s.client.Update(first.WithSpec(kube.OfTree(map[string]any{"clusterReplicas": int64(2)}))))
		s.note(s.client.Update(first.WithLabels(map[string]string{"late": "yes"})))
	}, []string{"already exists", `"generation":2`, "409 Operation cannot be fulfilled"}},
	"status subresource": {func(s *side) {
		o := s.create(rule("name: s", "spec: {a: 1}, status: {dropped: true}"))
		o = s.note(s.client.SetStatus(o.WithSpec(kube.OfTree(map[string]any{"ignored": true})), kube.OfTree(map[string]any{"kept": true})))
		s.note(s.client.Update(o.WithLabels(map[string]string{"a": "b"}).WithStatus(nil)))
	}, []string{`"labels":{"a":"b"}`, `"spec":{"a":1},"status":{"kept":true}`}},
	"finalizers": {func(s *side) {
		o := s.create(rule("name: f, finalizers: [example.com/hold]", "spec: {}"))
		s.note(nil, s.client.Delete(o))
		held := s.get(o)
		s.note(s.client.AddFinalizer(held, "example.com/more"))
		s.note(nil, s.client.RemoveFinalizer(held, "example.com/hold"))
		s.get(o)
	}, []string{"deletionTimestamp", "no new finalizers", `"f" not found`}},
	"selectors": {func(s *side) {
		a, b := s.create(rule("name: l1, labels: {pick: a}", "spec: {}")), s.create(rule("name: l2, labels: {pick: b}", "spec: {}"))
		list, err := s.dynamic.Resource(api.PlacementRule.Resource().WithVersion("v1")).Namespace("default").List(s.Context(), metav1.ListOptions{LabelSelector: "pick in (b, c)"})
		testkit.Check(s, err)
		s.said = append(s.said, fmt.Sprint(len(list.Items), " listed: ", list.Items[0].GetName()))
		s.note(nil, s.client.Delete(api.PlacementRule.New("default", "").WithLabels(a.Labels)))
		s.get(a)
		s.get(b)
	}, []string{"1 listed: l2", `"l1" not found`}},
	"field selectors": {func(s *side) {
		s.create("{apiVersion: v1, kind: Namespace, metadata: {name: fields}}")
		s.create("{apiVersion: v1, kind: Secret, metadata: {name: plain, namespace: fields}}")
		s.create("{apiVersion: v1, kind: Secret, metadata: {name: odd, namespace: fields}, type: example.com/odd}")
		for _, selector := range []string{"type=Opaque", "metadata.name!=plain,metadata.namespace=fields", "data.a=b", "type"} {
			s.list(api.Secret, "fields", selector)
		}
		s.list(api.PlacementRule, "fields", "spec.a=b")
		s.list(api.ManagedCluster, "", "metadata.namespace=a")
	}, []string{"listed [plain]", "listed [odd]", "field label not supported: data.a", "field label not supported: spec.a"}},
	"a watch by labels": {func(s *side) {
		rules, picked := s.dynamic.Resource(api.PlacementRule.Resource().WithVersion("v1")).Namespace("default"), metav1.ListOptions{LabelSelector: "watched=yes"}
		list, err := rules.List(s.Context(), picked)
		testkit.Check(s, err)
		o := s.create(rule("name: watched", "spec: {}"))
		for _, value := range []string{"yes", "no", "yes"} {
			o = s.note(s.client.Update(o.WithLabels(map[string]string{"watched": value})))
		}
		s.note(s.client.Update(o.WithLabels(map[string]string{"more": "1"})))
		s.note(nil, s.client.Delete(o))
		picked.ResourceVersion = list.GetResourceVersion()
		watcher, err := rules.Watch(s.Context(), picked)
		testkit.Check(s, err)
		defer watcher.Stop()
		for range 5 {
			e := <-watcher.ResultChan()
			s.said = append(s.said, fmt.Sprint(e.Type, " ", e.Object.(*unstructured.Unstructured).GetLabels()))
		}
	}, []string{"ADDED map[watched:yes]\nDELETED map[watched:yes]\nADDED", "MODIFIED map[more:1", "DELETED map[more:1"}},
	"finalizers, and a delete by labels": {func(s *side) {
		o := s.create(rule("name: held, labels: {pick: held}, finalizers: [example.com/hold]", "spec: {}"))
		s.note(nil, s.client.Delete(api.PlacementRule.New("default", "").WithLabels(o.Labels)))
		s.note(s.client.Get(api.PlacementRule, o.Key()), nil)
	}, []string{"deletionTimestamp"}},
	"the rules of a group upgrade": {func(s *side) {
		const group = `{apiVersion: lcm.openshift.io/v1alpha1, kind: ImageBasedGroupUpgrade, metadata: {name: g, namespace: default},
			spec: {ibuSpec: {stage: Idle}, plan: [{actions: [Prep]}]}}`
		s.create(strings.Replace(group, "Prep", "Prep, Abort", 1))
		s.create(group)
		s.note(s.client.Apply(s.object(strings.NewReplacer("Prep", "Upgrade", "Idle", "Prep").Replace(group))))
	}, []string{"422 ImageBasedGroupUpgrade", "invalid combinations", "ibuSpec is immutable", "plan is append only"}},
	"event limit": {func(s *side) {
		for i, e := range []*kube.Object{event("a", 1024, true), event("b", 1025, true), event("c", 3000, false)} {
			_, err := s.client.Create(e)
			s.note(nil, err)
			s.said = append(s.said, fmt.Sprint(i, " ", err == nil))
		}
	}, []string{"0 true", "can have at most 1024 characters", "2 true"}},
	"annotation and object limits": {func(s *side) {
		for i, size := range []int{api.MaxAnnotationBytes - 1, api.MaxAnnotationBytes} {
			_, err := s.client.Create(api.PlacementRule.New("default", fmt.Sprint("big", i)).WithAnnotations(map[string]string{"a": strings.Repeat("x", size)}))
			s.note(nil, err)
		}
		s.note(s.client.Create(api.PlacementRule.New("default", "huge").WithSpec(kube.OfTree(map[string]any{"a": strings.Repeat("x", 1600<<10)}))))
	}, []string{"nothing", "262144 bytes", "500 etcdserver: request is too large"}},
	"namespaced watch of a cluster-scoped kind": {func(s *side) {
		for _, namespace := range []string{"", "default"} {
			s.note(s.client.Do(kube.Request{Verb: kube.Watch, Object: api.ManagedCluster.New(namespace, "")}))
			watcher, err := s.dynamic.Resource(api.ManagedCluster.Resource().WithVersion("v1")).Namespace(namespace).Watch(s.Context(), metav1.ListOptions{})
			if s.note(nil, err); err == nil {
				watcher.Stop()
			}
		}
	}, []string{"nothing", "404 the server could not find the requested resource"}},
	"validation and defaults": {func(s *side) {
		s.create(rule("name: Bad_Name", "spec: {}"))
		s.create(rule("name: a--b.c, labels: {a: 'not valid'}", "spec: {}"))
		s.create("{apiVersion: v1, kind: ConfigMap, metadata: {name: x, namespace: nowhere}}")
		s.create("{apiVersion: v1, kind: Secret, metadata: {name: x, namespace: default}, stringData: {a: b}}")
		s.note(s.client.Do(kube.Request{Verb: kube.Create, Object: s.object("{apiVersion: v1, kind: ConfigMap, metadata: {name: y, namespace: default}, dta: {}}"), Strict: true}))
		s.create(rule("name: pruned", "spec: {}, stray: 1"))
		s.create(strings.Replace(testkit.Policy{Name: strings.Repeat("n", 56), Unplaced: true}.String(), "ztp", "default", 1))
	}, []string{"RFC 1123", `namespaces "nowhere" not found`, `"type":"Opaque"`, `unknown field "dta"`, "cannot exceed 62 characters"}},
	"unknown nested fields": {func(s *side) {
		policy := s.object(`{apiVersion: policy.open-cluster-management.io/v1, kind: ConfigurationPolicy, metadata: {name: c, namespace: default},
			spec: {evaluationInterval: {nonCompliant: 1m}, object-templates: [{objectDefinition: {any: 1}, severity: low}]}}`)
		for _, strict := range []bool{true, false} {
			s.note(s.client.Do(kube.Request{Verb: kube.Create, Object: policy, Strict: strict}))
		}
	}, []string{`unknown field "spec.object-templates[0].severity"`, `"evaluationInterval":{}`}},
	"service families and ranges": {func(s *side) {
		s.create(service("headless", "clusterIP: None, ports: [{port: 80}]"))
		fixed := s.create(service("fixed", "clusterIP: 10.0.0.5, type: NodePort, ports: [{port: 80, nodePort: 30001}]"))
		for _, spec := range []string{
			"clusterIP: 10.0.0.5, ports: [{port: 80}]", "clusterIP: 10.1.0.5, ports: [{port: 80}]",
			"ipFamilies: [IPv6], ports: [{port: 80}]", "ipFamilyPolicy: RequireDualStack, ports: [{port: 80}]",
			"type: NodePort, ports: [{port: 80, nodePort: 30001}]", "type: NodePort, ports: [{port: 80, nodePort: 8080}]",
		} {
			s.create(service("refused", spec))
		}
		fixed = s.note(s.client.Update(fixed.WithSpec(s.object(service("fixed", "type: NodePort, ports: [{port: 81}]")).Spec)))
		s.note(s.client.Update(fixed.WithSpec(s.object(service("fixed", "clusterIP: 10.0.0.6, ports: [{port: 81}]")).Spec)))
		s.note(nil, s.client.Delete(fixed))
		s.create(service("heir", "clusterIP: 10.0.0.5, type: NodePort, ports: [{port: 80, nodePort: 30001}]"))
	}, []string{
		`"ipFamilies":["IPv4","IPv6"]`, "provided IP is already allocated", "does not match the current range", "not configured on this cluster",
		"not configured for dual-stack", "provided port is already allocated", "30000-32767", `"nodePort":30001,"port":81`, "may not change once set", `"name":"heir"`,
	}},
	"an empty list is not stored": {func(s *side) {
		s.create("{apiVersion: v1, kind: LimitRange, metadata: {name: l, namespace: default}, spec: {limits: []}}")
	}, []string{`"limits":null`}},
	"service allocation": {func(s *side) {
		addresses, ports := map[netip.Addr]bool{}, map[int32]bool{}
		for _, name := range []string{"one", "two"} {
			o, err := s.client.Create(s.object(service(name, "type: NodePort, ports: [{port: 80}]")))
			testkit.Check(s, err)
			spec := kube.As[corev1.ServiceSpec](o.Spec)
			address, port := netip.MustParseAddr(spec.ClusterIP), spec.Ports[0].NodePort
			addresses[address], ports[port] = true, true
			s.said = append(s.said, fmt.Sprint("in range: ", netip.MustParsePrefix("10.0.0.0/24").Contains(address), port >= 30000 && port <= 32767))
		}
		s.said = append(s.said, fmt.Sprint("distinct: ", len(addresses), len(ports)))
	}, []string{"in range: true true", "distinct: 2 2"}},
	"metadata of a creation": {func(s *side) {
		for _, kind := range []*kube.Kind{api.ConfigMap, api.PlacementRule} {
			for _, metadata := range []map[string]any{{"lables": map[string]any{}}, {"labels": map[string]any{"a": true}}, {"resourceVersion": "7"}} {
				o := kind.New("default", "metadata")
				o.ResourceVersion = kube.Text(metadata, "resourceVersion")
				body := kube.OfTree(kube.MergePatch(o.Tree(), map[string]any{"metadata": metadata}))
				s.note(s.client.Do(kube.Request{Verb: kube.Create, Object: o, Verbatim: body, Strict: true}))
			}
		}
	}, []string{`unknown field "metadata.lables"`, "cannot unmarshal bool", "resourceVersion should not be set"}},
	"a privileged DaemonSet, and the annotation that the server keeps": {func(s *side) {
		o := s.create(`{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: d, namespace: default}, spec: {selector: {matchLabels: {a: b}},
			template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: c, securityContext: {privileged: true}}]}}}}`).Copy()
		o.Annotations = nil
		s.note(s.client.Update(o))
		s.note(s.client.Do(kube.Request{Verb: kube.Update, Object: o.WithStatus(kube.OfTree(map[string]any{"phase": "Up"})), Strict: true}))
	}, []string{`"deprecated.daemonset.template.generation":"1"`, `unknown field "status.phase"`}},
	"the webhooks of a site": {func(s *side) {
		const instance = `{apiVersion: siteconfig.open-cluster-management.io/v1alpha1, kind: ClusterInstance, metadata: {name: site, namespace: default},
			spec: {templateRefs: [{name: t, namespace: t}], nodes: [{hostName: h, templateRefs: [{name: t, namespace: t}]}]}}`
		s.create(strings.Replace(instance, "hostName: h", "role: worker", 1))
		s.note(s.client.Patch(s.create(instance), map[string]any{"spec": map[string]any{"holdInstallation": true}}))
		s.create("{apiVersion: metal3.io/v1alpha1, kind: BareMetalHost, metadata: {name: h, namespace: default}, spec: {rootDeviceHints: {deviceName: sda}}}")
	}, []string{"at least 1 control-plane agent", "holdInstallation can only be set", "must be a /dev/ path"}},
	"namespaces that stay": {func(s *side) {
		for _, name := range []string{"default", "kube-system", "kube-public"} {
			s.note(nil, s.client.Delete(api.Namespace.New("", name)))
		}
	}, []string{`"default" is forbidden: this namespace may not be deleted`, `"kube-system" is forbidden`, `"kube-public" is forbidden`}},
	"garbage collection": {func(s *side) {
		namespace := s.create("{apiVersion: v1, kind: Namespace, metadata: {name: doomed}}")
		owner, inside := s.create(testkit.ConfigMap("owner", "1")), s.create("{apiVersion: v1, kind: ConfigMap, metadata: {name: inside, namespace: doomed}}")
		child := s.note(s.client.Create(s.object(rule("name: child", "spec: {}")).OwnedBy(owner)))
		s.collect()
		s.get(child)
		s.note(nil, s.client.Delete(owner, namespace))
		s.create("{apiVersion: v1, kind: ConfigMap, metadata: {name: late, namespace: doomed}}")
		s.collect()
		s.get(child)
		s.get(inside)
		s.get(namespace)
	}, []string{"being terminated", `"child" not found`, `namespaces "doomed" not found`}},
}

func TestFakeAnswersAsTheRealServerDoes(t *testing.T) {
	custom := append([]*kube.Kind{api.ConfigurationPolicy}, api.HubCustom...)
	server, err := embedded.Start(t.Context(), hosted.Options{CRDs: api.Definitions(custom, nil), PolicyWebhook: true})
	testkit.Check(t, err)
	defer func() { testkit.Check(t, server.Stop()) }()
	watches, err := rest.TransportFor(server.Config)
	testkit.Check(t, err)
	kinds, now := kube.NewKinds(api.Builtin, custom), &clock.Stepped{}
	actual := remote.New(t.Context(), remote.Connection{Host: server.Config.Host, Requests: server.Direct, Watches: watches, Tokens: server.Tokens}, kinds)
	networks, network := serviceNetwork(t)
	fake := fakecluster.New(kube.NewKinds(api.Builtin, custom, []*kube.Kind{networks}), now)
	fake.Seed(stock.Namespace("default"), network)
	fake.PolicyWebhook = true
	shown := mirror.New("fake", func() kube.Kinds { return kinds })
	shown.Show(fake)

	sides := [2]*side{
		{client: actual.Client(hosted.Admin), dynamic: dynamic.NewForConfigOrDie(server.Config)},
		{client: fake.Client(hosted.Admin), dynamic: shown.Client()},
	}
	for i, onChange := range []*func(kube.Change){&actual.OnChange, &fake.OnChange} {
		loop := &reconcile.Loop{Site: &reconcile.Site{Clock: now}, Grain: 1}
		loop.Add(garbage.Agent, reconcile.Tuning{}, sides[i].client, nil)
		sides[i].loop, *onChange = loop, func(c kube.Change) { loop.Notify(c, false) }
	}
	notify := fake.OnChange
	fake.OnChange = func(c kube.Change) {
		shown.Changed(c)
		notify(c)
	}
	for name, c := range contract {
		t.Run(name, func(t *testing.T) {
			for _, s := range sides {
				s.T, s.said = t, nil
				c.script(s)
			}
			for i, answer := range sides[0].said {
				if answer != sides[1].said[i] {
					t.Errorf("answer %d:\nreal: %.600s\nfake: %.600s", i, answer, sides[1].said[i])
				}
			}
			testkit.Contains(t, strings.Join(sides[0].said, "\n"), c.want...)
		})
	}

	t.Run("the hub is on loopback and wants a credential", func(t *testing.T) {
		anonymous, err := rest.TransportFor(rest.AnonymousClientConfig(server.Config))
		testkit.Check(t, err)
		_, _, err = remote.New(t.Context(), remote.Connection{Host: server.Config.Host, Requests: anonymous}, nil).Send("", http.MethodGet, "/api", nil)
		if !apierrors.IsUnauthorized(err) || !strings.HasPrefix(server.Config.Host, "https://127.0.0.1:") {
			t.Errorf("%s answered %v", server.Config.Host, err)
		}
	})
}
