package embedded_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/kube/remote"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/configcases"
	"github.com/snosim/snosim/sim/embedded"
)

// oracle is the real config-policy-controller on a real API server.
type oracle struct {
	*testing.T
	dynamic  dynamic.Interface
	outcomes map[string]*configcases.Outcome
	// heard holds the policies' history entries that are in their outcomes: a status keeps only the last ten.
	heard map[string]bool
}

func realOutcomes(t *testing.T, binary string, cases []configcases.Case) map[string]*configcases.Outcome {
	t.Helper()
	crds := append(caseCRDs(t), testkit.Objects(t, testkit.Read(t, testkit.Corpus(t, "crds/policy/"+api.PolicyGroup+"_configurationpolicies.yaml")))...)
	server, err := embedded.Start(t.Context(), hosted.Options{CRDs: crds, Watched: true})
	testkit.Check(t, err)
	defer func() { testkit.Check(t, server.Stop()) }()
	cluster := remote.New(t.Context(), remote.Connection{Host: server.Config.Host, Requests: server.Direct, Tokens: server.Tokens},
		kube.NewKinds(api.Builtin, api.AllDefined(crds)))
	o := oracle{T: t, dynamic: dynamic.NewForConfigOrDie(server.Config), outcomes: map[string]*configcases.Outcome{}, heard: map[string]bool{}}
	for _, c := range cases {
		policy := c.Policy.Copy()
		policy.Namespace = policyNamespace
		if err := createAll(cluster.Client(hosted.Admin), append(slices.Clone(c.Objects), policy)); err != nil {
			t.Fatalf("%v in\n%s", err, c)
		}
		o.outcomes[c.Name] = &configcases.Outcome{Objects: map[string]string{}}
	}
	o.runController(binary, server)
	for _, kind := range configcases.Kinds(cluster) {
		for _, object := range o.list(kind) {
			if owner, id, content := configcases.Describe(object); o.outcomes[owner] != nil {
				o.outcomes[owner].Objects[id] = content
			}
		}
	}
	return o.outcomes
}

// runController returns once every policy has a state, and none that settles has had news for four of the controller's pauses.
func (o oracle) runController(binary string, server *hosted.Server) {
	const quiet, patience = 20 * time.Second, 8 * time.Minute
	kubeconfig := filepath.Join(server.Dir, "oracle.kubeconfig")
	testkit.Check(o, server.WriteKubeconfig(kubeconfig, hosted.Admin))
	log, err := os.Create(filepath.Join(o.TempDir(), "log"))
	testkit.Check(o, err)
	defer func() { testkit.Check(o, log.Close()) }()
	command := exec.CommandContext(o.Context(), binary, "controller", "--leader-elect=false", "--metrics-bind-address=0", "--health-probe-bind-address=127.0.0.1:0",
		"--cluster-name="+policyNamespace, "--evaluation-concurrency=4", "--client-max-qps=1000", "--client-burst=1000")
	command.Env = []string{"KUBECONFIG=" + kubeconfig, "WATCH_NAMESPACE=" + policyNamespace, "OSDK_FORCE_RUN_MODE=local"}
	command.Stdout, command.Stderr = log, log
	testkit.Check(o, command.Start())
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = command.Wait() // it is killed, or its log says why it ended
	}()
	defer func() {
		_ = command.Process.Kill() // fails only if it has ended
		<-exited
	}()
	deadline := time.After(patience)
	for lastNews := time.Now(); time.Since(lastNews) < quiet; {
		select {
		case <-time.After(3 * time.Second):
		case <-exited:
			o.Fatalf("the controller ended:\n%s", tail(testkit.Read(o, log.Name())))
		case <-deadline:
			o.Fatalf("the policies have not settled:\n%s", tail(testkit.Read(o, log.Name())))
		}
		if o.poll() {
			lastNews = time.Now()
		}
	}
}

func tail(text string) string { return text[max(0, len(text)-4000):] }

// poll brings the outcomes up to date, and reports whether any may yet change.
func (o oracle) poll() (unsettled bool) {
	for _, policy := range o.list(api.ConfigurationPolicy) {
		outcome := o.outcomes[policy.Name]
		outcome.State = api.StateOf(policy)
		unsettled = unsettled || outcome.State == ""
		for _, entry := range slices.Backward(kube.List(kube.At(policy.Status.Tree(), "history"))) {
			if id := policy.Name + kube.Text(entry, "lastTimestamp"); !o.heard[id] {
				o.heard[id] = true
				outcome.Messages = append(outcome.Messages, kube.Text(entry, "message"))
				unsettled = unsettled || !outcome.Restless()
			}
		}
	}
	return unsettled
}

func (o oracle) list(kind *kube.Kind) (objects []*kube.Object) {
	list, err := o.dynamic.Resource(kind.Resource().WithVersion(kind.Version)).List(o.Context(), metav1.ListOptions{})
	testkit.Check(o, err)
	for _, item := range list.Items {
		object, err := kube.Decode(kube.OfTree(item.Object).JSON(), nil)
		testkit.Check(o, err)
		if spec, given := item.Object["spec"]; given && spec == nil { // Decode reads that as absent
			object.Spec = kube.OfText([]byte("null"))
		}
		objects = append(objects, object)
	}
	return objects
}
