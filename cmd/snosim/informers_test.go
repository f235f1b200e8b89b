package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/snosim/snosim/internal/testkit"
)

// The two clients of the comparison, as their user agents begin.
const ours, yardstick = "snosim", "informers"

// watchedScope is what one identity of a client watches.
type watchedScope struct{ client, identity, path, fields, labels string }

func scopeOf(r *http.Request) watchedScope {
	client, identity, _ := strings.Cut(r.UserAgent(), "/")
	return watchedScope{client, identity, r.URL.Path, r.URL.Query().Get("fieldSelector"), r.URL.Query().Get("labelSelector")}
}

// traffic is what one client has sent since the trouble began.
type traffic struct{ reads, others int }

// counter is a proxy's trouble that counts requests, and knows which watches are open.
type counter struct {
	*proxy
	// throttled counts the answers with 429 that snosim has got in all.
	throttled atomic.Int64

	mu   sync.Mutex
	sent map[string]*traffic
	open map[watchedScope]int
	ends []context.CancelFunc
	// retryAfter is 0 unless every request gets 429. stale holds the scopes whose version has expired.
	retryAfter int
	stale      map[watchedScope]bool
}

func (c *counter) locked(do func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do()
}

func (c *counter) serve(w http.ResponseWriter, r *http.Request) bool {
	scope, query := scopeOf(r), r.URL.Query()
	c.mu.Lock()
	sent, retryAfter := c.sent[scope.client], c.retryAfter
	expired := c.stale[scope] && isWatch(r) && !query.Has("sendInitialEvents")
	delete(c.stale, scope)
	if isWatch(r) || query.Has("limit") || query.Has("resourceVersion") {
		sent.reads++
	} else {
		sent.others++
	}
	c.mu.Unlock()
	switch {
	case retryAfter > 0:
		c.countThrottled(r)
		refuseWith(w, apierrors.NewTooManyRequests("busy", retryAfter))
	case expired:
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"type":"ERROR","object":{"apiVersion":"v1","kind":"Status","status":"Failure","message":"too old resource version","reason":"Expired","code":410}}`+"\n")
	case isWatch(r):
		c.watch(w, r)
	default:
		return false
	}
	return true
}

func (c *counter) countThrottled(r *http.Request) {
	if scopeOf(r).client == ours {
		c.throttled.Add(1)
	}
}

// watch forwards one, and ends it as its timeout would when its entry in ends is called.
func (c *counter) watch(w http.ResponseWriter, r *http.Request) {
	c.locked(func() { c.open[scopeOf(r)]++ })
	defer c.locked(func() { c.open[scopeOf(r)]-- })
	// A context that names no server has the proxy return when it is done, and not abort the stream.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(r.Context(), cancel)()
	c.locked(func() { c.ends = append(c.ends, cancel) })
	c.forward.ServeHTTP(w, r.WithContext(ctx))
}

// watching returns the scopes on which a client has a watch open.
func (c *counter) watching(client string) (scopes []watchedScope) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for scope, watches := range c.open {
		if scope.client == client && watches > 0 {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

var collectionPath = regexp.MustCompile(`^/(?:api|apis/([^/]+))/([^/]+)(?:/namespaces/([^/]+))?/([^/]+)$`)

// startInformers starts one for each scope. Each identity has a connection of its own, and the rate limit of a klusterlet.
func startInformers(b *testing.B, kubeconfig string, scopes []watchedScope) {
	clients := map[string]dynamic.Interface{}
	ctx := klog.NewContext(b.Context(), klog.Logger{})
	for _, scope := range scopes {
		if clients[scope.identity] == nil {
			config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
			testkit.Check(b, err)
			config.UserAgent, config.Dial = yardstick+"/"+scope.identity, new(net.Dialer).DialContext
			config.QPS, config.Burst = 50, 100
			clients[scope.identity] = dynamic.NewForConfigOrDie(config)
		}
		parts := collectionPath.FindStringSubmatch(scope.path)
		resource := schema.GroupVersionResource{Group: parts[1], Version: parts[2], Resource: parts[4]}
		narrow := func(options *metav1.ListOptions) {
			options.FieldSelector, options.LabelSelector = scope.fields, scope.labels
		}
		go dynamicinformer.NewFilteredDynamicInformer(clients[scope.identity], resource, parts[3], 0, nil, narrow).Informer().RunWithContext(ctx)
	}
}

func throttling(retryAfter int) func(*counter) {
	return func(c *counter) {
		c.locked(func() {
			c.retryAfter = retryAfter
			for _, end := range c.ends { // an open watch would never meet a 429
				end()
			}
		})
		time.Sleep(30 * time.Second)
		c.locked(func() { c.retryAfter = 0 })
	}
}

func restarting(c *counter) {
	c.stop()
	time.Sleep(20 * time.Second)
	c.locked(func() {
		for scope := range c.open {
			c.stale[scope] = true
		}
	})
	c.resume()
}

// BenchmarkFailingHub sets the requests of 270 SNOs beside those of client-go's informers on the same scopes,
// from when a hub begins to fail until each has all its watches back. Each case takes five minutes.
func BenchmarkFailingHub(b *testing.B) {
	for name, fail := range map[string]func(*counter){"retry-after-1": throttling(1), "retry-after-5": throttling(5), "restart": restarting} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				compareWithInformers(b, fail)
			}
		})
	}
}

func compareWithInformers(b *testing.B, fail func(*counter)) {
	const snos, watchesOfEach = 270, 6
	// The second policy comes after the trouble, and reaches only an SNO that has recovered.
	dir := testkit.Folder(b, "test.yaml", testkit.Scenario("hub: external", "speed: 3", "timings: {join: 5s, addOn: 2s}", "policies: [p.yaml]",
		fmt.Sprintf("fleet: [{name: sno, count: %d, install: preinstalled}]", snos), "arrival: {batch: 30, every: 10s}", "timeline: [{at: 7m, apply: later.yaml}]",
		"expect: [clusters.converged == clusters.total, load.lapsedLeases == 0]"),
		"p.yaml", testkit.Policy{Name: "p", Enforce: true, Objects: []string{testkit.ConfigMap("a", "1")}}.String(),
		"later.yaml", testkit.Policy{Name: "later", Enforce: true, Objects: []string{testkit.ConfigMap("b", "1")}}.String())
	c := &counter{proxy: newProxy(b, serveHub(b)), sent: map[string]*traffic{ours: {}, yardstick: {}}, open: map[watchedScope]int{}, stale: map[watchedScope]bool{}}
	c.forward.ModifyResponse = func(response *http.Response) error {
		if response.StatusCode == http.StatusTooManyRequests { // a new hub's, while it fills its cache of a kind
			c.countThrottled(response.Request)
		}
		return nil
	}
	c.set(c.serve)
	out := filepath.Join(dir, "out")
	run := start(b, "run", filepath.Join(dir, "test.yaml"), "--kubeconfig", c.kubeconfig, "--out", out)
	run.await(fmt.Sprint(snos, " converged"))
	scopes := c.watching(ours)
	if len(scopes) < snos*watchesOfEach {
		b.Fatalf("only %d watches are open", len(scopes))
	}
	startInformers(b, c.kubeconfig, scopes)
	testkit.Eventually(b, "the informers", func() bool { return len(c.watching(yardstick)) == len(scopes) })
	time.Sleep(5 * time.Second) // a watch that ends within a second would count as failed

	c.locked(func() { c.sent = map[string]*traffic{ours: {}, yardstick: {}} })
	fail(c)
	sent := c.awaitRecovery(b, len(scopes))
	b.ReportMetric(float64(len(scopes)), "watches")
	if sent[ours].reads > sent[yardstick].reads {
		b.Errorf("snosim sent %d lists and watches, and the informers %d", sent[ours].reads, sent[yardstick].reads)
	}
	run.ends(0)
	if counted := resultIn(b, out).Load.Throttled; int64(counted) != c.throttled.Load() {
		b.Errorf("of %d answers with 429 it counted %d", c.throttled.Load(), counted)
	}
}

// awaitRecovery reports and returns what each client had sent when all its watches were open again.
func (c *counter) awaitRecovery(b *testing.B, watches int) map[string]traffic {
	sent, since := map[string]traffic{}, time.Now()
	testkit.Eventually(b, "every watch to be open again", func() bool {
		for _, client := range []string{ours, yardstick} {
			if _, recovered := sent[client]; recovered || len(c.watching(client)) < watches {
				continue
			}
			c.locked(func() { sent[client] = *c.sent[client] })
			b.Logf("%s: %+v, after %s", client, sent[client], time.Since(since).Round(time.Second))
			b.ReportMetric(float64(sent[client].reads), client+"-reads")
			b.ReportMetric(float64(sent[client].others), client+"-others")
			b.ReportMetric(time.Since(since).Seconds(), client+"-recovery-s")
		}
		return len(sent) == 2
	})
	return sent
}
