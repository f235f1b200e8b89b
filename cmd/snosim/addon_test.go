package main

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/testkit"
)

// ownSecret is what the add-on keeps in a Secret of its own making, and is careless of in its log.
const ownSecret = "marmalade"

// addOn is a small config-policy-controller, which finds every policy Compliant. It speaks protobuf where it can.
type addOn struct {
	typed    kubernetes.Interface
	policies dynamic.ResourceInterface
	cluster  string
}

// evaluate runs it. It has much to say of the policy "long": "wordy" says it all, and "terse" cuts it to fit.
func evaluate(manner string) {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	config.QPS, config.ContentType = -1, runtime.ContentTypeProtobuf
	a := addOn{typed: kubernetes.NewForConfigOrDie(config), cluster: os.Getenv("WATCH_NAMESPACE")}
	a.policies = dynamic.NewForConfigOrDie(config).Resource(api.ConfigurationPolicy.Resource().WithVersion("v1")).Namespace(a.cluster)
	ctx := context.Background()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "own"}, StringData: map[string]string{"key": ownSecret}}
	if _, err := a.typed.CoreV1().Secrets(a.cluster).Create(ctx, secret, metav1.CreateOptions{}); err != nil {
		log.Fatal(err)
	}
	callHub(ctx, a.cluster)
	for ; ; time.Sleep(300 * time.Millisecond) {
		all, err := a.policies.List(ctx, metav1.ListOptions{})
		if err != nil {
			continue
		}
		for _, policy := range all.Items {
			if err := a.report(ctx, &policy, manner); err != nil {
				log.Printf("could not report with the key %s: %q", ownSecret, err)
			}
		}
	}
}

// manyCalls is far more than the requests of two add-ons otherwise differ by.
const manyCalls = 1000

// callHub has the first cluster's add-on alone make many requests to the hub.
func callHub(ctx context.Context, cluster string) {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("HUB_CONFIG"))
	if err != nil || cluster != "sno00001" || os.Getenv(role) != "terse" {
		return
	}
	config.QPS = -1
	hub := kubernetes.NewForConfigOrDie(config).RESTClient()
	for range manyCalls {
		_ = hub.Get().AbsPath("/version").Do(ctx).Error()
	}
}

// report sends a compliance Event, and writes the status only once that is accepted.
func (a addOn) report(ctx context.Context, policy *unstructured.Unstructured, manner string) error {
	said := "Compliant; notification - all is well"
	if strings.HasPrefix(policy.GetName(), "long") {
		said += strings.Repeat(", and well", 200)
	}
	if manner == "terse" {
		said = said[:min(len(said), 1024)]
	}
	parent := policy.GetOwnerReferences()[0]
	_, err := a.typed.CoreV1().Events(a.cluster).Create(ctx, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Name: fmt.Sprintf("%s.%x", parent.Name, time.Now().UnixNano())},
		InvolvedObject: corev1.ObjectReference{APIVersion: parent.APIVersion, Kind: parent.Kind, Namespace: a.cluster, Name: parent.Name, UID: parent.UID},
		Reason:         api.ComplianceReasonPrefix + a.cluster + "/" + policy.GetName(), Message: said, Type: corev1.EventTypeNormal,
		EventTime: metav1.NowMicro(), LastTimestamp: metav1.Now(), Action: "ComplianceStateUpdate", ReportingController: "test", ReportingInstance: "test",
	}, metav1.CreateOptions{})
	if err != nil || policy.Object["status"] != nil {
		return err
	}
	policy.Object["status"] = map[string]any{"compliant": "Compliant", "lastEvaluatedGeneration": policy.GetGeneration()}
	_, err = a.policies.UpdateStatus(ctx, policy, metav1.UpdateOptions{})
	return err
}

// runAddOn runs it on each of some real spokes, for two policies that are met.
func runAddOn(t *testing.T, manner string, clusters, code int, flags ...string) (out, said string) {
	t.Helper()
	met := []string{"{apiVersion: v1, kind: Namespace, metadata: {name: default}}"}
	policies := testkit.Policy{Name: "long", Objects: met}.String() + testkit.Policy{Name: "short", Objects: met}.String()
	spokes := fmt.Sprintf(`realSpokes: {clusters: all, controllers: {config-policy: {command: [%q], env: {%s: %s, WATCH_NAMESPACE: "${cluster}", HUB_CONFIG: "${hubKubeconfig}"}}}}`, os.Args[0], role, manner)
	fleet := fmt.Sprintf("fleet: [{name: sno, count: %d, install: preinstalled}]", clusters)
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario("hub: embedded", quick, fleet, spokes), "p.yaml", policies)
	return runPaced(t, code, filepath.Join(dir, "test.yaml"), append(flags, "--allow-exec")...)
}

func TestOwnAddOnWhoseEventIsRefusedIsQuoted(t *testing.T) {
	t.Parallel()
	const refusal = "can have at most 1024 characters"
	out, said := runAddOn(t, "wordy", 1, 1, soon)
	first := resultIn(t, out).Findings[0]
	testkit.Contains(t, first.Message, "Policy ztp.long gets no status through: the SNO refused config-policy's compliance Event with 422", refusal)
	testkit.Contains(t, strings.Join(first.Evidence, "\n"), "config-policy on sno00001 logged ", "could not report with the key "+history.Redacted)
	testkit.Contains(t, said, "for the controller sno00001-config-policy to make its first request", "waiting on sno00001, until 5m at most, for policy ztp.long to be Compliant")

	saved, err := os.Open(filepath.Join(out, history.FileName))
	testkit.Check(t, err)
	defer func() { testkit.Check(t, saved.Close()) }()
	unzipped, err := gzip.NewReader(saved)
	testkit.Check(t, err)
	records, err := io.ReadAll(unzipped)
	testkit.Check(t, err)
	if strings.Contains(said+string(records)+testkit.Read(t, out, "sno00001-config-policy.log"), ownSecret) {
		t.Error("the value of the add-on's own Secret was saved or shown")
	}
}

func TestOwnAddOnThatWronglySaysCompliantIsNotBelieved(t *testing.T) {
	t.Parallel()
	out, _ := runAddOn(t, "wordy", 1, 1, "--set=deadline=3m", "--policies", testkit.Folder(t, "p.yaml", enforced))
	if first := resultIn(t, out).Findings[0]; first.Class != "false-success" || first.Object != "ConfigMap default/a" {
		t.Errorf("the first finding is %+v", first)
	}
}

func TestOwnAddOnsPassAndAreCountedEachByItself(t *testing.T) {
	t.Parallel()
	out, _ := runAddOn(t, "terse", 2, 0)
	r := resultIn(t, out)
	if len(r.Findings) > 0 {
		t.Errorf("findings: %+v", r.Findings)
	}
	if used := r.Load.Controllers; used[1].Requests == 0 || used[0].Requests-used[1].Requests < manyCalls/2 {
		t.Errorf("only the first made %d requests to the hub: %+v", manyCalls, used)
	}
}
