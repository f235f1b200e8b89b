package embedded_test

import (
	"context"
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
	"github.com/snosim/snosim/sim/embedded"
)

const twoSNOs = `
apiVersion: snosim/v1
kind: Scenario
name: my-placement
speed: 5
fleet: [{name: sno, count: 2, install: preinstalled}]
policies: [testdata/policy.yaml]
timings: {join: 5s, addOn: 2s}
`

// A controller-runtime manager takes the place of the hub's placement controller.
func Example() {
	ctx := context.Background()
	scenario, err := scenarios.LoadBytes([]byte(twoSNOs), scenarios.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var fleet *sim.Fleet
	result, err := sim.Run(ctx, scenario, sim.Options{
		Embedded:       embedded.Start,
		HubControllers: map[string]sim.Controller{"placement": runManager},
		Setup: func(_ context.Context, f *sim.Fleet) error {
			fleet = f
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict, result.Clusters.Converged)

	sno, err := fleet.SNO("sno00002")
	if err != nil {
		log.Fatal(err)
	}
	configMaps := sno.Resource(corev1.SchemeGroupVersion.WithResource("configmaps"))
	greeting, err := configMaps.Namespace("default").Get(ctx, "greeting", metav1.GetOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(greeting.Object["data"])
	// Output:
	// passed 2
	// map[text:hello]
}

func runManager(ctx context.Context, hub *rest.Config) error {
	mgr, err := manager.New(hub, manager.Options{
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	if err != nil {
		return err
	}
	cluster := &unstructured.Unstructured{}
	cluster.SetGroupVersionKind(managedCluster)
	if err := builder.ControllerManagedBy(mgr).For(cluster).Complete(placer{mgr.GetClient()}); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

var (
	managedCluster = schema.FromAPIVersionAndKind("cluster.open-cluster-management.io/v1", "ManagedCluster")
	placementRule  = schema.FromAPIVersionAndKind("apps.open-cluster-management.io/v1", "PlacementRule")
)

// placer is the controller under test. It has every PlacementRule choose every cluster.
type placer struct{ client.Client }

func (p placer) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	clusters, err := p.all(ctx, managedCluster)
	if err != nil {
		return reconcile.Result{}, err
	}
	var decisions []any
	for _, cluster := range clusters {
		decisions = append(decisions, map[string]any{"clusterName": cluster.GetName(), "clusterNamespace": cluster.GetName()})
	}
	rules, err := p.all(ctx, placementRule)
	if err != nil {
		return reconcile.Result{}, err
	}
	for _, rule := range rules {
		rule.Object["status"] = map[string]any{"decisions": decisions}
		if err := p.Status().Update(ctx, &rule); err != nil {
			return reconcile.Result{}, err
		}
	}
	return reconcile.Result{}, nil
}

func (p placer) all(ctx context.Context, kind schema.GroupVersionKind) ([]unstructured.Unstructured, error) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind)
	err := p.List(ctx, list)
	return list.Items, err
}
