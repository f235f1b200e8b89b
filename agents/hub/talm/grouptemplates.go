package talm

import (
	"fmt"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// stageOf holds the stage to which each action sets a cluster's ImageBasedUpgrade.
var stageOf = map[api.GroupAction]api.UpgradeStage{
	api.ActionPrep: api.StagePrep, api.ActionUpgrade: api.StageUpgrade, api.ActionRollback: api.StageRollback,
	api.ActionAbort: api.StageIdle, api.ActionAbortOnFailure: api.StageIdle,
	api.ActionFinalizeUpgrade: api.StageIdle, api.ActionFinalizeRollback: api.StageIdle,
}

// newTemplate returns the ManifestWorkReplicaSet of an action. It is placed nowhere: a CGU makes the works.
func (g *group) newTemplate(action api.GroupAction) *kube.Object {
	var manifests []*kube.Part
	if action == api.ActionPrep {
		manifests = g.inputs()
	}
	ibu := g.newIBU(stageOf[action])
	manifests = append(manifests, kube.OfObject(workRole()), kube.OfObject(ibu))
	paths := feedbackOf(stageOf[action])
	work := api.WorkSpec{
		Workload: api.Workload{Manifests: manifests}, DeleteOption: api.DeleteOption{Policy: api.Orphan},
		Configs: []api.ManifestConfig{{
			ID:       api.ResourceID{Group: api.ImageBasedUpgrade.Group, Resource: api.ImageBasedUpgrade.Plural, Name: ibu.Name},
			Feedback: []api.FeedbackRule{{Type: "JSONPaths", Paths: paths}},
		}},
	}
	template := api.ManifestWorkReplicaSet.New(g.ibgu.Namespace, g.ibgu.Name+"-"+action.Lower())
	template.Spec = kube.Of(api.WorkSetSpec{Placements: []api.Ref{{Name: "dummy"}}, Template: kube.Of(work)})
	expected := []api.ExpectedValue{{ManifestIndex: len(manifests) - 1, Name: paths[0].Name, Value: api.True}}
	template.Annotations = map[string]string{api.ExpectedValuesAnnotation: string(kube.Of(expected).JSON())}
	return template
}

func (g *group) newIBU(stage api.UpgradeStage) *kube.Object {
	ibu := api.ImageBasedUpgrade.New("", api.OwnImageUpgrade.Name)
	ibu.Spec = kube.OfTree(kube.With[any](g.spec.IBU.Map(), "stage", string(stage)))
	for key, value := range g.ibgu.Annotations {
		if strings.Contains(key, api.ImageBasedUpgrade.Group) {
			ibu.Annotations = kube.With(ibu.Annotations, key, value)
		}
	}
	return ibu
}

// inputs returns copies of the OADP ConfigMaps and of the pull secret. What the hub lacks is left out without a word.
func (g *group) inputs() (manifests []*kube.Part) {
	add := func(kind *kube.Kind, source kube.Key, namespace string) {
		if original := g.API.Get(kind, source); original != nil {
			o := kind.New(namespace, source.Name)
			o.Labels, o.Annotations, o.Rest = original.Labels, original.Annotations, original.Rest
			manifests = append(manifests, kube.OfObject(o))
		}
	}
	named := kube.As[api.ImageUpgradeSpec](g.spec.IBU)
	for _, ref := range named.OADPContent {
		add(api.ConfigMap, kube.Key{Namespace: ref.Namespace, Name: ref.Name}, ref.Namespace)
	}
	add(api.Secret, kube.Key{Namespace: g.ibgu.Namespace, Name: named.Seed.PullSecret.Name}, "openshift-lifecycle-agent")
	return manifests
}

// workRole lets the work agent write ImageBasedUpgrades.
func workRole() *kube.Object {
	type rules struct {
		Rules []rbacv1.PolicyRule `json:"rules"`
	}
	role := api.ClusterRole.New("", "open-cluster-management:klusterlet-work:ibu-role")
	role.Labels = map[string]string{api.AggregateToWork: "true"}
	role.Rest = kube.Of(rules{[]rbacv1.PolicyRule{{
		APIGroups: []string{api.ImageBasedUpgrade.Group}, Resources: []string{api.ImageBasedUpgrade.Plural},
		Verbs: []string{"get", "list", "watch", "create", "update", "patch", "delete"},
	}}})
	return role
}

// feedbackOf returns first the value that tells when a stage is reached. The second path ends in a stray quote,
// as it does in TALM, and so matches nothing: the cause of a failure never reaches the hub.
func feedbackOf(stage api.UpgradeStage) []api.FeedbackPath {
	path := func(name, condition, field string) api.FeedbackPath {
		return api.FeedbackPath{Name: name, Path: fmt.Sprintf(".status.conditions[?(@.type==%q)].%s", condition, field)}
	}
	if stage == api.StageIdle {
		idle := stage.Completed()
		return []api.FeedbackPath{path("isIdle", idle, "status"), path("idleConditionReason", idle, "reason'"), path("idleConditionMessages", idle, "message")}
	}
	lower := strings.ToLower(string(stage))
	return []api.FeedbackPath{
		path("is"+stage.Completed(), stage.Completed(), "status"),
		path(lower+"InProgressConditionMessage", stage.InProgress(), "message'"),
		path(lower+"CompletedConditionMessages", stage.Completed(), "message"),
	}
}
