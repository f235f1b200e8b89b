package fields

import (
	"slices"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

// namesAndTypes returns a CRD's field as the SNO's table has it, and so without what lies below an any there.
func namesAndTypes(served, listed *Field) *Field {
	if listed != nil && listed.Type == typeAny {
		return listed
	}
	f := &Field{Name: served.Name, Type: served.Type}
	for _, inner := range served.Fields {
		f.Fields = append(f.Fields, namesAndTypes(inner, listed.Get(inner.Name)))
	}
	return f
}

func TestCorpusCRDsAndTheSNOsTableHaveTheSameNamesAndTypes(t *testing.T) {
	crds, err := manifest.Files{}.Read(testkit.Corpus(t, "crds-sno"))
	testkit.Check(t, err)
	notWrittenByPolicies := []string{"SriovNetworkNodeState", "ImageBasedGroupUpgrade", "ManifestWorkReplicaSet"}
	for _, crd := range crds {
		spec := kube.As[apiextensionsv1.CustomResourceDefinitionSpec](crd.Spec)
		found := slices.Contains(notWrittenByPolicies, spec.Names.Kind)
		for _, served := range Defined(spec) {
			listed := OnSNO(served.APIVersion, served.Name)
			if listed == nil {
				continue
			}
			found = true
			for _, difference := range differences(served.Name, namesAndTypes(served.Field, listed.Field), listed.Field) {
				t.Errorf("%s: %s", crd.At.File, difference)
			}
		}
		if !found {
			t.Errorf("%s: the table lacks %s", crd.At.File, spec.Names.Kind)
		}
	}
}

func TestMendOffersTheNameThatWasMeant(t *testing.T) {
	for _, c := range []struct{ kind, path, want string }{
		{"PerformanceProfile", "spec.hugepages.defaultHugePagesSize", `did you mean "defaultHugepagesSize"?`},
		{"PtpConfig", "spec.profile[1].ptp4lOpt", `did you mean "ptp4lOpts"?`},
		{"PerformanceProfile", "spec.reserved", "check its indentation: it belongs under cpu"},
		{"PerformanceProfile", "spec.cpu.ovsDpdk", ""},
		{"Widget", "spec.Size", ""},
		{"Tuned", "", ""},
	} {
		if got := Mend(c.kind, ParsePath(c.path)); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.kind, c.path, got, c.want)
		}
	}
}
