package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
)

// requestTimeout bounds every request but a watch.
const requestTimeout = time.Minute

// Send makes one HTTP request, and returns the answer's body or the server's refusal.
func (c *Cluster) Send(identity, method, path string, body []byte) ([]byte, http.Header, error) {
	if c.Patient {
		return c.sendPatiently(identity, method, path, body)
	}
	return c.sendOnce(identity, method, path, body)
}

// sendPatiently waits out 429s, for some 15 seconds.
func (c *Cluster) sendPatiently(identity, method, path string, body []byte) (text []byte, header http.Header, err error) {
	busy := func(err error) bool { return apierrors.IsTooManyRequests(err) && c.ctx.Err() == nil }
	err = retry.OnError(wait.Backoff{Steps: 12, Duration: 20 * time.Millisecond, Factor: 1.8}, busy, func() (err error) {
		text, header, err = c.sendOnce(identity, method, path, body)
		return err
	})
	return text, header, err
}

func (c *Cluster) sendOnce(identity, method, path string, body []byte) ([]byte, http.Header, error) {
	ctx, cancel := context.WithTimeout(c.ctx, requestTimeout)
	defer cancel()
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
	return nil, StatusError(response.StatusCode, text)
}

// StatusError turns a server's refusal into the error that client-go would give.
func StatusError(code int, body []byte) error {
	var status metav1.Status
	if json.Unmarshal(body, &status) != nil || status.Message == "" {
		status.Message = "the server answered " + strconv.Itoa(code) + ": " + strings.TrimSpace(string(body[:min(len(body), 200)]))
		if code == http.StatusNotFound {
			status.Reason, status.Message = metav1.StatusReasonNotFound, "the server could not find the requested resource"
		}
	}
	status.Code = int32(code)
	return &apierrors.StatusError{ErrStatus: status}
}
