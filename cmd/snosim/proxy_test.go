package main

import (
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/snosim/snosim/internal/testkit"
)

// proxy stands on loopback in front of a hub, and fails as a hub does.
type proxy struct {
	t testing.TB
	// kubeconfig is the file that leads to the proxy.
	kubeconfig string
	forward    *httputil.ReverseProxy
	server     *httptest.Server
	// trouble, if set, sees each request first, and reports whether it has dealt with it.
	trouble atomic.Pointer[trouble]
}

type trouble func(http.ResponseWriter, *http.Request) (dealt bool)

// serveHub starts `snosim hub`, and returns its kubeconfig.
func serveHub(t testing.TB) string {
	t.Helper()
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	start(t, "hub", "--kubeconfig-out", kubeconfig).await("The hub is at")
	return kubeconfig
}

func newProxy(t testing.TB, hubKubeconfig string) *proxy {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", hubKubeconfig)
	testkit.Check(t, err)
	transport, err := rest.TransportFor(config)
	testkit.Check(t, err)
	hub, err := url.Parse(config.Host)
	testkit.Check(t, err)
	p := &proxy{t: t, kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	p.forward = &httputil.ReverseProxy{Transport: transport, Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(hub) }, ErrorLog: unheard}
	p.listen("127.0.0.1:0")
	t.Cleanup(p.stop)

	file, err := clientcmd.LoadFromFile(hubKubeconfig)
	testkit.Check(t, err)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.server.Certificate().Raw})
	file.Clusters[file.Contexts[file.CurrentContext].Cluster] = &clientcmdapi.Cluster{Server: p.server.URL, CertificateAuthorityData: authority}
	testkit.Check(t, clientcmd.WriteToFile(*file, p.kubeconfig))
	return p
}

var unheard = log.New(io.Discard, "", 0)

func (p *proxy) listen(address string) {
	listener, err := new(net.ListenConfig).Listen(p.t.Context(), "tcp", address)
	testkit.Check(p.t, err)
	p.server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: p, ErrorLog: unheard}, EnableHTTP2: true}
	p.server.StartTLS()
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if trouble := p.trouble.Load(); trouble == nil || !(*trouble)(w, r) {
		p.forward.ServeHTTP(w, r)
	}
}

func (p *proxy) set(t trouble) { p.trouble.Store(&t) }

// stop drops every connection, and refuses new ones until resume.
func (p *proxy) stop() { _ = p.server.Config.Close() }

func (p *proxy) resume() { p.listen(p.server.Listener.Addr().String()) }

func refuseWith(w http.ResponseWriter, refusal *apierrors.StatusError) {
	status := refusal.Status()
	status.APIVersion, status.Kind = "v1", "Status"
	w.Header().Set("Content-Type", "application/json")
	if seconds, asked := apierrors.SuggestsClientDelay(refusal); asked {
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
	}
	w.WriteHeader(int(status.Code))
	_ = json.NewEncoder(w).Encode(status) // the client may have gone
}

func isWatch(r *http.Request) bool { return r.URL.Query().Has("watch") }

// fromSNO reports whether a request is of an SNO's own list or watch.
func fromSNO(r *http.Request) bool {
	return strings.Contains(r.UserAgent(), "system:open-cluster-management:")
}
