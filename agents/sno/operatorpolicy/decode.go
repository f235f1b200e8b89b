package operatorpolicy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// subscriptionSpec has every field of a Subscription's spec, so that any other is an error.
type subscriptionSpec struct {
	Package         string              `json:"name"`
	Channel         string              `json:"channel,omitempty"`
	Source          string              `json:"source"`
	SourceNamespace string              `json:"sourceNamespace"`
	StartingCSV     string              `json:"startingCSV,omitempty"`
	Approval        string              `json:"installPlanApproval,omitempty"`
	Config          *subscriptionConfig `json:"config,omitempty"`

	namespace string
}

type subscriptionConfig struct {
	Affinity     *corev1.Affinity             `json:"affinity,omitempty"`
	Annotations  map[string]string            `json:"annotations,omitempty"`
	Env          []corev1.EnvVar              `json:"env,omitempty"`
	EnvFrom      []corev1.EnvFromSource       `json:"envFrom,omitempty"`
	NodeSelector map[string]string            `json:"nodeSelector,omitempty"`
	Resources    *corev1.ResourceRequirements `json:"resources,omitempty"`
	Selector     *metav1.LabelSelector        `json:"selector,omitempty"`
	Tolerations  []corev1.Toleration          `json:"tolerations,omitempty"`
	VolumeMounts []corev1.VolumeMount         `json:"volumeMounts,omitempty"`
	Volumes      []corev1.Volume              `json:"volumes,omitempty"`
}

// operatorGroupSpec is the same for an OperatorGroup.
type operatorGroupSpec struct {
	Selector           *metav1.LabelSelector `json:"selector,omitempty"`
	ServiceAccountName string                `json:"serviceAccountName,omitempty"`
	StaticProvidedAPIs bool                  `json:"staticProvidedAPIs,omitempty"`
	TargetNamespaces   []string              `json:"targetNamespaces,omitempty"`
	UpgradeStrategy    string                `json:"upgradeStrategy,omitempty"`
}

// upstreamTypes gives the decoder's errors the names that the real controller's types have.
var upstreamTypes = strings.NewReplacer(
	"operatorpolicy.subscriptionConfig", "v1alpha1.SubscriptionConfig",
	"subscriptionConfig.", "SubscriptionConfig.", "subscriptionSpec.", "SubscriptionSpec.", "operatorGroupSpec.", "OperatorGroupSpec.",
)

// decode takes names in any letter case, as Go's decoder does.
func decode(field string, fields map[string]any, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(kube.OfTree(fields).JSON()))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("the policy spec.%s is invalid: %s", field, upstreamTypes.Replace(err.Error()))
	}
	return nil
}

func readSubscription(fields map[string]any) (spec subscriptionSpec, err error) {
	name := kube.Text(fields, "name")
	if name == "" {
		return spec, errors.New("name is required in spec.subscription")
	}
	if faults := validation.IsDNS1123Label(name); faults != nil {
		return spec, fmt.Errorf("the name '%s' used for the subscription is invalid: %s", name, strings.Join(faults, ", "))
	}
	namespace, given := fields["namespace"].(string)
	if given && validation.IsDNS1123Label(namespace) != nil {
		return spec, fmt.Errorf("the namespace '%s' used for the subscription is not a valid namespace identifier", namespace)
	}
	if err = decode("subscription", kube.Without(fields, "namespace"), &spec); err != nil {
		return spec, err
	}
	if spec.Approval != "" {
		return spec, errors.New("installPlanApproval is prohibited in spec.subscription")
	}
	spec.namespace = namespace
	return spec, nil
}

// readGroup is given the Subscription's namespace.
func readGroup(fields map[string]any, namespace string) (*kube.Object, error) {
	if own := kube.Text(fields, "namespace"); own != "" && own != namespace {
		return nil, fmt.Errorf("the namespace specified in spec.operatorGroup ('%s') must match the namespace used for the subscription ('%s')", own, namespace)
	}
	name, given := fields["name"].(string)
	if !given {
		return nil, errors.New("name is required in spec.operatorGroup")
	}
	var spec operatorGroupSpec
	if err := decode("operatorGroup", kube.Without(fields, "name", "namespace"), &spec); err != nil {
		return nil, err
	}
	return api.OperatorGroup.New(namespace, name).WithSpec(kube.OfTree(kube.Of(spec).Tree())), nil
}
