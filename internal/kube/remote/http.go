package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// requestTimeout bounds each attempt at any request but a watch.
	requestTimeout = time.Minute
	// mostRetries is how often client-go sends one request again.
	mostRetries = 10
	// retryJitter is the share by which a wait may be longer than the server asked, so that a fleet does not return as one.
	retryJitter = 0.5
)

// Send makes one HTTP request, and returns the answer's body or the server's refusal. As client-go
// does, it sends it again when the server says so, and a GET also when its connection breaks.
func (c *Cluster) Send(identity, method, path string, body []byte) ([]byte, http.Header, error) {
	return c.send(retries{broken: method == http.MethodGet, throttled: c.Patient}, identity, method, path, body)
}

// retries says which failures are tried again after a second, although the server did not ask for that.
type retries struct {
	// broken is for a request that cannot have changed anything, and throttled for one whose caller has no backoff.
	broken, throttled bool
}

func (r retries) cover(err error) bool {
	code := codeOf(err)
	return r.broken && code == 0 && isBroken(err) || r.throttled && code == http.StatusTooManyRequests
}

func (c *Cluster) send(also retries, identity, method, path string, body []byte) (text []byte, header http.Header, err error) {
	err = c.retrying(also, func() (err error) {
		text, header, err = c.sendOnce(c.ctx, identity, method, path, body)
		return err
	})
	return text, header, err
}

// Ping asks once for something that the server must read from its storage. It returns nil if it got an answer.
// later is how long the server asked to be left alone.
func (c *Cluster) Ping(ctx context.Context, identity string) (later time.Duration, err error) {
	_, _, err = c.sendOnce(ctx, identity, http.MethodGet, "/api/v1/namespaces/default", nil)
	c.countThrottled(err)
	later, _ = retryAfter(err)
	if isAnswer(err) {
		return later, nil
	}
	return later, err
}

// isAnswer reports whether a request's outcome shows a server that works and knows the client.
func isAnswer(err error) bool {
	code := codeOf(err)
	return err == nil || code != 0 && code != http.StatusUnauthorized && code < http.StatusInternalServerError
}

// codeOf returns the HTTP status of a refusal, and 0 for any other outcome.
func codeOf(err error) int {
	if refusal, is := errors.AsType[*apierrors.StatusError](err); is {
		return int(refusal.ErrStatus.Code)
	}
	return 0
}

// retryAfter returns the wait that a refusal asks for.
func retryAfter(err error) (_ time.Duration, asked bool) {
	code := codeOf(err)
	if code != http.StatusTooManyRequests && code < http.StatusInternalServerError {
		return 0, false
	}
	seconds, _ := apierrors.SuggestsClientDelay(err)
	return time.Duration(seconds) * time.Second, seconds > 0
}

func isBroken(err error) bool {
	return utilnet.IsConnectionReset(err) || utilnet.IsProbableEOF(err) || utilnet.IsHTTP2ConnectionLost(err)
}

// retrying makes attempts until one is final.
func (c *Cluster) retrying(also retries, attempt func() error) error {
	for repeated := 0; ; repeated++ {
		err := attempt()
		delay, again := retryAfter(err)
		if !again && also.cover(err) {
			delay, again = time.Second, true
		}
		if !again || repeated == mostRetries {
			return err
		}
		c.countThrottled(err)
		if !c.sleep(wait.Jitter(delay, retryJitter)) {
			return c.ctx.Err()
		}
	}
}

// sleep reports whether the time passed before the cluster's context was done.
func (c *Cluster) sleep(d time.Duration) bool {
	select {
	case <-c.ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func (c *Cluster) countThrottled(err error) {
	if c.Witness != nil && codeOf(err) == http.StatusTooManyRequests {
		c.Witness.Throttled()
	}
}

func (c *Cluster) sendOnce(ctx context.Context, identity, method, path string, body []byte) (_ []byte, _ http.Header, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	defer func() {
		if c.Witness != nil && isAnswer(err) {
			c.Witness.Answered()
		}
	}()
	response, err := c.open(ctx, c.Requests, identity, method, path, body)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	text := bytes.NewBuffer(make([]byte, 0, max(0, response.ContentLength)+bytes.MinRead))
	_, err = text.ReadFrom(response.Body)
	return text.Bytes(), response.Header, err
}

func (c *Cluster) open(ctx context.Context, via http.RoundTripper, identity, method, path string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.Host+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}, "User-Agent": {"snosim/" + identity}}
	if c.Tokens != nil {
		request.Header["Authorization"] = []string{"Bearer " + c.Tokens[identity]}
	}
	response, err := via.RoundTrip(request)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20)) // the code alone will do
	status := statusOf(response.StatusCode, text)
	if seconds, err := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32); err == nil {
		status.Details = cmp.Or(status.Details, &metav1.StatusDetails{})
		status.Details.RetryAfterSeconds = int32(seconds)
	}
	return nil, &apierrors.StatusError{ErrStatus: status}
}

// StatusError turns a server's refusal into the error that client-go would give.
func StatusError(code int, body []byte) error {
	return &apierrors.StatusError{ErrStatus: statusOf(code, body)}
}

func statusOf(code int, body []byte) (status metav1.Status) {
	if json.Unmarshal(body, &status) != nil || status.Message == "" {
		status.Message = "the server answered " + strconv.Itoa(code) + ": " + strings.TrimSpace(string(body[:min(len(body), 200)]))
		if code == http.StatusNotFound {
			status.Reason, status.Message = metav1.StatusReasonNotFound, "the server could not find the requested resource"
		}
	}
	status.Code = int32(code)
	return status
}
