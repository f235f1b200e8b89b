package main

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"regexp"
	"sync"
	"syscall"
	"testing"

	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
	"github.com/snosim/snosim/sim/embedded"
)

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
