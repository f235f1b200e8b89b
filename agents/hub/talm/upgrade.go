package talm

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const finalizer = "ran.openshift.io/cleanup-finalizer"

// errPanic ends a pass in which the real TALM panics. It recovers, and tries again with backoff.
var errPanic = errors.New("the pass panicked")

// upgrade is one pass over one CGU.
type upgrade struct {
	manager
	cgu       *kube.Object
	spec      *api.CGUSpec
	status    api.CGUStatus
	metRoots  []*kube.Object // the roots of the policies that need no remediation, once validated
	workNames []string       // by template, once asked for
	events    [][2]string    // reason and message, recorded once the status is written
}

func (m manager) reconcile(key kube.Key) (after time.Duration, err error) {
	cgu := m.API.Get(api.CGU, key)
	if cgu == nil {
		delete(m.stepped, key)
		return 0, nil
	}
	u := &upgrade{manager: m, cgu: cgu, spec: kube.As[api.CGUSpec](cgu.Spec), status: *kube.As[api.CGUStatus](cgu.Status)}
	if cgu.Deleting() {
		return 0, u.letGo()
	}
	if u.cgu, err = m.API.AddFinalizer(cgu, finalizer); err != nil {
		return 0, err
	}
	switch {
	case u.status.Ended():
		return 0, nil
	case u.status.Conditions.IsTrue(api.Progressing):
		after, err = u.progress()
	default:
		after, err = u.begin()
	}
	if errors.Is(err, errPanic) {
		return 0, errors.Join(err, u.writeBatchSize())
	}
	if err != nil {
		return 0, err
	}
	if _, err = m.API.SetStatus(u.cgu, kube.Of(u.status)); err != nil {
		return 0, err
	}
	for _, event := range u.events {
		api.Record(m.API, m.Stamp(), cgu, event[0], fmt.Sprintf("ClusterGroupUpgrade %s %s", cgu.Name, event[1]))
	}
	return after, nil
}

func (u *upgrade) set(conditionType, status, reason, message string) {
	u.status.Conditions = u.status.Conditions.Set(u.Now(), conditionType, status, reason, message)
}

func (u *upgrade) tell(reason, message string) {
	u.events = append(u.events, [2]string{reason, message})
}

// writeBatchSize writes the one thing that the real TALM stores before it reads any policy.
func (u *upgrade) writeBatchSize() error {
	_, err := u.API.SetStatus(u.cgu, kube.Edit(u.cgu.Status, func(s *api.CGUStatus) {
		s.ComputedMaxConcurrency = u.status.ComputedMaxConcurrency
	}))
	return err
}

// begin validates and plans a CGU that has not started, afresh at each pass.
func (u *upgrade) begin() (time.Duration, error) {
	clusters, err := u.selectClusters()
	if err != nil {
		u.set(api.ClustersSelected, api.False, "ClusterNotFound", fmt.Sprint("Unable to select clusters: ", err))
		return atLeisure, nil
	}
	u.set(api.ClustersSelected, api.True, "ClusterSelectionCompleted", "All selected clusters are valid")
	u.status.ComputedMaxConcurrency = batchSize(u.spec.Strategy.MaxConcurrency, len(clusters))

	roots, objection, err := u.validate(clusters)
	if err != nil {
		return 0, err
	}
	if objection != nil {
		u.set(api.Validated, api.False, objection.reason, objection.message)
		return objection.retry, nil
	}
	u.set(api.Validated, api.True, "ValidationCompleted", "Completed validation")

	compliant := u.plan(clusters, roots)
	if err := u.createEnforcers(); err != nil {
		return 0, err
	}
	if err := u.noteSubscriptions(roots); err != nil {
		return 0, err
	}
	planned := slices.Concat(u.status.Plan...)
	if after, err := u.precache(planned, roots); after > 0 || err != nil {
		return after, err
	}
	if u.status.Precaching != nil && planned != nil {
		planned = succeeded(planned, u.status.Precaching.Clusters)
		if len(planned) == 0 {
			return 0, u.finish(noneLeft("(Precaching failed)"))
		}
	}
	if !u.spec.Enabled() {
		u.set(api.Progressing, api.False, "NotEnabled", "Not enabled")
		return atLeisure, nil
	}
	return u.start(roots, planned, compliant)
}

// start sets an enabled CGU going. Its clock runs even while it is blocked.
func (u *upgrade) start(roots []*kube.Object, planned, compliant []string) (time.Duration, error) {
	if u.status.Progress.StartedAt == 0 {
		u.status.Progress.StartedAt = u.Now()
	}
	if reason, message := u.blocked(); reason != "" {
		u.set(api.Progressing, api.False, reason, message)
		return later, nil
	}
	if after := u.backUp(planned); after > 0 {
		u.set(api.Progressing, api.False, "NotStarted", "Cluster backup is in progress")
		return after, nil
	}
	u.tell("CguStarted", "started remediating policies")
	if u.status.Backup != nil && len(planned) > 0 {
		planned = succeeded(planned, u.status.Backup.Clusters)
		if len(planned) == 0 {
			return 0, u.finish(noneLeft("(Backup failed)"))
		}
	}
	if u.followsBlockers() {
		planned = u.completedByBlockers(planned)
		if len(planned) == 0 {
			return 0, u.finish(noneLeft("after filtering out non-completed clusters from blocking CGUs"))
		}
	}
	// The clusters that dropped out leave the plan without a trace, except that a canary among them is called complete.
	compliant = append(compliant, u.plan(planned, roots)...)
	if err := u.complete(unique(compliant)...); err != nil {
		return 0, err
	}
	if err := u.act(u.spec.Actions.BeforeEnable, slices.Concat(u.status.Plan...)...); err != nil {
		return 0, err
	}
	if len(u.status.Plan) == 0 {
		return 0, u.finish(nothingToDo)
	}
	doing := "Remediating non-compliant policies"
	if u.rollsOutWorks() {
		doing = "Rolling out manifestworks"
	}
	u.set(api.Progressing, api.True, inProgress, doing)
	return atOnce, nil
}
