package remote

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/snosim/snosim/internal/kube"
)

// shortestWatch is the least time for which a watch is asked. The most is twice that.
const shortestWatch = 5 * time.Minute

var (
	errShortWatch = errors.New("the watch ended at once")
	errBadEvent   = errors.New("the server sent something that is no watch event")
)

// needsList reports whether a watch failed in a way that rules out going on from its version.
func needsList(err error) bool {
	return codeOf(err) == http.StatusGone || errors.Is(err, errBadEvent) || apierrors.HasStatusCause(err, metav1.CauseTypeResourceVersionTooLarge)
}

// cannotStream reports whether a watch that was to begin with the whole scope failed where a list may not.
func cannotStream(err error) bool {
	_, askedToWait := retryAfter(err)
	refused := codeOf(err) != 0 && codeOf(err) != http.StatusTooManyRequests && !askedToWait
	return refused || errors.Is(err, errBadEvent)
}

// watch reads one watch to its end. It returns nil if the next may follow at once.
// Without a version to go on from, the watch begins with the whole scope, which saves a list.
func (f *feed) watch() error {
	timeout := wait.Jitter(shortestWatch, 1)
	query := url.Values{"watch": {"true"}, "allowWatchBookmarks": {"true"}, "timeoutSeconds": {strconv.Itoa(int(timeout.Seconds()))}}
	if f.from == "" {
		query.Set("sendInitialEvents", "true")
		query.Set("resourceVersionMatch", string(metav1.ResourceVersionMatchNotOlderThan))
	} else {
		query.Set("resourceVersion", f.from)
	}
	c := f.cluster
	ctx, cancel := context.WithTimeout(c.ctx, timeout+requestTimeout) // for a server that hangs
	defer cancel()
	var body io.ReadCloser
	err := c.retrying(retries{}, func() error {
		response, err := c.open(ctx, c.Watches, f.identity, http.MethodGet, f.path(query), nil) //nolint:bodyclose // it is closed below
		if err == nil {
			body = response.Body
		}
		return err
	})
	if err != nil {
		return err
	}
	defer func() { _ = body.Close() }()

	began, from := time.Now(), f.from
	err = f.read(bufio.NewReaderSize(body, 1024))
	worked := f.from != from || f.from != "" && time.Since(began) >= time.Second
	f.note(func() {
		f.open = false
		if worked {
			f.since, f.failure = time.Now(), errNotOpen
		}
	})
	if err == nil && !worked {
		return errShortWatch
	}
	return err
}

// read takes events into the cache. It returns nil when the stream ends or breaks.
func (f *feed) read(lines *bufio.Reader) error {
	if f.from == "" {
		if err := f.readWhole(lines); err != nil {
			return err
		}
	}
	f.note(func() { f.open = true })
	f.tellAccess(nil)
	for {
		event, o, err := f.next(lines)
		if o == nil {
			return err
		}
		f.from = o.ResourceVersion
		if event != watch.Bookmark && !f.cluster.followedWider(f.Scope, o.Key()) {
			f.cluster.heard(f.Kind, o, event == watch.Deleted)
		}
	}
}

// readWhole takes the events that stand for a list, up to the bookmark that ends them.
func (f *feed) readWhole(lines *bufio.Reader) error {
	listed := map[kube.Key]bool{}
	for {
		event, o, err := f.next(lines)
		switch {
		case o == nil:
			return cmp.Or(err, io.ErrUnexpectedEOF)
		case event != watch.Bookmark:
			listed[o.Key()] = event != watch.Deleted
			f.cluster.put(f.Kind, o, "")
		case o.Annotations[metav1.InitialEventsAnnotationKey] == "true":
			f.from = o.ResourceVersion
			return f.cluster.prune(f.Scope, listed, f.from)
		}
	}
}

// next returns the next event. At the stream's end it has no object, and no error.
func (f *feed) next(lines *bufio.Reader) (watch.EventType, *kube.Object, error) {
	line, err := lines.ReadBytes('\n')
	if err != nil {
		return "", nil, nil //nolint:nilerr // however it ends, the next watch goes on from here
	}
	fields, err := kube.SplitJSON(line)
	if err != nil || len(fields) != 2 {
		return "", nil, errBadEvent
	}
	event := watch.EventType(bytes.Trim(fields[0].Value, `"`))
	if event == watch.Error {
		var status metav1.Status
		if json.Unmarshal(fields[1].Value, &status) != nil || status.Code == 0 {
			return "", nil, errBadEvent
		}
		return "", nil, StatusError(int(status.Code), fields[1].Value)
	}
	o, err := kube.DecodeOver(fields[1].Value, func(key kube.Key) *kube.Object { return f.cluster.Get(f.Kind, key) })
	if err != nil {
		return "", nil, errBadEvent
	}
	return event, o, nil
}
