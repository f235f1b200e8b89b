package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// upgradeChange follows an SNO's upgrades: of its platform, by image, and of its operators.
func (o *Observer) upgradeChange(cluster string, c kube.Change) {
	switch {
	case c.New == nil:
	case c.Kind.Is(api.ClusterVersion) && c.New.Key() == api.OwnVersion:
		if now, differs := altered(c, seePlatform); differs {
			o.emit(cluster, new(now))
		}
	case c.Kind.Is(api.ImageBasedUpgrade) && c.New.Key() == api.OwnImageUpgrade:
		if now, differs := altered(c, seeImageUpgrade); differs {
			o.emit(cluster, new(now))
		}
	case c.Kind.Is(api.CSV):
		if upgraded, differs := altered(c, hasReplaced); upgraded && differs {
			made := c.New.CreationTimestamp.Sub(o.epoch.UTC())
			o.emit(cluster, &history.OperatorUpgrade{Object: history.RefOf(c.New), Made: history.TimeOf(made)})
		}
	}
}

func hasReplaced(csv *kube.Object) bool {
	return api.PhaseOf(csv) == api.Succeeded && kube.Text(csv.Spec.Tree(), "replaces") != ""
}

func seePlatform(version *kube.Object) history.Platform {
	spec, status := kube.As[api.VersionSpec](version.Spec), kube.As[api.VersionStatus](version.Status)
	seen := history.Platform{State: history.Complete, Version: api.CompletedVersion(version)}
	blame := func(state string, c api.Condition) {
		seen.State, seen.Reason, seen.Message = state, c.Reason, c.Message
	}
	invalid, accepted, failing := status.Conditions.Get(api.VersionInvalid), status.Conditions.Get(api.ReleaseAccepted), status.Conditions.Get(api.VersionFailing)
	switch {
	case spec.Wants(status):
		seen.State, seen.Target = history.Waiting, cmp.Or(spec.DesiredUpdate.Version, spec.DesiredUpdate.Image)
		if invalid.Status == api.True {
			blame(history.Invalid, invalid)
		} else if accepted.Status == api.False {
			blame(history.Invalid, accepted)
		}
	case status.UnderWay():
		seen.State, seen.Target = history.Running, status.Desired.Version
		if failing.Status == api.True {
			blame(history.Failed, failing)
		}
	}
	return seen
}

func seeImageUpgrade(upgrade *kube.Object) history.ImageUpgrade {
	spec, status := kube.As[api.ImageUpgradeSpec](upgrade.Spec), kube.As[api.ImageUpgradeStatus](upgrade.Status)
	stage := cmp.Or(spec.Stage, api.StageIdle)
	seen := history.ImageUpgrade{Stage: string(stage), State: history.Waiting, Seed: spec.Seed.Version}
	said := status.Conditions.Get(stage.InProgress()).Message
	switch {
	case status.Running() == stage:
		seen.State = history.Running
		if strings.HasPrefix(said, "Waiting for") || strings.Contains(said, "Failure occurred") {
			seen.Message = said
		}
	case status.Completed(stage):
		seen.State = history.Complete
	case status.Failed(stage):
		seen.State, seen.Message = history.Failed, said
		seen.RolledBack = strings.HasPrefix(said, "Rollback due to")
	}
	return seen
}

// stageOf returns the stage of an image-based upgrade that a policy is there to set, or "", and the ConfigMaps that
// it names for that. Idle beside other objects is only how a cluster should stand.
func stageOf(root *kube.Object) (stage string, needs []history.Ref) {
	others := false
	for _, t := range api.Wanted(root) {
		upgrade, err := kube.ObjectOf(t.Definition)
		if err != nil || !api.ImageBasedUpgrade.Describes(upgrade.APIVersion, upgrade.Kind) {
			others = true
			continue
		}
		spec := kube.As[api.ImageUpgradeSpec](upgrade.Spec)
		stage = cmp.Or(stage, string(spec.Stage))
		for _, ref := range slices.Concat(spec.OADPContent, spec.ExtraManifests) {
			needs = append(needs, history.Ref{Kind: api.ConfigMap.Name, Namespace: ref.Namespace, Name: ref.Name})
		}
	}
	if stage == string(api.StageIdle) && others {
		return "", nil
	}
	return stage, needs
}
