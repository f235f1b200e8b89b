// Package embedded runs the real kube-apiserver in-process, on an embedded etcd. It is the only
// package that links the server: give its Start to sim.Run.
//
// The server logs through klog, whose settings are the caller's.
package embedded

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	etcdkube "go.etcd.io/etcd/client/v3/kubernetes"
	"go.etcd.io/etcd/server/v3/embed"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/component-base/metrics/legacyregistry"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/kube/hosted"
)

type server struct {
	hosted.Server
	options hosted.Options
	etcd    *embed.Etcd
	// etcdCaller is nil where the server is watched.
	etcdCaller *etcdkube.Client
	cancel     context.CancelFunc
	done       chan error
	// breakdown ends the wait for a start or a stop. The fields above must then be left alone.
	breakdown *breakdown
}

// Start starts a server on a loopback port, and returns once it serves its CRDs. ctx bounds the start only.
// It is for sim.Options.Embedded; StartHub starts a hub without a run.
func Start(ctx context.Context, options hosted.Options) (*hosted.Server, error) {
	dir, err := os.MkdirTemp("", "snosim")
	if err != nil {
		return nil, unusableFolder(err)
	}
	s := &server{options: options, breakdown: &breakdown{happened: make(chan struct{}), tell: options.Failed}}
	s.Dir, s.Stop, s.Metrics = dir, sync.OnceValue(s.stop), legacyregistry.DefaultGatherer
	err = s.breakdown.unless(func() error { return s.start(ctx) })
	if err == nil {
		return &s.Server, nil
	}
	stopErr := s.Stop()
	if errors.Is(stopErr, err) {
		return nil, stopErr
	}
	return nil, errors.Join(fmt.Errorf("starting the embedded API server: %w", err), stopErr)
}

func (s *server) start(ctx context.Context) error {
	certificate, err := s.writeCredentials()
	if err != nil {
		return unusableFolder(err)
	}
	etcdURL, err := s.startEtcd()
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(context.WithoutCancel(ctx), "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.Config = &rest.Config{
		Host: "https://" + listener.Addr().String(), BearerToken: s.Tokens[hosted.Admin], QPS: -1, DisableCompression: true,
		TLSClientConfig: rest.TLSClientConfig{CAData: certificate}, WarningHandler: rest.NoWarnings{},
	}
	if err := s.serve(listener, etcdURL); err != nil {
		return errors.Join(err, listener.Close())
	}
	// Not to be cut short: a server stopped before it is ready ends the whole process.
	if err := s.awaitReady(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	if err := s.trust(ctx); err != nil {
		return err
	}
	return s.installCRDs(ctx)
}

func (s *server) awaitReady(ctx context.Context) error {
	client, err := kubernetes.NewForConfig(s.Config)
	if err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, 25*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		select {
		case err := <-s.done:
			return false, errors.Join(errors.New("it exited"), err)
		default:
		}
		_, err := client.CoreV1().Namespaces().Get(ctx, metav1.NamespaceDefault, metav1.GetOptions{})
		return err == nil && client.RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error() == nil, nil
	})
}

func (s *server) stop() error {
	return errors.Join(s.breakdown.unless(s.shutDown), os.RemoveAll(s.Dir))
}

func (s *server) shutDown() (err error) {
	if s.cancel != nil {
		s.cancel()
	}
	if s.done != nil {
		err = <-s.done
	}
	if s.etcdCaller != nil {
		_ = s.etcdCaller.Close() // with no connection, it reports only that it is closed
	}
	if s.etcd != nil {
		s.etcd.Close()
	}
	return err
}
