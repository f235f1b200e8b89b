package klusterlet

import (
	"errors"
	"fmt"

	"k8s.io/client-go/util/jsonpath"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// statusOf tells whether each manifest was applied, whether its object is there now, and what that feeds back.
func (k *klusterlet) statusOf(work *kube.Object, manifests []manifest) api.WorkStatus {
	spec, before := kube.As[api.WorkSpec](work.Spec), kube.As[api.WorkStatus](work.Status)
	status := api.WorkStatus{Conditions: before.Conditions}
	var failed, missing int
	for i, m := range manifests {
		s := api.ManifestStatus{Meta: m.ManifestMeta}
		if earlier := before.Resources.Manifests; i < len(earlier) && earlier[i].Meta == s.Meta {
			s = earlier[i]
		}
		if m.failed() {
			failed++
			s.Conditions = s.Conditions.Set(k.Now(), api.WorkApplied, api.False, "AppliedManifestFailed", fmt.Sprint("Failed to apply manifest: ", m.err))
		} else {
			s.Conditions = s.Conditions.Set(k.Now(), api.WorkApplied, api.True, "AppliedManifestComplete", "Apply manifest complete")
		}
		if o := k.objectOf(s.Meta); o == nil {
			missing++
			s.Conditions = s.Conditions.Set(k.Now(), api.WorkAvailable, api.False, "ResourceNotAvailable", "Resource is not available")
		} else {
			s.Conditions = s.Conditions.Set(k.Now(), api.WorkAvailable, api.True, "ResourceAvailable", "Resource is available")
			k.feedBack(&s, o, configOf(spec, s.Meta).Feedback)
		}
		status.Resources.Manifests = append(status.Resources.Manifests, s)
	}
	if len(manifests) == 0 { // such a work is never Applied
		return status
	}
	set := func(condition, state, reason, message string) {
		status.Conditions = status.Conditions.Put(api.Condition{
			Type: condition, Status: state, Reason: reason, Message: message, LastTransitionTime: k.Now(), ObservedGeneration: int(work.Generation),
		})
	}
	if failed > 0 {
		set(api.WorkApplied, api.False, "AppliedManifestWorkFailed", "Failed to apply manifest work")
	} else {
		set(api.WorkApplied, api.True, "AppliedManifestWorkComplete", "Apply manifest work complete")
	}
	if missing > 0 {
		message := fmt.Sprintf("%d of %d resources are not available", missing, len(manifests))
		set(api.WorkAvailable, api.False, "ResourcesNotAvailable", message)
	} else {
		set(api.WorkAvailable, api.True, "ResourcesAvailable", "All resources are available")
	}
	return status
}

// appliedOnly returns a first status as it is before the agent has looked at the objects, which a real one does in a later pass.
func appliedOnly(status api.WorkStatus) api.WorkStatus {
	first := api.WorkStatus{Conditions: status.Conditions.Without(api.WorkAvailable)}
	for _, m := range status.Resources.Manifests {
		first.Resources.Manifests = append(first.Resources.Manifests, api.ManifestStatus{Meta: m.Meta, Conditions: api.Conditions{m.Conditions.Get(api.WorkApplied)}})
	}
	return first
}

func (k *klusterlet) feedBack(s *api.ManifestStatus, o *kube.Object, rules []api.FeedbackRule) {
	values, err := valuesOf(o, rules)
	s.Feedback.Values = values
	switch {
	case len(rules) == 0:
		s.Conditions = s.Conditions.Set(k.Now(), api.FeedbackSynced, api.True, "NoStatusFeedbackSynced", "")
	case err != nil:
		s.Conditions = s.Conditions.Set(k.Now(), api.FeedbackSynced, api.False, "StatusFeedbackSyncFailed", fmt.Sprint("Sync status feedback failed with error ", err))
	default:
		s.Conditions = s.Conditions.Set(k.Now(), api.FeedbackSynced, api.True, api.FeedbackSynced, "")
	}
}

// wellKnown holds, by kind, what a rule of the type WellKnownStatus feeds back.
var wellKnown = map[string][]api.FeedbackPath{
	"Deployment": {
		{Name: "ReadyReplicas", Path: ".status.readyReplicas"}, {Name: "Replicas", Path: ".status.replicas"},
		{Name: "AvailableReplicas", Path: ".status.availableReplicas"},
	},
	"DaemonSet": {
		{Name: "NumberReady", Path: ".status.numberReady"}, {Name: "DesiredNumberScheduled", Path: ".status.desiredNumberScheduled"},
		{Name: "NumberAvailable", Path: ".status.numberAvailable"},
	},
	"Job": {{Name: "JobComplete", Path: `.status.conditions[?(@.type=="Complete")].status`}, {Name: "JobSucceeded", Path: ".status.succeeded"}},
	"Pod": {{Name: "PodReady", Path: `.status.conditions[?(@.type=="Ready")].status`}, {Name: "PodPhase", Path: ".status.phase"}},
}

func valuesOf(o *kube.Object, rules []api.FeedbackRule) (values []api.FeedbackValue, err error) {
	if len(rules) == 0 {
		return nil, nil
	}
	tree := o.Tree()
	for _, rule := range rules {
		paths := rule.Paths
		if rule.Type == "WellKnownStatus" {
			paths = wellKnown[o.Kind]
			if paths == nil {
				err = errors.Join(err, fmt.Errorf("cannot find the wellknown statuses for resource with gvk %s, Kind=%s", o.APIVersion, o.Kind))
			}
		}
		for _, p := range paths {
			value, failure := valueAt(tree, p)
			err = errors.Join(err, failure)
			if value.Type != "" {
				values = append(values, api.FeedbackValue{Name: p.Name, Value: value})
			}
		}
	}
	return values, err
}

// valueAt returns a value without a type where the path matches nothing, which is no error.
func valueAt(tree map[string]any, p api.FeedbackPath) (none api.FieldValue, err error) {
	path := jsonpath.New(p.Name).AllowMissingKeys(true)
	if err := path.Parse("{" + p.Path + "}"); err != nil {
		return none, fmt.Errorf("failed to parse json path %s of %s with error: %w", p.Path, p.Name, err)
	}
	found, err := path.FindResults(tree)
	if err != nil {
		return none, fmt.Errorf("failed to find value for %s with error: %w", p.Name, err)
	}
	if len(found) == 0 || len(found[0]) == 0 {
		return none, nil
	}
	switch value := found[0][0].Interface().(type) {
	case nil:
		return none, nil
	case string:
		return api.FieldValue{Type: "String", String: &value}, nil
	case int64:
		return api.FieldValue{Type: "Integer", Integer: &value}, nil
	case bool:
		return api.FieldValue{Type: "Boolean", Boolean: &value}, nil
	default:
		return none, fmt.Errorf("the type %T of the value for %s is not found", value, p.Name)
	}
}
