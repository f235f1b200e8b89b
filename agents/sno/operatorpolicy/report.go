package operatorpolicy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const (
	historyLength  = 10
	longestMessage = 4096
)

// report is a policy's status while a pass revises it. It does no I/O.
type report struct {
	spec       *api.OperatorPolicySpec
	generation int64
	now        clock.Time
	// status shares its slices with the stored one, so they are replaced and never edited.
	status api.OperatorPolicyStatus
	// messages are those of the Events to send, oldest first. news: the pass owes one more at its end.
	messages []string
	news     bool
}

func newReport(policy *kube.Object, now clock.Time) report {
	status := *kube.As[api.OperatorPolicyStatus](policy.Status)
	return report{
		spec: kube.As[api.OperatorPolicySpec](policy.Spec), generation: policy.Generation, now: now,
		status: status, news: status.Compliant == "",
	}
}

// note records a finding, and reports whether it is news.
func (r *report) note(f finding) bool {
	isNews := r.noteQuietly(f)
	r.news = r.news || isNews
	return isNews
}

// noteQuietly records a finding that causes no Event by itself.
func (r *report) noteQuietly(f finding) (isNews bool) {
	conditionChanged := r.set(f.Condition)
	relatedChanged := r.relate(f.related)
	edited := r.status.ObservedGeneration != r.generation
	r.status.ObservedGeneration = r.generation
	return conditionChanged || relatedChanged || edited
}

// set keeps the conditions sorted by type. Any change moves the transition time.
func (r *report) set(c api.Condition) (changed bool) {
	old := r.status.Conditions.Get(c.Type)
	c.LastTransitionTime = old.LastTransitionTime
	if c == old {
		return false
	}
	c.LastTransitionTime = r.now
	r.status.Conditions = append(slices.Clone(r.status.Conditions.Without(c.Type)), c)
	slices.SortFunc(r.status.Conditions, func(a, b api.Condition) int { return strings.Compare(a.Type, b.Type) })
	return true
}

// relate replaces the related objects of one kind. Without any, those of the last pass stay.
func (r *report) relate(objects []api.RelatedObject) (changed bool) {
	if len(objects) == 0 {
		return false
	}
	kind := objects[0].Object.Kind
	before := r.relatedOf(kind)
	changed = len(before) != len(objects)
	for i := range objects {
		o := &objects[i]
		at := slices.IndexFunc(before, func(old api.RelatedObject) bool { return old.Object.Metadata.Name == o.Object.Metadata.Name })
		if at < 0 {
			changed = true
			continue
		}
		old := before[at]
		if old.Properties.UID == o.Properties.UID {
			o.Properties.CreatedByPolicy = o.Properties.CreatedByPolicy || old.Properties.CreatedByPolicy
		}
		replaced := old.Properties.UID != o.Properties.UID && old.Properties.UID != "" && o.Properties.UID != ""
		changed = changed || replaced || old.Compliant != o.Compliant || old.Reason != o.Reason
	}
	if !changed {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(r.status.RelatedObjects), func(o api.RelatedObject) bool { return o.Object.Kind == kind })
	r.status.RelatedObjects = append(others, objects...)
	slices.SortStableFunc(r.status.RelatedObjects, func(a, b api.RelatedObject) int {
		return cmp.Or(strings.Compare(a.Object.Kind, b.Object.Kind), strings.Compare(a.Object.Metadata.Name, b.Object.Metadata.Name))
	})
	return true
}

func (r *report) relatedOf(kind string) []api.RelatedObject {
	return slices.DeleteFunc(slices.Clone(r.status.RelatedObjects), func(o api.RelatedObject) bool { return o.Object.Kind != kind })
}

// counted returns the types of the conditions that decide the state, in the order of the message.
func (r *report) counted() []string {
	types := []string{
		api.ValidPolicySpec, api.OperatorGroupCompliant, api.SubscriptionCompliant, api.InstallPlanCompliant,
		api.CSVCompliant, api.CRDCompliant, api.DeploymentCompliant, api.CatalogSourcesUnhealthy,
	}
	if r.spec.ComplianceType.Is(api.MustNotHave) {
		return types
	}
	if r.spec.ComplianceConfig.DeprecationsPresent == api.NonCompliant {
		types = append(types, api.NoDeprecations)
	}
	if r.spec.ComplianceConfig.MinorChannelUpgradeAvailable == api.NonCompliant {
		types = append(types, api.MinorChannelUpgradeAvailable)
	}
	return types
}

// isWell is false for a condition that is missing.
func isWell(c api.Condition) bool { return c.Status == statusFor(c.Type, true) }

// objection returns why the spec is invalid, or "". A namespace that is yet to come does not count.
func (r *report) objection() string {
	validity := r.status.Conditions.Get(api.ValidPolicySpec)
	if isWell(validity) || strings.HasPrefix(validity.Message, namespaceAbsent) {
		return ""
	}
	return validity.Message
}

// verdict returns the state and the compliance message of the conditions as they stand.
func (r *report) verdict() (api.State, string) {
	if objection := r.objection(); objection != "" {
		return api.NonCompliant, shorten("NonCompliant; " + objection)
	}
	state, clauses := api.Compliant, []string(nil)
	for _, conditionType := range r.counted() {
		c := r.status.Conditions.Get(conditionType)
		if !isWell(c) {
			state = api.NonCompliant
		}
		unremarkable := conditionType == api.MinorChannelUpgradeAvailable && isWell(c)
		if c.Type != "" && !unremarkable {
			clauses = append(clauses, c.Message)
		}
	}
	return state, shorten(string(state) + "; " + strings.Join(clauses, ", "))
}

func shorten(message string) string {
	const mark = "...[truncated]"
	if len(message) <= longestMessage {
		return message
	}
	return strings.ToValidUTF8(message[:longestMessage-len(mark)], "") + mark
}

// announce queues an Event with the state so far, and enters it in the history unless it is the newest there.
func (r *report) announce() {
	_, message := r.verdict()
	r.messages = append(r.messages, message)
	if past := r.status.History; len(past) == 0 || past[0].Message != message {
		newest := api.PastMessage{LastTimestamp: clock.Micro(r.now), Message: message}
		r.status.History = append([]api.PastMessage{newest}, past[:min(len(past), historyLength-1)]...)
	}
}

// close sums the conditions up, at the end of a pass.
func (r *report) close() {
	state, message := r.verdict()
	r.status.Compliant = state
	r.set(api.Condition{Type: string(api.Compliant), Status: api.StatusOf(state == api.Compliant), Reason: string(state), Message: message})
	if r.news {
		r.announce()
	}
}
