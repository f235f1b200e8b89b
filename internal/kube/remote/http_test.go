package remote

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

func TestWhoWaitsOutA429(t *testing.T) {
	load := func(c *Cluster) error { _, err := c.Load("test", Scope{Kind: api.Namespace}); return err }
	create := func(c *Cluster) error { _, err := c.Client("test").Create(api.Namespace.New("", "a")); return err }
	for name, test := range map[string]struct {
		do                func(*Cluster) error
		patient, succeeds bool
	}{
		"any list":                 {do: load, succeeds: true},
		"a patient client's write": {do: create, patient: true, succeeds: true},
		"not an agent's write":     {do: create},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				if requests.Add(1) <= 2 {
					http.Error(w, "storage is (re)initializing", http.StatusTooManyRequests)
					return
				}
				_, _ = io.WriteString(w, `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"a","resourceVersion":"1"}}`)
			}))
			defer server.Close()
			err := test.do(New(t.Context(), Connection{Host: server.URL, Requests: server.Client().Transport, Patient: test.patient}, kube.NewKinds(api.Builtin)))
			if test.succeeds && err != nil || !test.succeeds && !apierrors.IsTooManyRequests(err) {
				t.Errorf("after %d requests: %v", requests.Load(), err)
			}
		})
	}
}

func TestWhichRequestsAreSentAgain(t *testing.T) {
	for name, test := range map[string]struct {
		method  string
		failure reply
		wait    time.Duration
	}{
		"429 with Retry-After":   {http.MethodPut, refuses(429, "5"), 5 * time.Second},
		"503 with Retry-After":   {http.MethodPost, refuses(503, "2"), 2 * time.Second},
		"a read that broke off":  {http.MethodGet, fails(syscall.ECONNRESET), time.Second},
		"a write that broke off": {http.MethodPut, fails(syscall.ECONNRESET), 0},
		"a refused connection":   {http.MethodGet, fails(syscall.ECONNREFUSED), 0},
		"503 alone":              {http.MethodGet, refuses(503, ""), 0},
		"403 with Retry-After":   {http.MethodGet, refuses(403, "5"), 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := script(t, test.failure, lists(1, ""))
				_, _, err := s.Send("test", test.method, "/", nil)
				if again := test.wait > 0; again != (err == nil) {
					t.Fatalf("after %d requests: %v", len(s.asked), err)
				}
				if err == nil {
					s.mustHaveWaited(1, test.wait, test.wait*3/2)
				}
			})
		})
	}
}

func TestTheEleventh429IsTheCallersToCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := script(t, slices.Repeat([]reply{refuses(429, "1")}, 12)...)
		_, err := s.Client("test").Create(api.Namespace.New("", "a"))
		if codeOf(err) != 429 || len(s.asked) != 11 || s.throttled != 10 {
			t.Errorf("after %d requests, of which it counted %d: %v", len(s.asked), s.throttled, err)
		}
	})
}

func TestAWaitEndsWithTheClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := script(t, refuses(429, "3600")), time.Now()
		time.AfterFunc(time.Second, s.stop)
		_, _, err := s.Send("test", http.MethodGet, "/", nil)
		if !errors.Is(err, context.Canceled) || time.Since(began) != time.Second {
			t.Errorf("after %s: %v", time.Since(began), err)
		}
	})
}

func TestWhatCountsAsAnAnswer(t *testing.T) {
	for code, answered := range map[int]bool{200: true, 403: true, 404: true, 429: true, 401: false, 500: false, 502: false} {
		s := script(t, answers(code, "", "{}"))
		_, err := s.Ping(t.Context(), "test")
		if (err == nil) != answered || (s.answered == 1) != answered {
			t.Errorf("%d: %d answers, and %v", code, s.answered, err)
		}
	}
}
