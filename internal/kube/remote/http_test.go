package remote

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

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
