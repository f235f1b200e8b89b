package rehearse

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// assignment is a policy on a cluster.
type assignment struct{ policy, cluster string }

// mostTries is how many CGUs take a cluster through one policy. An operator may need one for each version on its way.
const mostTries = 4

// startNeeded makes a CGU for the inform policies that are not met. It tries one again only while every CGU has succeeded.
func (r *Rehearsal) startNeeded() {
	allowed := 1
	if r.allSucceeded() {
		allowed = mostTries
	}
	var work []assignment
	var clusters []string
	policies := map[string]change.Policy{}
	for _, cluster := range r.clusters() {
		for _, p := range r.Standing(cluster).Unmet {
			if r.tries[assignment{p.Name, cluster}] < allowed && !isStage(p) {
				work = append(work, assignment{p.Name, cluster})
				clusters = append(clusters, cluster)
				policies[p.Name] = p
			}
		}
	}
	if work == nil {
		return
	}
	ordered := inTurn(policies)
	spec := r.specFor(slices.Compact(clusters), ordered)
	cgu := api.CGU.New(api.ZTPNamespace, fmt.Sprintf("snosim-plan-%d", r.made+1)).WithSpec(kube.Of(spec))
	if !r.done(r.Hub.Ensure(api.Namespace.New("", cgu.Namespace), cgu), history.RefOf(cgu).String()) {
		return
	}
	r.countTries(work)
	r.made++
	r.running = append(r.running, cgu.Key())
	r.allow(spec.Strategy.Duration())
	r.describe(spec, ordered)
}

func (r *Rehearsal) allSucceeded() bool {
	return !slices.ContainsFunc(r.running, func(key kube.Key) bool {
		cgu := r.Hub.Get(api.CGU, key)
		return cgu == nil || !kube.As[api.CGUStatus](cgu.Status).Conditions.IsTrue(api.Succeeded)
	})
}

// countTries tells of each policy that needs more than one CGU, since a team that runs one would think it done.
func (r *Rehearsal) countTries(work []assignment) {
	for _, a := range work {
		r.tries[a]++
		if r.tries[a] > 1 {
			r.remark(history.Remark{
				Class:   result.ClassFalseSuccess,
				Message: fmt.Sprintf("Policy %s needs more than one CGU: the first succeeded while the policy was Compliant only in passing, as before OLM sees an upgrade.", a.policy),
				Try:     fmt.Sprintf("Run another CGU once it shows NonCompliant, or hold TALM at the policy with the annotation %s.", api.SoakAnnotation),
			})
		}
	}
}

// isStage tells a policy for one stage of an image-based upgrade. Only the team knows which of those are to run.
func isStage(p change.Policy) bool {
	return p.Wave == "" && slices.ContainsFunc(p.Objects, func(o history.Ref) bool { return o.Kind == api.ImageBasedUpgrade.Name })
}

// inTurn orders policies by wave and name, with those that have no wave last, and each after those that it depends on.
func inTurn(policies map[string]change.Policy) (ordered []change.Policy) {
	wave := func(name string) int {
		number, err := strconv.Atoi(policies[name].Wave)
		if err != nil {
			return math.MaxInt
		}
		return number
	}
	names := kube.Keys(policies)
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(wave(a), wave(b)), strings.Compare(api.RootOf(a).Name, api.RootOf(b).Name))
	})
	placed := map[string]bool{}
	var place func(name string)
	place = func(name string) {
		p, wanted := policies[name]
		if !wanted || placed[name] {
			return
		}
		placed[name] = true
		for _, needed := range p.Needs {
			place(needed)
		}
		ordered = append(ordered, p)
	}
	for _, name := range names {
		place(name)
	}
	return ordered
}

// specFor gives each batch TALM's default timeout, since TALM shares the timeout out among them.
func (r *Rehearsal) specFor(clusters []string, policies []change.Policy) api.CGUSpec {
	batch := min(cmp.Or(r.Plan.Change.Batch, len(clusters)), len(clusters))
	batches := (len(clusters) + batch - 1) / batch
	spec := api.CGUSpec{
		Enable: new(true), Clusters: clusters,
		Strategy: api.RemediationStrategy{MaxConcurrency: batch, Timeout: batches * api.DefaultTimeout},
	}
	for _, p := range policies {
		spec.ManagedPolicies = append(spec.ManagedPolicies, api.RootOf(p.Name).Name)
	}
	return spec
}

func (r *Rehearsal) describe(spec api.CGUSpec, policies []change.Policy) {
	which, batches := "A CGU", "in one batch"
	if r.made > 1 {
		which = "Another CGU, for what turned NonCompliant later,"
	}
	if spec.Strategy.MaxConcurrency < len(spec.Clusters) {
		batches = fmt.Sprintf("%d at a time", spec.Strategy.MaxConcurrency)
	}
	r.assume("%s enforces %s on %s, %s, with no canary and a timeout of %s. It starts %s after the hub gets the change.",
		which, some(spec.ManagedPolicies), clusterCount(len(spec.Clusters)), batches, yamlfile.Duration(spec.Strategy.Duration()), r.elapsed())
	for _, p := range policies {
		if p.Wave == "" {
			r.remark(history.Remark{
				Class:   result.ClassUnmet,
				Message: fmt.Sprintf("Policy %s only informs and has no wave, and the plan's CGU enforced it. Without such a CGU it stays NonCompliant, on new clusters too.", p.Name),
				Try:     fmt.Sprintf("If new clusters need it, give it the annotation %s.", api.WaveAnnotation),
			})
		}
	}
}

func (r *Rehearsal) elapsed() yamlfile.Duration {
	return yamlfile.Duration((r.now.Sub(r.Epoch) - r.Record.At.Duration()).Round(time.Second))
}

func clusterCount(count int) string {
	if count == 1 {
		return "1 cluster"
	}
	return fmt.Sprintf("%d clusters", count)
}

// some lists the first few names, and counts the rest.
func some(names []string) string { return result.Some(names, 4) }
