package embedded_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
	"github.com/snosim/snosim/sim/embedded"
)

// runGuests runs the Example's scenario, with some settings, at a speed that the machine keeps up with.
func runGuests(t *testing.T, options func() sim.Options, settings ...string) (result *metrics.Result) {
	t.Helper()
	testkit.Paced(t, 15, func(speed string) string {
		scenario, err := scenarios.LoadBytes([]byte(twoSNOs), scenarios.Options{Set: append(settings, "speed="+speed)})
		testkit.Check(t, err)
		o := options()
		o.Embedded = embedded.Start
		result, err = sim.Run(t.Context(), scenario, o)
		testkit.Check(t, err)
		return result.Reason
	})
	return result
}

func TestRefusalOfAControllerInTheProcessIsDiagnosed(t *testing.T) {
	t.Parallel()
	// It labels each cluster with what no label can hold.
	mislabel := func(ctx context.Context, hub *rest.Config) error {
		clusters := dynamic.NewForConfigOrDie(hub).Resource(api.ManagedCluster.Resource().WithVersion("v1"))
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			if cluster, err := clusters.Get(ctx, "sno00001", metav1.GetOptions{}); err == nil {
				cluster.SetLabels(map[string]string{"site": "not valid"})
				_, _ = clusters.Update(ctx, cluster, metav1.UpdateOptions{})
			}
		}
		return nil
	}
	result := runGuests(t, func() sim.Options {
		return sim.Options{HubControllers: map[string]sim.Controller{"cluster-info": mislabel}}
	})
	names := func(f metrics.Finding) bool {
		said := fmt.Sprint(f.Message, f.Evidence)
		return f.Class == metrics.ClassRejected && strings.Contains(said, "cluster-info") && strings.Contains(said, "not valid")
	}
	if !slices.ContainsFunc(result.Findings, names) {
		t.Errorf("no finding names the controller and its refusal: %s %+v", result.Reason, result.Findings)
	}
}

func TestControllerOnARealSpokeReachesBothServers(t *testing.T) {
	t.Parallel()
	var fleet *sim.Fleet
	// It leaves on the spoke who each server takes it for.
	introduce := func(ctx context.Context, cluster string, spoke, hub *rest.Config) error {
		note := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: cluster}, Data: map[string]string{}}
		for name, config := range map[string]*rest.Config{"spoke": spoke, "hub": hub} {
			review, err := kubernetes.NewForConfigOrDie(config).AuthenticationV1().SelfSubjectReviews().Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
			if err != nil {
				return err
			}
			note.Data[name] = review.Status.UserInfo.Username
		}
		_, err := kubernetes.NewForConfigOrDie(spoke).CoreV1().ConfigMaps("default").Create(ctx, note, metav1.CreateOptions{})
		if err == nil {
			<-ctx.Done()
		}
		return err
	}
	options := sim.Options{SpokeControllers: map[string]sim.SpokeController{"job-runner": introduce}}
	options.Setup = func(_ context.Context, f *sim.Fleet) error {
		fleet = f
		return nil
	}
	result := runGuests(t, func() sim.Options { return options }, "realSpokes={clusters: sno00002}")
	if result.Verdict != metrics.Passed {
		t.Fatalf("%s: %s %+v", result.Verdict, result.Reason, result.Findings)
	}
	sno, err := fleet.SNO("sno00002")
	testkit.Check(t, err)
	note, err := sno.Resource(corev1.SchemeGroupVersion.WithResource("configmaps")).Namespace("default").Get(t.Context(), "sno00002", metav1.GetOptions{})
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(note.Object["data"]), "hub:job-runner@sno00002", "spoke:job-runner")
}

func TestThePageQuotesTheExample(t *testing.T) {
	blocks := regexp.MustCompile("(?ms)^```go\n(.*?)^```").FindAllStringSubmatch(testkit.Read(t, "../../docs/go-api.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no Go in it")
	}
	code := testkit.Read(t, "example_test.go") + testkit.Read(t, "main_test.go")
	for _, block := range blocks {
		if !strings.Contains(code, block[1]) {
			t.Errorf("neither example_test.go nor main_test.go has:\n%s", block[1])
		}
	}
}
