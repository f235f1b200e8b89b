package remote

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// reply is one scripted answer to a request.
type reply func(*http.Request) (*http.Response, error)

// scripted is a client whose requests get some replies in turn, and none after those. It is for a synctest bubble.
type scripted struct {
	*Cluster
	t       *testing.T
	running sync.WaitGroup
	stop    context.CancelFunc

	scriptMu            sync.Mutex
	replies             []reply
	asked               []asked
	answered, throttled int
}

type asked struct {
	at    time.Time
	query url.Values
}

func script(t *testing.T, replies ...reply) *scripted {
	s := &scripted{t: t, replies: replies}
	var ctx context.Context
	ctx, s.stop = context.WithCancel(t.Context())
	s.Cluster = New(ctx, Connection{Host: "http://hub", Requests: s, Watches: s, Witness: s}, kube.NewKinds(api.Builtin))
	t.Cleanup(s.running.Wait)
	return s
}

func (s *scripted) RoundTrip(r *http.Request) (*http.Response, error) {
	s.scriptMu.Lock()
	next := reply(hangs)
	if len(s.asked) < len(s.replies) {
		next = s.replies[len(s.asked)]
	}
	s.asked = append(s.asked, asked{time.Now(), r.URL.Query()})
	s.scriptMu.Unlock()
	return next(r)
}

func (s *scripted) Answered() {
	s.scriptMu.Lock()
	defer s.scriptMu.Unlock()
	s.answered++
}

func (s *scripted) Throttled() {
	s.scriptMu.Lock()
	defer s.scriptMu.Unlock()
	s.throttled++
}

var configMaps = Scope{Kind: api.ConfigMap, Namespace: "a"}

// play follows the ConfigMaps of namespace "a" until the replies are used up, and one more request has come.
func (s *scripted) play() *scripted {
	s.Sync(s.t.Context(), &s.running, "test", configMaps)
	for {
		synctest.Wait()
		s.scriptMu.Lock()
		done := len(s.asked) > len(s.replies)
		s.scriptMu.Unlock()
		if done {
			return s
		}
		time.Sleep(time.Second)
	}
}

// mustHaveAsked checks each request: "list", "list TOKEN", "watch VERSION", or "watch whole".
func (s *scripted) mustHaveAsked(want ...string) {
	s.t.Helper()
	var got []string
	for _, a := range s.asked {
		switch {
		case a.query.Has("sendInitialEvents"):
			got = append(got, "watch whole")
		case a.query.Has("watch"):
			got = append(got, "watch "+a.query.Get("resourceVersion"))
		default:
			got = append(got, strings.TrimSpace("list "+a.query.Get("continue")))
		}
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("it asked %q, want %q", got, want)
	}
}

// mustHaveWaited checks the time between a request and the one before it.
func (s *scripted) mustHaveWaited(request int, least, most time.Duration) time.Duration {
	s.t.Helper()
	waited := s.asked[request].at.Sub(s.asked[request-1].at)
	if waited < least || waited > most {
		s.t.Errorf("request %d came after %s, want %s to %s", request, waited, least, most)
	}
	return waited
}

func (s *scripted) mustHold(want ...string) {
	s.t.Helper()
	var got []string
	for _, o := range s.List(api.ConfigMap, "") {
		got = append(got, o.Name)
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("the cache holds %q, want %q", got, want)
	}
}

func hangs(r *http.Request) (*http.Response, error) {
	<-r.Context().Done()
	return nil, r.Context().Err()
}

func fails(err error) reply { return func(*http.Request) (*http.Response, error) { return nil, err } }

func answers(code int, retryAfter, body string) reply {
	return func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: code, Header: http.Header{"Retry-After": {retryAfter}}, Body: io.NopCloser(strings.NewReader(body))}, nil
	}
}

func refuses(code int, retryAfter string) reply { return answers(code, retryAfter, "no") }

// item is a ConfigMap in namespace "a". labels are a JSON object's members.
func item(name string, version int, labels ...string) string {
	return fmt.Sprintf(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"namespace":"a","name":%[1]q,"uid":%[1]q,"resourceVersion":"%d","labels":{%s}}}`,
		name, version, strings.Join(labels, ","))
}

func lists(version int, next string, items ...string) reply {
	return answers(http.StatusOK, "", fmt.Sprintf(`{"metadata":{"resourceVersion":"%d","continue":%q},"items":[%s]}`, version, next, strings.Join(items, ",")))
}

func event(eventType, object string) string {
	return fmt.Sprintf(`{"type":%q,"object":%s}`+"\n", eventType, object)
}

func errorEvent(code int) string {
	return event("ERROR", fmt.Sprintf(`{"kind":"Status","message":"no","code":%d}`, code))
}

func endOfWhole(version int) string {
	return event("BOOKMARK", fmt.Sprintf(`{"kind":"ConfigMap","metadata":{"resourceVersion":"%d","annotations":{"k8s.io/initial-events-end":"true"}}}`, version))
}

// streams sends some events, and ends the watch.
func streams(events ...string) reply { return answers(http.StatusOK, "", strings.Join(events, "")) }

// staysOpen takes a watch, and ends it after a while without an event.
func staysOpen(d time.Duration) reply {
	return func(r *http.Request) (*http.Response, error) {
		body, stream := io.Pipe()
		ctx, cancel := context.WithTimeout(r.Context(), d)
		context.AfterFunc(ctx, func() {
			cancel()
			_ = stream.Close()
		})
		return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
	}
}
