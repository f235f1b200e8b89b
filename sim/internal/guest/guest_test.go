package guest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/testkit"
)

// rig is a controller beside a server that answers everything.
type rig struct {
	*Controller
	exits chan error
}

func newRig(t *testing.T, run func(ctx context.Context, ask func() error) error) rig {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	exits := make(chan error, 1)
	return rig{&Controller{
		Identity: "talm", Place: "sno1", Configs: []*rest.Config{{Host: server.URL}}, Patience: time.Minute, OnExit: func(err error) { exits <- err },
		Run: func(ctx context.Context, configs []*rest.Config) error {
			return run(ctx, func() error { return ask(t.Context(), configs[0]) })
		},
	}, exits}
}

func ask(ctx context.Context, config *rest.Config) error {
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, config.Host, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func TestEveryEndBeforeTheStopIsToldOnce(t *testing.T) {
	for want, end := range map[string]func() error{
		"sno1-talm returned before it was stopped: no error": func() error { return nil },
		"returned before it was stopped: out of ideas":       func() error { return errors.New("out of ideas") },
		"panicked: out of ideas\ngoroutine":                  func() error { panic("out of ideas") },
		"as t.Fatal does":                                    func() error { runtime.Goexit(); return nil },
	} {
		r := newRig(t, func(context.Context, func() error) error { return end() })
		testkit.Contains(t, fmt.Sprint(r.Start(t.Context())), want)
		testkit.Contains(t, fmt.Sprint(<-r.exits), want)
		testkit.Check(t, r.Stop())
	}
}

func TestAStoppedControllerIsCutOffAndStartsAfresh(t *testing.T) {
	lives := make(chan func() error, 2)
	r := newRig(t, func(ctx context.Context, ask func() error) error {
		err := ask()
		lives <- ask
		<-ctx.Done()
		return errors.Join(err, ctx.Err())
	})
	testkit.Check(t, r.Start(t.Context()))
	first := <-lives
	for _, down := range []bool{false, true, true, false, false} {
		testkit.Check(t, r.KeepDown(t.Context(), down))
	}
	second := <-lives
	testkit.Contains(t, fmt.Sprint(first()), "snosim has stopped this controller")
	testkit.Check(t, second())
	testkit.Check(t, r.Stop())
	if used := r.Usage(); used.Restarts != 1 || used.Requests != 3 || len(r.exits) > 0 {
		t.Errorf("%+v, and %d exits", used, len(r.exits))
	}
}

func TestAPanicOnTheWayOutIsAFailure(t *testing.T) {
	r := newRig(t, func(ctx context.Context, ask func() error) error {
		_ = ask()
		<-ctx.Done()
		panic("too late")
	})
	testkit.Check(t, r.Start(t.Context()))
	testkit.Contains(t, fmt.Sprint(r.Stop()), "panicked: too late")
}

func TestAControllerThatHangsIsGivenUp(t *testing.T) {
	r := newRig(t, func(context.Context, func() error) error {
		<-t.Context().Done()
		return nil
	})
	r.Patience = time.Millisecond
	testkit.Contains(t, fmt.Sprint(r.Start(t.Context())), "made no request within 1ms")
	testkit.Contains(t, fmt.Sprint(r.Stop()), "did not return within 1ms")
}
