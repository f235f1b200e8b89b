package mirror

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/utils/ptr"

	"github.com/snosim/snosim/internal/kube"
)

// stream is one watch.
type stream struct {
	resource
	selected selection
	// first are the events that come before the changes after from.
	first []watch.Event
	from  *entry
	// ended is nil if the watch was opened after the end. Closing that at once would have an informer open it again and again.
	ended <-chan struct{}
}

// Watch goes on until it is stopped, ctx is done, its timeout has passed or the mirror ends.
func (r resource) Watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	kind, selected, err := r.selection(ctx, options)
	if err != nil {
		return nil, err
	}
	s := &stream{resource: r, selected: selected}
	if !r.mirror.hasEnded() {
		s.ended = r.mirror.ended
	}
	if err := s.begin(kind, options); err != nil {
		return nil, err
	}
	timeout := time.Duration(math.MaxInt64)
	if seconds := ptr.Deref(options.TimeoutSeconds, 0); seconds > 0 {
		timeout = time.Duration(seconds) * time.Second
	}
	ctx, stop := context.WithTimeout(ctx, timeout)
	w := watcher{make(chan watch.Event), stop}
	go func() {
		defer close(w.events)
		defer stop()
		for event := range s.events(ctx) {
			select {
			case w.events <- event:
			case <-ctx.Done():
				return
			}
		}
	}()
	return w, nil
}

type watcher struct {
	events chan watch.Event
	stop   func()
}

func (w watcher) ResultChan() <-chan watch.Event { return w.events }
func (w watcher) Stop()                          { w.stop() }

// begin finds where the watch starts: at a resourceVersion, or now, and then by default with the objects that exist.
func (s *stream) begin(kind *kube.Kind, options metav1.ListOptions) error {
	since, err := strconv.ParseUint(cmp.Or(options.ResourceVersion, "0"), 10, 64)
	if err != nil {
		return apierrors.NewBadRequest(fmt.Sprintf("invalid resource version %q", options.ResourceVersion))
	}
	withObjects := ptr.Deref(options.SendInitialEvents, since == 0)
	var existing []version
	var now uint64
	s.mirror.read(kind, func(j *journal, revision uint64) {
		s.from, now = j.newest, revision
		if withObjects {
			existing = j.list()
		} else if since != 0 {
			s.from = j.at(since)
		}
	})
	if since > now {
		return storage.NewTooLargeResourceVersionError(since, now, 1)
	}
	if s.from == nil {
		return errExpired(options.ResourceVersion)
	}
	for _, v := range existing {
		if s.selected.has(v) {
			s.first = append(s.first, watch.Event{Type: watch.Added, Object: s.show(v)})
		}
	}
	if ptr.Deref(options.SendInitialEvents, false) {
		mark := kind.New("", "").WithAnnotations(map[string]string{metav1.InitialEventsAnnotationKey: "true"})
		s.first = append(s.first, watch.Event{Type: watch.Bookmark, Object: s.show(version{mark, now})})
	}
	return nil
}

func (s *stream) events(ctx context.Context) iter.Seq[watch.Event] {
	return func(yield func(watch.Event) bool) {
		for _, event := range s.first {
			if !yield(event) {
				return
			}
		}
		for s.advance(ctx) {
			if event, concerns := s.eventOf(s.from); concerns && !yield(event) {
				return
			}
		}
	}
}

// advance waits for the next change, and reports whether there is one.
func (s *stream) advance(ctx context.Context) bool {
	select {
	case <-s.from.followed:
	case <-s.ended:
	case <-ctx.Done():
		return false
	}
	select {
	case <-s.from.followed:
		s.from = s.from.next
		return true
	default:
		return false
	}
}

// eventOf tells a change as a server does: an object that enters the selection is added, and one that leaves it deleted.
func (s *stream) eventOf(e *entry) (_ watch.Event, concerns bool) {
	was, is := s.selected.has(e.old), s.selected.has(e.current)
	switch {
	case was && is:
		return watch.Event{Type: watch.Modified, Object: s.show(e.current)}, true
	case is:
		return watch.Event{Type: watch.Added, Object: s.show(e.current)}, true
	case was:
		return watch.Event{Type: watch.Deleted, Object: s.show(version{e.old.Object, e.current.revision})}, true
	}
	return watch.Event{}, false
}
