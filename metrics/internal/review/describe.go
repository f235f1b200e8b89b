package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/diagnose"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// describe returns a record's line in a cluster's timeline, or "". Reports leave a minor one out.
func describe(run *judge.Run, record history.Record) (text string, minor bool) {
	switch r := record.(type) {
	case *history.Compliance:
		minor = r.Hop != history.AtReplica || r.State == "" || run.IsCopy(r.Policy)
		return r.Policy + ": " + cmp.Or(r.State, "blank") + " in " + r.Hop.String(), minor
	case *history.Bound:
		if r.State == history.Created {
			return r.Policy + ": bound", true
		}
		return r.Policy + ": no longer bound", run.IsCopy(r.Policy)
	case *history.Behind:
		if r.State == "" {
			return r.Policy + ": the change has reached every hop", true
		}
		return r.Policy + ": a change has yet to reach the " + r.State, true
	case *history.Drift:
		if r.State == history.Gone {
			return r.Policy + ": its status is true again", false
		}
		if r.Object.Kind == "" {
			return r.Policy + ": Compliant, and not met", false
		}
		return r.Policy + ": Compliant, and not met since a change to " + r.Object.String(), false
	case *history.CGU:
		minor = r.Reason == history.EarlierBatch && r.Object.Name == r.Cluster // its own CGU has one batch, which begins a pass later
		return line("ClusterGroupUpgrade "+r.Object.Name, r.State, r.Policy, r.Work, r.Reason), minor
	case *history.Health:
		return line(r.Object.String(), cmp.Or(r.Trouble, "in order")), r.Object.Kind == api.InstallPlan.Name
	case *history.Size:
		return fmt.Sprintf("%s of %s: %d bytes", r.Field, r.Object, r.Bytes), true
	}
	return describeNode(record)
}

func describeNode(record history.Record) (text string, minor bool) {
	switch r := record.(type) {
	case *history.Unhealthy:
		return line(r.Object.String(), cmp.Or(r.State, "in order"), r.Reason), false
	case *history.Reboot:
		if r.Causes == nil {
			return "node: reboots", false
		}
		return "node: reboots for " + diagnose.Objects(r.Causes), false
	case *history.Update:
		if r.Stage == "" {
			return "node: has its configuration", true
		}
		return line(r.Object.String(), string(r.Stage)), r.Stage != history.Paused
	}
	return describeUpgrade(record)
}

func describeLife(record history.Record) (text string, minor bool) {
	switch r := record.(type) {
	case *history.Arrival:
		return "cluster: " + r.State, false
	case *history.Instance:
		return line(r.Object.Kind, r.Status, r.Condition), r.Status != api.False
	case *history.Install:
		return line(r.Object.Kind, r.State, r.Reason), false
	case *history.Host:
		return line(r.Object.Kind, r.State, r.ErrorType), false
	case *history.Claim:
		return line(r.Object.Kind, r.State, r.Reason), false
	case *history.Discovery:
		return line(r.Object.Kind, r.State), true
	case *history.Certificate:
		return line("CSR of "+cmp.Or(r.AddOn, "the klusterlet"), r.State), r.AddOn != "" && r.State != history.Denied
	case *history.Available:
		return "ManagedCluster: Available is " + r.Status, false
	case *history.ClockSync:
		return "ManagedCluster: ClockSynced is " + cmp.Or(r.Status, api.True), false
	case *history.Done:
		if r.State == "" {
			return "ManagedCluster: ztp-done removed", false
		}
		return "ManagedCluster: ztp-done set", false
	}
	return "", false
}

func line(subject string, words ...string) string {
	return subject + ": " + strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ", ")
}
