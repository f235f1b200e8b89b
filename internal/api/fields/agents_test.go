package fields

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

// readAs gives the type through which agents read each kind's spec, or a binding as a whole.
var readAs = map[*kube.Kind]any{
	api.Policy: api.PolicySpec{}, api.ConfigurationPolicy: api.ConfigSpec{}, api.OperatorPolicy: api.OperatorPolicySpec{},
	api.PolicySet: api.PolicySetSpec{}, api.PlacementBinding: api.Binding{},
	api.PlacementRule: api.RuleSpec{}, api.Placement: api.PlacementSpec{}, api.ClusterSet: api.ClusterSetSpec{},
	api.ClusterSetBinding: api.ClusterSetBindingSpec{}, api.CGU: api.CGUSpec{}, api.ManagedCluster: api.ClusterSpec{}, api.AddOn: api.AddOnSpec{},
	api.KlusterletAddonConfig: api.AddonConfigSpec{}, api.View: api.ViewSpec{}, api.Action: api.ActionSpec{}, api.BareMetalHost: api.HostSpec{},
	api.DataImage: api.URL{}, api.InfraEnv: api.InfraEnvSpec{}, api.Agent: api.AgentSpec{}, api.AgentClusterInstall: api.InstallSpec{},
	api.ImageClusterInstall: api.InstallSpec{}, api.ClusterDeployment: api.DeploymentSpec{}, api.ClusterPool: api.PoolSpec{}, api.ClusterClaim: api.ClaimSpec{},
	api.GroupUpgrade: api.GroupUpgradeSpec{}, api.PreCachingConfig: api.PreCachingConfigSpec{},
	api.ManifestWork: api.WorkSpec{}, api.ManifestWorkReplicaSet: api.WorkSetSpec{},
}

// marked returns the table's side of readAs.
func marked(kind *kube.Kind) *Field {
	root := Listed(kind.APIVersion, kind.Name).Field
	if spec := root.Get("spec"); spec != nil {
		return spec
	}
	return &Field{Fields: slices.DeleteFunc(slices.Clone(root.Fields), func(f *Field) bool { return Of("", "").Get(f.Name) != nil })}
}

func TestWhatAgentsReadIsMarkedActed(t *testing.T) {
	var walk func(path string, read []*Field, listed *Field)
	walk = func(path string, read []*Field, listed *Field) {
		for _, f := range read {
			inner := listed.Get(f.Name)
			// A type may serve several kinds, and may hold a field unopened only to report it.
			if inner == nil || inner.Mark.Unmodelled() && strings.HasSuffix(f.Type, typeAny) {
				continue
			}
			if inner.Mark != Acted {
				t.Errorf("agents read %s.%s, which is marked %s", path, f.Name, inner.Mark)
			}
			walk(path+"."+f.Name, f.Fields, inner)
		}
	}
	for kind, view := range readAs {
		walk(kind.Name, fieldsOfType(reflect.TypeOf(view)), marked(kind))
	}
}

func TestWhatIsMarkedActedIsRead(t *testing.T) {
	// These are read as untyped maps, or need only be well-formed.
	otherwise := []string{
		"ClusterDeployment.platform", "ClusterPool.platform", "ClusterDeployment.clusterInstallRef.group", "ClusterDeployment.clusterInstallRef.version",
		"ImageBasedGroupUpgrade.ibuSpec", "ManifestWorkReplicaSet.manifestWorkTemplate", // handed on whole
	}
	var walk func(path string, listed, read *Field)
	walk = func(path string, listed, read *Field) {
		if listed.Mark == Acted && read == nil {
			t.Errorf("%s is marked acted, and no type of internal/api has it", path)
			return
		}
		for _, inner := range listed.Fields {
			if below := path + "." + inner.Name; !inner.Stray && !slices.Contains(otherwise, below) {
				walk(below, inner, read.Get(inner.Name))
			}
		}
	}
	for kind, view := range readAs {
		walk(kind.Name, marked(kind), &Field{Fields: fieldsOfType(reflect.TypeOf(view))})
	}
}

// The SiteConfig operator's types are its own, and so are held to the table by their names alone.
func TestWhatIsMarkedActedOfAClusterInstanceIsRead(t *testing.T) {
	source := testkit.Read(t, "../clusterinstance/spec.go")
	spec := marked(api.ClusterInstance)
	for _, f := range slices.Concat(spec.Fields, spec.Get("nodes").Fields) {
		if f.Mark == Acted && !f.Earlier && !strings.Contains(strings.ReplaceAll(source, ",omitempty", ""), `json:"`+f.Name+`"`) {
			t.Errorf("%s is marked acted, and the operator's types lack it", f.Name)
		}
	}
}

func TestEveryKindOfTheHubIsListedAndThoseActedOnAreHeldToTheAgents(t *testing.T) {
	for _, kind := range slices.Concat(api.HubCustom, api.KindsOfTemplates()) {
		for _, version := range append([]string{kind.Version}, kind.OtherVersions...) {
			if listed := Listed(kind.Group+"/"+version, kind.Name); listed == nil || !listed.Checked() {
				t.Fatalf("the table lacks the fields of %s %s", kind.Name, version)
			}
		}
		if marked(kind).Mark == Acted && readAs[kind] == nil && !kind.Is(api.ClusterInstance) {
			t.Errorf("the spec of %s is marked acted, and readAs lacks it", kind.Name)
		}
	}
}
