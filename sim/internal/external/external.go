// Package external is the care that somebody else's hub needs: checks before a run, a label on all
// that the run makes, a guard on all else, a meeting point for shards, and cleaning up.
package external

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/access"
	"github.com/snosim/snosim/internal/input/fingerprint"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
)

const identity = "snosim"

// Options say which hub, and as which run.
type Options struct {
	Kubeconfig    string
	Plan          *plan.Plan
	RunID         string
	Shard, Shards int
	Only          []string
	AllowForeign  bool
	Say           func(string)
}

// Hub is an external hub that has passed the checks.
type Hub struct {
	Options
	Config *rest.Config
	// Kinds are those of snosim's that it serves.
	Kinds kube.Kinds
	// Zero is what every shard's clock reads at the start.
	Zero clock.Time
	// Inputs is nil unless the run has shards.
	Inputs history.Fingerprint
	// Rejoined is true of a shard that has come to the meeting a second time, after the start.
	Rejoined bool

	cluster *remote.Cluster
}

func refuse(hint, format string, args ...any) error {
	return yamlfile.Problems{{Cause: fmt.Sprintf(format, args...), Hint: hint}}
}

func connect(ctx context.Context, kubeconfig string, wanted kube.Kinds) (*Hub, error) {
	config, err := remote.ReadKubeconfig(kubeconfig)
	if err != nil {
		return nil, refuse("", "%v", err)
	}
	h := &Hub{Config: config, Kinds: kube.Kinds{}}
	server, _, err := rest.DefaultServerUrlFor(h.Config)
	if err != nil {
		return nil, refuse("", "%s: %v", kubeconfig, err)
	}
	h.Config.Host = strings.TrimSuffix(server.String(), "/")
	transport, err := rest.TransportFor(h.Config)
	if err != nil {
		return nil, refuse("", "%s: %v", kubeconfig, err)
	}
	connection := remote.Connection{Host: h.Config.Host, Requests: transport, Watches: transport, Patient: true}
	quick, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if _, _, err := remote.New(quick, connection, nil).Send(identity, http.MethodGet, "/api", nil); apierrors.IsUnauthorized(err) {
		return nil, refuse("it may have expired: log in again", "the hub at %s refuses the credential in %s: %v", h.Config.Host, kubeconfig, err)
	} else if err != nil {
		return nil, refuse("", "the hub at %s cannot be reached: %v", h.Config.Host, err)
	}
	// Cleaning up has to go on after an interrupt.
	h.cluster = remote.New(context.WithoutCancel(ctx), connection, h.Kinds)
	return h, h.discover(wanted)
}

func (h *Hub) discover(wanted kube.Kinds) error {
	served := map[string][]metav1.APIResource{}
	for id, kind := range wanted {
		if _, asked := served[kind.APIVersion]; !asked && !kind.Builtin {
			text, _, err := h.cluster.Send(identity, http.MethodGet, "/apis/"+kind.APIVersion, nil)
			var list metav1.APIResourceList
			if err == nil {
				err = json.Unmarshal(text, &list)
			}
			if served[kind.APIVersion] = list.APIResources; err != nil && !apierrors.IsNotFound(err) {
				return fmt.Errorf("asking the hub for %s: %w", kind.APIVersion, err)
			}
		}
		if kind.Builtin || slices.ContainsFunc(served[kind.APIVersion], func(r metav1.APIResource) bool { return r.Name == kind.Plural }) {
			// A definition, even an empty one, says that the server validates by a schema of its own.
			own := *kind
			if h.Kinds[id] = &own; !kind.Builtin {
				own.Definition = cmp.Or(kind.Definition, kube.OfTree(map[string]any{}))
			}
		}
	}
	return nil
}

// Join checks a hub, and makes or finds the run's meeting point on it.
func Join(ctx context.Context, options Options) (*Hub, error) {
	h, err := connect(ctx, options.Kubeconfig, access.Known(options.Plan))
	if err != nil {
		return nil, err
	}
	h.Options = options
	if h.Shards > 1 {
		h.RunID = cmp.Or(h.RunID, defaultShardedID)
	}
	h.RunID = cmp.Or(h.RunID, rand.String(8))
	if h.Shards > 0 {
		h.Inputs, err = fingerprint.Of(h.Plan, h.Only)
		if err != nil {
			return nil, err
		}
	}
	for _, check := range [...]func() error{h.checkKinds, h.checkOwnControllers, h.checkPermissions, h.checkClusters} {
		if err := check(); err != nil {
			return nil, err
		}
	}
	if h.Shards == 1 {
		if err := h.startAfresh(); err != nil {
			return nil, err
		}
	}
	h.Say(fmt.Sprintf("run id %s; after a crash: snosim clean --kubeconfig %s --run-id %[1]s", h.RunID, h.Kubeconfig))
	return h, h.openMeeting(ctx)
}
