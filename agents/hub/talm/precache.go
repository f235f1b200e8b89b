package talm

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

var precaching = &errand{
	name: "precache", title: "Precaching", condition: api.PrecachingSucceeded, completed: "PrecachingCompleted", timedOut: api.PrecacheTimeout,
	job: api.PrecacheJob, account: "pre-cache-agent", binding: "pre-cache-crb",
	views: append([]string{"namespace", "job"}, needViews...), actions: []string{"ns", "spec-cm", "sa", "crb", "job"},
}

// needViews show what the pre-caching Job needs.
var needViews = []string{"spec-configmap", "service-acct", "cluster-role-binding"}

var specMap = kube.Key{Namespace: api.PrecacheJob.Namespace, Name: "pre-cache-spec"}

// precache takes all the planned clusters a step further, whatever the batches, and even if the CGU is not enabled.
// It returns when to look again, or zero if the CGU may go on.
func (u *upgrade) precache(planned []string, roots []*kube.Object) (time.Duration, error) {
	if u.spec.PreCaching && len(planned) > 0 && !u.status.Conditions.IsTrue(api.PrecachingSucceeded) {
		if !u.status.Conditions.IsTrue(api.PrecacheSpecValid) {
			if err := u.settlePrecaching(slices.Concat(roots, u.metRoots)); err != nil {
				return 0, err
			}
		}
		if u.status.Conditions.IsTrue(api.PrecacheSpecValid) {
			if left := u.untilStep(); left > 0 {
				return left, nil
			}
			u.stepPrecaching(planned)
		}
	}
	switch {
	case u.status.Precaching == nil:
	case !u.status.Conditions.IsTrue(api.PrecacheSpecValid):
		return atLeisure, nil
	case !u.status.Conditions.IsTrue(api.PrecachingSucceeded): // for good, if it failed on every cluster
		return soon, nil
	}
	return 0, nil
}

func (u *upgrade) stepPrecaching(planned []string) {
	if u.spec.Enabled() {
		u.assume("Each cluster is assumed to answer TALM's views before its next pass. That can come within a second, " +
			"and an enabled ClusterGroupUpgrade then drops the cluster. Enable it once pre-caching is through.")
	}
	before := cmp.Or(u.status.Precaching, &api.PrecachingStatus{})
	states := kube.Copy(before.Clusters)
	u.status.Precaching = &api.PrecachingStatus{Spec: before.Spec, Clusters: states}
	u.stepAll(precaching, planned, states, api.JobNotStarted, visit.nextOfPrecaching)
}

func (v visit) nextOfPrecaching(state api.JobState) api.JobState {
	next, err := v.precacheFrom(state)
	switch {
	case err != nil && v.spec.Enabled(): // it does not hold up the others, whatever the error
		return api.JobUnrecoverable
	case err != nil:
		return state
	case next == api.JobSucceeded:
		_ = v.wrapUp() // TALM does not come back to it
	}
	return next
}

func (v visit) precacheFrom(state api.JobState) (api.JobState, error) {
	switch state {
	case api.JobNotStarted:
		if err := v.reset(); err != nil {
			return state, err
		}
		return api.JobPreparing, v.API.Ensure(v.newView("namespace", "namespaces", kube.Key{Name: v.job.Namespace}, 0))
	case api.JobPreparing:
		if left, err := v.look("namespace"); left != nil || err != nil || !v.hasView("namespace") {
			return state, err
		}
		return api.JobStarting, nil
	case api.JobStarting:
		return v.startPrecaching()
	}
	return v.followJob()
}

func (v visit) startPrecaching() (api.JobState, error) {
	// The more clusters there are, the less often their views are refreshed.
	interval := min(max(30, 6*len(v.status.Precaching.Clusters)), 300)
	for _, name := range needViews {
		need, err := v.look(name)
		if err != nil {
			return api.JobStarting, err
		}
		if need == nil {
			return api.JobStarting, v.provide(interval)
		}
	}
	if !v.hasView("job") {
		return api.JobStarting, v.API.Ensure(v.newView("job", "jobs", v.job, interval))
	}
	// For the view that it makes with the Job, TALM counts a list that is always empty.
	state, err := v.startJob(v.spec.Strategy.Duration(), 30)
	switch {
	case err != nil || state == api.JobStarting:
		return state, err
	case state == api.JobActive:
		return state, v.deleteViews(append([]string{"namespace"}, needViews...)...)
	}
	return state, v.deleteViews(needViews...)
}

// provide has the cluster make what the Job needs, and watches for it.
func (v visit) provide(interval int) error {
	spec := v.status.Precaching.Spec
	type content struct {
		Data map[string]string `json:"data"`
	}
	configMap := api.ConfigMap.New(specMap.Namespace, specMap.Name)
	configMap.Rest = kube.Of(content{map[string]string{
		"platform.image": spec.PlatformImage, "spaceRequired": spec.SpaceRequired,
		"operators.indexes": strings.Join(spec.Indexes, "\n"), "operators.packagesAndChannels": strings.Join(spec.Packages, "\n"),
		"excludePrecachePatterns": strings.Join(spec.ExcludePatterns, "\n"), "additionalImages": strings.Join(spec.AdditionalImages, "\n"),
	}})
	return v.API.Ensure(append(v.groundwork(),
		v.creation("spec-cm", configMap),
		v.newView("spec-configmap", "configmap", specMap, interval),
		v.newView("service-acct", "serviceaccounts", kube.Key{Namespace: v.job.Namespace, Name: v.account}, interval),
		v.newView("cluster-role-binding", "clusterrolebinding", kube.Key{Name: v.binding}, interval),
	)...)
}
