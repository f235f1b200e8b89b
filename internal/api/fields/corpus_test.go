package fields

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

func TestCorpusCRDsAndTheTableHaveTheSameFields(t *testing.T) {
	crds, err := manifest.Files{}.Read(testkit.Corpus(t, "crds"))
	testkit.Check(t, err)
	defined := map[*Kind]bool{}
	for _, crd := range crds {
		for _, served := range Defined(kube.As[apiextensionsv1.CustomResourceDefinitionSpec](crd.Spec)) {
			listed := Listed(served.APIVersion, served.Name)
			if listed == nil {
				t.Errorf("%s: the table lacks the kind %s %s", crd.At, served.APIVersion, served.Name)
				continue
			}
			defined[listed] = true
			for _, difference := range differences(served.Name, served.Field, listed.Field) {
				t.Errorf("%s: %s", crd.At.File, difference)
			}
		}
	}
	for _, kind := range Kinds() {
		custom := builtinFields(kind.APIVersion, kind.Name) == nil && !api.CRD.Describes(kind.APIVersion, kind.Name)
		if custom && kind.Checked() && defined[kind] == kind.Earlier {
			t.Errorf("%s %s: a CRD defines it is %t, and earlier is %t", kind.APIVersion, kind.Name, defined[kind], kind.Earlier)
		}
	}
}

func differences(path string, served, listed *Field) (found []string) {
	switch {
	case listed == nil:
		return []string{"the table lacks " + path}
	case served == nil && (listed.Earlier || listed.Stray):
		return nil
	case served == nil:
		return []string{"no CRD has " + path}
	case facts(served) != facts(listed):
		found = append(found, fmt.Sprintf("%s is %s, and the table has %s", path, facts(served), facts(listed)))
	}
	for _, inner := range served.Fields {
		found = append(found, differences(path+"."+inner.Name, inner, listed.Get(inner.Name))...)
	}
	for _, inner := range listed.Fields {
		if served.Get(inner.Name) == nil {
			found = append(found, differences(path+"."+inner.Name, nil, inner)...)
		}
	}
	return found
}

func facts(f *Field) string {
	bound := func(limit *float64) float64 { return *cmp.Or(limit, new(-1.5)) }
	pattern := strings.ReplaceAll(fmt.Sprint(f.Pattern), " ", `\x20`) // a space would end it in the table
	return fmt.Sprintf("%s required=%t nonempty=%t default=%s one-of=%q min=%g max=%g pattern=%v absent=%t",
		f.Type, f.Required, f.NonEmpty, f.Default, f.OneOf, bound(f.Min), bound(f.Max), pattern, f.Earlier || f.Stray)
}

func TestDifferencesFindsEachWayInWhichTheTableMayBeWrong(t *testing.T) {
	served := &Field{Fields: []*Field{{Name: "same"}, {Name: "new"}, {Name: "needed", Required: true}}}
	listed := &Field{Fields: []*Field{{Name: "same"}, {Name: "needed"}, {Name: "invented"}, {Name: "old", Earlier: true}}}
	var got []string
	for _, difference := range differences("K", served, listed) {
		got = append(got, strings.Join(strings.Fields(difference)[:4], " "))
	}
	if want := []string{"the table lacks K.new", "K.needed is required=true nonempty=false", "no CRD has K.invented"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
