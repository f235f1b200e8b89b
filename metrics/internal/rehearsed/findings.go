package rehearsed

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// stuckBefore returns the clusters that did not converge on the old revision, less those that only
// awaited a CGU which the change enables.
func stuckBefore(record *change.Record) map[string]bool {
	awaiting, blocked := map[string]bool{}, map[string]bool{}
	for _, f := range errorsOf(record.Before.Findings) {
		enabled := f.Field == "spec.enable" && slices.ContainsFunc(record.Own, func(own history.Ref) bool { return own.String() == f.Object })
		for _, name := range f.Names {
			awaiting[name] = awaiting[name] || enabled
			blocked[name] = blocked[name] || !enabled
		}
	}
	stuck := map[string]bool{}
	for _, name := range record.Before.Stuck {
		if blocked[name] || !awaiting[name] {
			stuck[name] = true
		}
	}
	return stuck
}

var readsPlan = regexp.MustCompile(`\bplan\b`)

// Expected leaves out the expectations that the old revision already fails, unless they are about the plan.
func Expected(expressions []string, record *change.Record) []string {
	if record == nil {
		return expressions
	}
	return slices.DeleteFunc(slices.Clone(expressions), func(expression string) bool {
		return slices.Contains(record.Before.Unmet, expression) && !readsPlan.MatchString(expression)
	})
}

func errorsOf(findings []result.Finding) []result.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f result.Finding) bool { return f.Severity != result.Error })
}

// leftOut returns a cluster's unmet inform policies that no CGU took it through, once the revision's own have all succeeded.
func leftOut(run *judge.Run, record *change.Record, c *judge.Cluster) (policies []string) {
	for _, ref := range record.Own {
		if u := run.UserCGU(ref); u == nil || u.State != history.Complete {
			return nil
		}
	}
	for _, p := range Standing(run, c.Name).Unmet {
		taken := c.AnyRollout(func(e *judge.Episode) bool {
			return slices.Contains(record.Own, e.CGU.Object) && run.UserCGU(e.CGU.Object).Manages(p.Name)
		})
		if !taken {
			policies = append(policies, p.Name)
		}
	}
	return policies
}

func leftOutFindings(clusters []cluster) (findings []result.Finding) {
	var policies tally[string]
	for _, c := range clusters {
		for _, policy := range c.leftOut {
			policies.add(policy, c.name)
		}
	}
	for _, policy := range policies.widestFirst() {
		findings = append(findings, result.Finding{
			Class: result.ClassUnmet, Severity: result.Error, Policy: policy, Clusters: len(policies.names[policy]), Names: policies.names[policy],
			Message: fmt.Sprintf("No ClusterGroupUpgrade of the revision takes policy %s to these clusters.", policy),
			Try:     "Add the policy and the clusters to one. The plan makes no CGU beside the revision's own.",
		})
	}
	return findings
}

// withRemarks adds what the rehearsal itself has to say. Errors stay first.
func withRemarks(findings []result.Finding, record *change.Record, p *result.Plan, clusters []cluster) []result.Finding {
	remarks := leftOutFindings(clusters)
	for _, r := range record.Remarks {
		f := result.Finding{Class: r.Class, Severity: result.Warning, Message: r.Message, Try: r.Try, Object: r.Object, Source: r.At.String(), Names: []string{}}
		if r.Error {
			f.Severity = result.Error
		}
		remarks = append(remarks, f)
	}
	for _, m := range p.Policies {
		if m.Move == result.Waiting && record.Own == nil {
			remarks = append(remarks, result.Finding{
				Class: result.ClassUnmet, Severity: result.Error, Policy: m.Policy, Clusters: len(m.Names), Names: m.Names,
				Message: fmt.Sprintf("Policy %s awaits a ClusterGroupUpgrade that the plan cannot guess, so what it does was not rehearsed.", m.Policy),
				Try:     "Add the ClusterGroupUpgrades for the stages to the revision, with enable: false.",
			})
		}
	}
	for i := range remarks {
		remarks[i].FirstSeen, remarks[i].Evidence, remarks[i].Effects = p.StartedAt, []string{}, []result.Effect{}
	}
	all := judge.OrEmpty(append(remarks, findings...))
	slices.SortStableFunc(all, func(a, b result.Finding) int {
		return slices.Index(result.Severities, a.Severity) - slices.Index(result.Severities, b.Severity)
	})
	return all
}

// newFindings returns those that the old revision does not have by itself, or has on fewer clusters.
// What is only about clusters that were stuck already is not new, however it is worded by now.
func newFindings(findings []result.Finding, record *change.Record, stuck map[string]bool) []result.Finding {
	rootless := withoutRoots(record.Roots)
	identity := func(f result.Finding) string { return f.Severity + " " + f.Class + " " + rootless(f.Message) }
	known := map[string]map[string]bool{}
	for _, f := range record.Before.Findings {
		if known[identity(f)] == nil {
			known[identity(f)] = map[string]bool{}
		}
		for _, name := range f.Names {
			known[identity(f)][name] = true
		}
	}
	fresh := []result.Finding{}
	for _, f := range findings {
		had, existed := known[identity(f)]
		spread := slices.ContainsFunc(f.Names, func(name string) bool { return !had[name] && !stuck[name] })
		if spread || !existed && len(f.Names) == 0 {
			fresh = append(fresh, f)
		}
	}
	return fresh
}

// newAssumptions returns those that the old revision does not need by itself. It leaves out what loading
// supplied, whose sentences change with every object that they list.
func newAssumptions(run *judge.Run, assumptions []result.Assumption, record *change.Record) (fresh []string) {
	rootless, known := withoutRoots(record.Roots), map[string]bool{}
	for _, a := range record.Before.Assumptions {
		known[rootless(a.Message)] = true
	}
	for _, s := range run.Header.Supplied {
		known[rootless(s.Message)] = true
	}
	for _, a := range assumptions {
		if !known[rootless(a.Message)] {
			fresh = append(fresh, a.Message)
		}
	}
	return fresh
}

// withoutRoots returns what makes a message the same, whichever revision's folder it names.
func withoutRoots(roots []string) func(message string) string {
	var pairs []string
	for _, root := range slices.SortedFunc(slices.Values(roots), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, root+"/", "")
	}
	return strings.NewReplacer(pairs...).Replace
}
