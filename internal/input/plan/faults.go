package plan

import (
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/kube"
)

// The faults. Checking, the reference, snosim list and the run all follow from these entries.
var (
	InstallFailed    = trouble("install-failed", "an install that would have ended fails; an image-based one times out")
	InstallHung      = trouble("install-hung", "an install does not end")
	BMCError         = trouble("bmc-error", "the host's BMC does not answer")
	CatalogDead      = trouble("catalog-dead", "every CatalogSource of the SNO is unreachable", "olm")
	InstallPlanStuck = trouble("installplan-stuck", "approved InstallPlans stay Installing", "olm")
	UpgradeFailed    = trouble("upgrade-failed", "a platform upgrade does not complete; an image-based one rolls back after the pivot", "cluster-version")
	PrecacheFailed   = trouble("precache-failed", "pre-caching fails, whether TALM's or that of an image-based Prep")

	PowerLoss = define("power-loss", FaultInfo{
		Meaning: "the SNO and all its agents stop",
		Health:  allDown,
	})
	Partition = define("partition", FaultInfo{
		Meaning: "the SNO runs on, cut off from the hub",
		Health: func(_ *Fault, _ string, h reconcile.Health) reconcile.Health {
			h.DeafToHub = true
			return h
		},
	})
	HubOutage = define("hub-outage", FaultInfo{
		Meaning:      "the hub's API server and controllers stop",
		Strikes:      WholeHub,
		Health:       allDown,
		CutsOffFleet: true,
	})
	ClockSkew = define("clock-skew", FaultInfo{
		Meaning: "the SNO's clock is off",
		Needs:   []string{"delay"},
		May:     []string{"ahead"},
		Skew: func(f *Fault) time.Duration {
			if f.Ahead {
				return f.Delay.D()
			}
			return -f.Delay.D()
		},
	})
	Restart = define("restart", FaultInfo{
		Meaning: "an agent stops, and starts afresh",
		Needs:   []string{"agent"},
		May:     []string{"midReconcile"},
		Strikes: AgentsHome,
		Lasts:   10 * time.Second,
		Health: func(f *Fault, agent string, h reconcile.Health) reconcile.Health {
			h.Down = h.Down || agent == f.Agent
			return h
		},
	})
	WatchLate = define("watch-late", FaultInfo{
		Meaning: "an agent hears of changes late",
		Needs:   []string{"agent", "delay"},
		Strikes: AgentsHome,
		Health: func(f *Fault, agent string, h reconcile.Health) reconcile.Health {
			if agent == f.Agent {
				h.Late = max(h.Late, f.Delay.D())
			}
			return h
		},
	})
	WatchLost = define("watch-lost", FaultInfo{
		Meaning: "an agent hears of no change, then lists again",
		Needs:   []string{"agent"},
		Strikes: AgentsHome,
		Health: func(f *Fault, agent string, h reconcile.Health) reconcile.Health {
			h.Deaf = h.Deaf || agent == f.Agent
			return h
		},
	})
	WriteError = define("write-error", FaultInfo{
		Meaning: "writes are answered with an error",
		May:     []string{"agent", "kind", "verb", "code", "times"},
		Strikes: Everywhere,
		Answer: func(f *Fault, write kube.Request) error {
			if fits(f.Agent, write.Identity) && fits(f.Kind, write.Kind.Name) && fits(kube.Verb(f.Verb), write.Verb) {
				return f.Code.answer(write)
			}
			return nil
		},
	})
)

func allDown(_ *Fault, _ string, h reconcile.Health) reconcile.Health {
	h.Down = true
	return h
}

// fits reports whether a field that narrows a fault is left out, or has the value.
func fits[T ~string](field, value T) bool { return field == "" || field == value }

// answer returns the error as an API server words it.
func (c Code) answer(write kube.Request) error {
	switch c {
	case "409":
		return apierrors.NewConflict(write.Kind.Resource(), write.Object.Name, errors.New("the object has been modified; please apply your changes to the latest version and try again"))
	case "429":
		return apierrors.NewTooManyRequests("Too many requests, please try again later.", 1)
	case "timeout":
		return apierrors.NewTimeoutError("request did not complete within the allotted timeout", 0)
	default:
		return apierrors.NewInternalError(errors.New("etcdserver: leader changed"))
	}
}
