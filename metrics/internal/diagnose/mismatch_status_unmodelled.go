package diagnose

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// statusUnmodelled finds a wanted status that nothing in the run writes.
func statusUnmodelled(m mismatch) *symptom {
	run, noWriter := m.policy.cluster.run, m.NoWriter
	if run.Header.StatusKinds != nil {
		noWriter = m.InStatus() && !run.writesStatus(m.Object.Kind)
	}
	if !noWriter || m.policy.cluster.ReportOn(m.Object.Kind, "") != nil {
		return nil
	}
	if api.IsPlatformOwned(m.APIVersion, m.Object.Kind) {
		return cause(unmodelled, 0, "Policy %s waits for %s of %s to be %s, and what sets that on a real cluster is not modelled.", m.policy.Name, m.Field, m.Object, m.Wanted).
			try("snosim cannot tell whether it would be met. Leave the policy out of this run, and check it on a real cluster.")
	}
	return cause(unmodelled, 0, "Policy %s waits for %s of %s to be %s, and no operator rule writes that status.", m.policy.Name, m.Field, m.Object, m.Wanted).
		try("If you know that its operator sets it, assume so in the scenario: operators: [{rules: [{when: {apiVersion: %s, kind: %s}, after: 30s, status: %s}]}]", m.APIVersion, m.Object.Kind, statusFor(m.Mismatch))
}

// statusFor turns a field's path and wanted value into the status that a rule would write.
func statusFor(m history.Mismatch) string {
	path, _, inList := strings.Cut(m.Field, "[")
	status := m.Wanted
	if inList {
		status = "[...]"
	}
	for _, key := range slices.Backward(strings.Split(path, ".")[1:]) {
		status = "{" + key + ": " + status + "}"
	}
	return status
}
