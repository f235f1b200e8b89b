package sim

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/kube/mirror"
)

// Fleet is a caller's view of a run's clusters. It is safe for concurrent use, during the run and after it.
type Fleet struct {
	mirrors map[string]*mirror.Mirror
	// hub is nil where no other client may reach it.
	hub *rest.Config
}

// Names returns the clusters that SNO knows, sorted: those that this process runs, less a pool's.
func (f *Fleet) Names() []string { return kube.Keys(f.mirrors) }

// SNO returns a client that gets, lists and watches one SNO, and refuses to write. It never holds up the run, and no fault strikes it.
//
// An SNO is empty until it is installed. After the run it stays as it ended, or gives errors if it never came up.
// A watch that is open when the run ends is closed after its last event.
func (f *Fleet) SNO(name string) (dynamic.Interface, error) {
	m := f.mirrors[name]
	if m == nil {
		return nil, fmt.Errorf("the run has no SNO %q", name)
	}
	return m.Client(), nil
}

// Hub returns the admin's access to the hub, which lasts as long as the run. As a Controller does, it needs a paced clock and a real hub.
func (f *Fleet) Hub() (*rest.Config, error) {
	if f.hub == nil {
		return nil, errors.New("a client of the hub needs a paced clock and a real hub: set the scenario's speed to a number, and its hub to embedded")
	}
	return rest.CopyConfig(f.hub), nil
}

func (r *run) setUp(ctx context.Context) error {
	if r.Setup == nil {
		return nil
	}
	f := &Fleet{mirrors: map[string]*mirror.Mirror{}}
	for name, s := range r.snos {
		f.mirrors[name] = s.mirror
	}
	// At speed max nothing watches the hub, so the run would not hear of the caller's writes.
	if r.paced != nil && r.hub.remote != nil {
		f.hub = r.hubConfig(hosted.Admin)
	}
	r.onClose(func() error {
		for _, m := range f.mirrors {
			m.End()
		}
		return nil
	})
	if err := r.Setup(ctx, f); err != nil {
		return fmt.Errorf("Options.Setup: %w", err)
	}
	return nil
}

// firstKinds returns those that the SNO serves once it is installed.
func (s *sno) firstKinds() kube.Kinds {
	kinds := slices.Collect(maps.Values(s.Shape.Kinds(s.fleet.kinds)))
	return kube.NewKinds(kinds, api.AllDefined(s.firstObjects()))
}

// tidying returns what drops a fake cluster's old Events, which it does unannounced.
func (s *sno) tidying(fake *fakecluster.Cluster) func() {
	return func() {
		fake.Expire()
		s.mirror.Refresh(api.Event)
	}
}
