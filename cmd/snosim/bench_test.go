package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
	"github.com/snosim/snosim/sim/embedded"
)

func cpuOf(usage *syscall.Rusage) float64 {
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// BenchmarkRun measures the whole command, reports included, as a process of its own.
func BenchmarkRun(b *testing.B) {
	runs := [][]string{{"fake/du-270", "du-270"}, {"fake/event-message-limit", "event-message-limit"}, {"embedded/du-270", "du-270"}}
	for _, size := range []int{270, 1000, 3500, 10000} {
		runs = append(runs, []string{fmt.Sprint("fake/", size), "du-3500", "--clusters", strconv.Itoa(size), "--set", fmt.Sprint("arrival.batch=", (size+6)/7)})
	}
	runs = append(runs, []string{"fake/upgrade-image-based-3500", "upgrade-image-based", "--clusters", "3500"})
	for _, run := range runs {
		b.Run(run[0], func(b *testing.B) {
			for b.Loop() {
				hub, _, _ := strings.Cut(run[0], "/")
				measure(b, append([]string{"run", "--hub", hub}, run[1:]...)...)
			}
		})
	}
}

// BenchmarkPlan measures a change that reboots 270 clusters.
func BenchmarkPlan(b *testing.B) {
	profile := start(b, "render", "du-current").ends(0)
	changed := strings.NewReplacer("isolated: 2-7", "isolated: 4-7", "reserved: 0-1", "reserved: 0-3").Replace(profile)
	revision := testkit.Folder(b, "cpus.yaml", changed)
	for b.Loop() {
		measure(b, "plan", "du-current", "--clusters", "270", "--to", revision)
	}
}

func measure(b *testing.B, args ...string) {
	b.Helper()
	out, began := b.TempDir(), time.Now()
	p := start(b, append(args, "--out", out)...)
	p.ends(0)
	wall, usage, r := time.Since(began).Seconds(), p.ProcessState.SysUsage().(*syscall.Rusage), resultIn(b, out)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(wall, "wall-s")
	b.ReportMetric(cpuOf(usage), "cpu-s")
	b.ReportMetric(peakMiB(usage), "peak-MiB")
	b.ReportMetric(r.SimulatedSeconds/wall, "x-real-time")
	b.ReportMetric(float64(r.API.HubWrites), "hub-writes")
}

// peakMiB allows for Linux, which counts in KiB where macOS counts in bytes.
func peakMiB(usage *syscall.Rusage) float64 {
	if runtime.GOOS == "linux" {
		return float64(usage.Maxrss) / (1 << 10)
	}
	return float64(usage.Maxrss) / (1 << 20)
}

// tape keeps the requests that pass through it.
type tape struct {
	http.RoundTripper
	sync.Mutex
	requests []taped
}

type taped struct {
	method, uri string
	body        []byte
}

func (t *tape) RoundTrip(r *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	t.Lock()
	t.requests = append(t.requests, taped{r.Method, r.URL.RequestURI(), body})
	t.Unlock()
	return t.RoundTripper.RoundTrip(r)
}

// between returns where the first value of a JSON field begins and ends.
func between(text []byte, field string) (from, to int) {
	if from = bytes.Index(text, []byte(`"`+field+`":"`)); from < 0 {
		return 0, 0
	}
	from += len(field) + len(`"":"`)
	return from, from + bytes.IndexByte(text[from:], '"')
}

var subresource = regexp.MustCompile(`(/status|/finalize)?(\?.*)?$`)

// replay sends the requests again, with nothing changed but the versions and UIDs that the new server gives.
func (t *tape) replay(b *testing.B, server *hosted.Server) {
	versions := map[string][]byte{}
	for _, r := range t.requests {
		object, body := subresource.ReplaceAllString(r.uri, ""), r.body
		if from, to := between(body, "name"); r.method == http.MethodPost {
			object += "/" + string(body[from:to])
		} else if r.method == http.MethodPut {
			from, to = between(body, "resourceVersion")
			uidFrom, uidTo := between(body, "uid")
			body = bytes.Join([][]byte{body[:uidFrom], body[uidTo:from], versions[object], body[to:]}, nil)
		}
		request, err := http.NewRequestWithContext(b.Context(), r.method, server.Config.Host+r.uri, bytes.NewReader(body))
		testkit.Check(b, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + server.Tokens[hosted.Admin]}}
		response, err := server.Direct.RoundTrip(request)
		testkit.Check(b, err)
		answer, _ := io.ReadAll(response.Body)
		if _ = response.Body.Close(); response.StatusCode >= http.StatusBadRequest {
			b.Fatalf("%s %s: %s", r.method, r.uri, answer)
		}
		from, to := between(answer, "resourceVersion")
		versions[object] = bytes.Clone(answer[from:to])
	}
}

// BenchmarkBareClient splits du-270's CPU on the embedded hub: a bare client sends the same requests
// to a new server, and what the run took beyond that is snosim's own.
func BenchmarkBareClient(b *testing.B) {
	cpu := func() float64 {
		var usage syscall.Rusage
		testkit.Check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return cpuOf(&usage)
	}
	scenario, err := scenarios.Load("du-270", scenarios.Options{})
	testkit.Check(b, err)
	tuneHeap()
	for b.Loop() {
		var recorded tape
		var options hosted.Options
		before := cpu()
		result, err := sim.Run(b.Context(), scenario, sim.Options{Out: b.TempDir(), Embedded: func(ctx context.Context, o hosted.Options) (*hosted.Server, error) {
			server, err := embedded.Start(ctx, o)
			if options = o; err == nil {
				recorded.RoundTripper, server.Direct = server.Direct, &recorded
			}
			return server, err
		}})
		testkit.Check(b, err)
		whole := cpu() - before
		server, err := embedded.Start(b.Context(), options)
		testkit.Check(b, err)
		recorded.replay(b, server)
		testkit.Check(b, server.Stop())
		bare := cpu() - before - whole
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(whole, "run-cpu-s")
		b.ReportMetric(bare, "bare-cpu-s")
		b.ReportMetric(whole/bare, "ratio")
		b.ReportMetric(1000*(whole-bare)/float64(result.API.HubWrites), "own-ms/write")
	}
}
