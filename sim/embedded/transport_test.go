package embedded

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apiserver/pkg/server/filters"
)

func TestARequestCancelledInMidAnswerFailsAlone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	halfAnswer := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusOK)
		cancel()
		<-t.Context().Done()
	})
	server := filters.WithTimeout(halfAnswer, func(r *http.Request) (*http.Request, bool, func(), *apierrors.StatusError) {
		return r, false, func() {}, apierrors.NewTimeoutError("too late", 0)
	})
	if err := askDirectly(ctx, server); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
}

func TestAHandlerThatPanicsFailsOnlyItsRequest(t *testing.T) {
	server := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("index out of range") })
	if err := askDirectly(t.Context(), server); err == nil || !strings.Contains(err.Error(), "index out of range") {
		t.Errorf("got %v, want the panic's cause", err)
	}
}

func askDirectly(ctx context.Context, server http.Handler) error {
	response, err := direct{server}.RoundTrip(httptest.NewRequestWithContext(ctx, http.MethodGet, "/api", nil))
	if err != nil {
		return err
	}
	return response.Body.Close()
}
