package embedded_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/sim/embedded"
)

const widgets = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, required: [spec], properties: {spec: {type: object}}}}}
`

func TestHubServesTheCRDsAtItsPaths(t *testing.T) {
	t.Parallel()
	earlier := testkit.Folder(t, "crd.yaml", strings.Replace(widgets, "required: [spec], ", "", 1))
	hub, err := embedded.StartHub(t.Context(), earlier, filepath.Join(testkit.Folder(t, "crd.yaml", widgets), "crd.yaml"))
	testkit.Check(t, err)
	defer func() { testkit.Check(t, hub.Stop()) }()

	client := dynamic.NewForConfigOrDie(hub.Config)
	_, err = client.Resource(api.Policy.Resource().WithVersion("v1")).List(t.Context(), metav1.ListOptions{})
	testkit.Check(t, err)
	bare := &unstructured.Unstructured{Object: testkit.Objects(t, "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}")[0].Tree()}
	_, err = client.Resource(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "widgets"}).Create(t.Context(), bare, metav1.CreateOptions{})
	testkit.Contains(t, fmt.Sprint(err), "spec: Required value")
	testkit.Contains(t, testkit.Read(t, hub.Kubeconfig), hub.Config.Host)

	testkit.Check(t, hub.Stop())
	if _, err := os.Stat(hub.Kubeconfig); err == nil {
		t.Error("the kubeconfig outlived the hub")
	}
}

func TestHubRefusesPathsWithoutCRDs(t *testing.T) {
	t.Parallel()
	unserved := testkit.Folder(t, "crd.yaml", strings.Replace(widgets, "served: true", "served: false", 1))
	_, err := embedded.StartHub(t.Context(), "testdata/policy.yaml", "testdata/absent", unserved)
	testkit.Contains(t, fmt.Sprint(err), "policy.yaml holds no CustomResourceDefinition", "testdata/absent", "crd.yaml:2", "serves no version")
}

// Not parallel, for it sets the loggers of the process. controller-runtime's can be set only once, so it must still be free.
func TestTheCallersLoggersAreLeftAlone(t *testing.T) {
	before := klog.CaptureState()
	defer before.Restore()
	klog.ClearLogger()
	settings := flag.NewFlagSet("klog", flag.ContinueOnError)
	klog.InitFlags(settings)
	testkit.Check(t, settings.Parse([]string{"-logtostderr=false", "-stderrthreshold=FATAL"}))
	path := filepath.Join(t.TempDir(), "log")
	file, err := os.Create(path)
	testkit.Check(t, err)
	klog.SetOutput(file)

	hub, err := embedded.StartHub(t.Context())
	testkit.Check(t, err)
	testkit.Check(t, hub.Stop())
	klog.Info("to klog")
	ctrllog.SetLogger(klog.Background())
	ctrllog.Log.Info("to controller-runtime")
	klog.Flush()
	testkit.Contains(t, testkit.Read(t, path), "to klog", "to controller-runtime")
}
