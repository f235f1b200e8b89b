package api

import (
	"strconv"

	"github.com/snosim/snosim/internal/kube"
)

// The conditions of a ManifestWork, and of each of its manifests.
const (
	WorkApplied    = "Applied"
	WorkAvailable  = "Available"
	FeedbackSynced = "StatusFeedbackSynced"
)

// WorkFinalizer holds a ManifestWork until its cluster has removed its objects.
const WorkFinalizer = ClusterGroup + "/manifest-work-cleanup"

// AggregateToWork is the label of a ClusterRole that adds to the work agent's rights.
const AggregateToWork = "open-cluster-management.io/aggregate-to-work"

// ExpectedValuesAnnotation holds a JSON list of ExpectedValue, on a ManifestWork and on its template.
const ExpectedValuesAnnotation = TALMPrefix + "expectedValues"

// ExpectedValue is a value that TALM waits for a manifest to feed back.
type ExpectedValue struct {
	ManifestIndex int    `json:"manifestIndex"`
	Name          string `json:"name"`
	Value         string `json:"value"`
}

// WorkSetSpec is the spec of a ManifestWorkReplicaSet.
type WorkSetSpec struct {
	Placements []Ref      `json:"placementRefs"`
	Template   *kube.Part `json:"manifestWorkTemplate"` // a WorkSpec
}

// WorkSpec is the spec of a ManifestWork: objects that the klusterlet keeps on its cluster.
type WorkSpec struct {
	Workload     Workload         `json:"workload"`
	DeleteOption DeleteOption     `json:"deleteOption,omitzero"`
	Configs      []ManifestConfig `json:"manifestConfigs,omitempty"`
}

// Workload holds whole objects.
type Workload struct {
	Manifests []*kube.Part `json:"manifests,omitempty"`
}

// DeleteOption says what becomes of a work's objects when the work goes. By default they go too.
type DeleteOption struct {
	Policy    string `json:"propagationPolicy,omitempty"`
	Selective struct {
		Rules []ResourceID `json:"orphaningRules,omitempty"`
	} `json:"selectivelyOrphans,omitzero"`
}

// The delete policies that leave objects behind.
const (
	Orphan            = "Orphan"
	SelectivelyOrphan = "SelectivelyOrphan"
)

// ResourceID names an object by its resource, which is the plural of its kind.
type ResourceID struct {
	Group     string `json:"group,omitempty"`
	Resource  string `json:"resource"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// ManifestConfig says how one object of a work is updated, and what of it is fed back.
type ManifestConfig struct {
	ID       ResourceID     `json:"resourceIdentifier"`
	Feedback []FeedbackRule `json:"feedbackRules,omitempty"`
	Update   struct {
		Type string `json:"type,omitempty"`
	} `json:"updateStrategy,omitzero"`
}

// FeedbackRule is of the type JSONPaths or WellKnownStatus.
type FeedbackRule struct {
	Type  string         `json:"type"`
	Paths []FeedbackPath `json:"jsonPaths,omitempty"`
}

// FeedbackPath gives a name to a field of an object.
type FeedbackPath struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// WorkStatus is the status of a ManifestWork.
type WorkStatus struct {
	Conditions Conditions     `json:"conditions,omitempty"`
	Resources  ResourceStatus `json:"resourceStatus,omitzero"`
}

// ResourceStatus has an entry for each manifest of a work.
type ResourceStatus struct {
	Manifests []ManifestStatus `json:"manifests,omitempty"`
}

// ManifestStatus is what became of one manifest.
type ManifestStatus struct {
	Meta       ManifestMeta `json:"resourceMeta"`
	Feedback   Feedback     `json:"statusFeedback"`
	Conditions Conditions   `json:"conditions"`
}

// Ready reports whether the object is there, and its feedback up to date.
func (m ManifestStatus) Ready() bool {
	return m.Conditions.IsTrue(WorkApplied) && m.Conditions.IsTrue(WorkAvailable) && m.Conditions.IsTrue(FeedbackSynced)
}

// ManifestMeta names a manifest's object. Ordinal is its index in the work.
type ManifestMeta struct {
	Ordinal   int    `json:"ordinal"`
	Group     string `json:"group"`
	Version   string `json:"version"`
	Kind      string `json:"kind"`
	Resource  string `json:"resource"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// Feedback holds the fields of an object that its work's rules ask for, and that it has.
type Feedback struct {
	Values []FeedbackValue `json:"values,omitempty"`
}

// FeedbackValue is one field that was fed back.
type FeedbackValue struct {
	Name  string     `json:"name"`
	Value FieldValue `json:"fieldValue"`
}

// FieldValue has the one field that Type names: String, Integer or Boolean.
type FieldValue struct {
	Type    string  `json:"type"`
	String  *string `json:"string,omitempty"`
	Integer *int64  `json:"integer,omitempty"`
	Boolean *bool   `json:"boolean,omitempty"`
}

// Text returns the value of a name as TALM compares it. Blank if there is none.
func (f Feedback) Text(name string) string {
	for _, v := range f.Values {
		switch {
		case v.Name != name:
		case v.Value.String != nil:
			return *v.Value.String
		case v.Value.Integer != nil:
			return strconv.FormatInt(*v.Value.Integer, 10)
		case v.Value.Boolean != nil:
			return strconv.FormatBool(*v.Value.Boolean)
		}
	}
	return ""
}
