package embedded

import (
	"context"
	"errors"
	"net"
	"net/http"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/endpoints/request"
	genericserver "k8s.io/apiserver/pkg/server"
	"k8s.io/apiserver/pkg/util/compatibility"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	basecompat "k8s.io/component-base/compatibility"
	"k8s.io/kubernetes/cmd/kube-apiserver/app"
	"k8s.io/kubernetes/cmd/kube-apiserver/app/options"
	kubeoptions "k8s.io/kubernetes/pkg/kubeapiserver/options"
)

// stamped gives /version a gitVersion: that of a plain build is one that kubectl cannot parse.
type stamped struct {
	basecompat.MutableEffectiveVersion
}

func (s stamped) Info() *version.Info {
	info := s.MutableEffectiveVersion.Info()
	info.GitVersion = "v" + s.BinaryVersion().String()
	return info
}

func (s *server) flags(etcdURL string) []string {
	args := []string{
		"--etcd-servers=" + etcdURL, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
		"--tls-cert-file=" + s.path(certificateFile), "--tls-private-key-file=" + s.path(keyFile),
		"--token-auth-file=" + s.path(tokenFile), "--anonymous-auth=false",
		"--service-account-issuer=snosim", "--service-account-key-file=" + s.path(keyFile), "--service-account-signing-key-file=" + s.path(keyFile),
		"--profiling=false", "--shutdown-watch-termination-grace-period=1s",
	}
	args = append(args, s.clusterFlags()...)
	if !s.options.Watched {
		// Hours pass in minutes here, and old revisions would fill the disk between the usual compactions.
		args = append(args, "--watch-cache=false", "--etcd-compaction-interval=20s", "--etcd-count-metric-poll-period=0")
	}
	if !s.options.PriorityAndFairness {
		args = append(args, "--enable-priority-and-fairness=false", "--max-requests-inflight=0", "--max-mutating-requests-inflight=0")
	}
	for _, plugin := range kubeoptions.AllOrderedPlugins {
		if plugin != "NamespaceLifecycle" { // the others need controllers that do not run here
			args = append(args, "--disable-admission-plugins="+plugin)
		}
	}
	return args
}

func (s *server) configure(ctx context.Context, listener net.Listener, etcdURL string) (*app.Config, error) {
	// A private registry lets several servers share a process.
	registry := basecompat.NewComponentGlobalsRegistry()
	err := registry.Register(basecompat.DefaultKubeComponent, stamped{compatibility.DefaultBuildEffectiveVersion()}, utilfeature.DefaultMutableFeatureGate.DeepCopy())
	if err != nil {
		return nil, err
	}
	run := options.NewServerRunOptions()
	run.GenericServerRunOptions.ComponentGlobalsRegistry = registry
	flags := pflag.NewFlagSet("embedded", pflag.ContinueOnError)
	for _, set := range run.Flags().FlagSets {
		flags.AddFlagSet(set)
	}
	if err := errors.Join(flags.Parse(s.flags(etcdURL)), registry.Set()); err != nil {
		return nil, err
	}
	run.SecureServing.Listener, run.SecureServing.BindPort = listener, listener.Addr().(*net.TCPAddr).Port
	completed, err := run.Complete(ctx)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(completed.Validate()...); err != nil {
		return nil, err
	}
	return app.NewConfig(completed)
}

// serve does what app.Run does, which itself claims a name that is unique in the process.
func (s *server) serve(listener net.Listener, etcdURL string) error {
	// The parts of the server that take their logger from a context say nothing. The others use klog's, which is the caller's.
	ctx, cancel := context.WithCancel(logr.NewContext(context.Background(), logr.Discard()))
	s.cancel = cancel
	config, err := s.configure(ctx, listener, etcdURL)
	if err != nil {
		return err
	}
	for _, generic := range []*genericserver.Config{&config.ApiExtensions.GenericConfig.Config, config.KubeAPIs.ControlPlane.Generic} {
		generic.AdmissionControl = admission.NewChainHandler(generic.AdmissionControl,
			onCreate{admission.NewHandler(admission.Create), s.options.PolicyWebhook}, siteWebhook{admission.NewHandler(admission.Create, admission.Update)},
			clusterWebhook{admission.NewHandler(admission.Create, admission.Update), s.options.ClusterWebhook},
			groupUpgradeRules{admission.NewHandler(admission.Create, admission.Update)},
			operatorAdmission{admission.NewHandler(admission.Create, admission.Update), s.options.Admission})
	}
	if !s.options.Watched {
		s.shortenPaths(config)
	}
	front := &config.Aggregator.GenericConfig.Config
	chain := front.BuildHandlerChainFunc
	front.BuildHandlerChainFunc = func(h http.Handler, c *genericserver.Config) http.Handler { return s.observed(chain(h, c)) }
	completed, err := config.Complete()
	if err != nil {
		return err
	}
	aggregator, err := app.CreateServerChain(completed)
	if err != nil {
		return err
	}
	prepared, err := aggregator.PrepareRun()
	if err != nil {
		return err
	}
	s.Direct, s.done = direct{aggregator.GenericAPIServer.Handler}, make(chan error, 1)
	go func() {
		defer close(s.done)
		s.done <- prepared.Run(ctx)
	}()
	return nil
}

// shortenPaths spares a server whose latencies nobody measures what only takes time: the socket to etcd, and the
// goroutine that times a request out. A direct request has its caller's deadline.
func (s *server) shortenPaths(config *app.Config) {
	s.etcdCaller = newEtcdCaller(s.etcd.Server)
	builtIn, custom := &config.KubeAPIs.ControlPlane.Generic.RESTOptionsGetter, &config.ApiExtensions.ExtraConfig.CRDRESTOptionsGetter
	*builtIn, *custom = storedThrough{*builtIn, s.etcdCaller}, storedThrough{*custom, s.etcdCaller}

	front := config.Aggregator.GenericConfig
	isLong := front.LongRunningFunc
	front.LongRunningFunc = func(r *http.Request, info *request.RequestInfo) bool {
		return r.RemoteAddr == directAddress || isLong(r, info)
	}
}
