package operators_test

import (
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
)

func TestAChannelBringsOnlyItsOwnKinds(t *testing.T) {
	set := operators.NewSet([]operators.Operator{{Package: "widgets", Kinds: []operators.Kind{
		{APIVersion: "example.com/v1", Kind: "Widget"},
		{APIVersion: "example.com/v1", Kind: "Gadget", NotOnChannels: []string{"stable-5.*"}},
	}}})
	for _, c := range []struct {
		channel string
		want    []string
	}{
		{"stable-5.9", []string{"Widget"}},
		{"stable-6.0", []string{"Widget", "Gadget"}},
		{"", []string{"Widget", "Gadget"}},
	} {
		crds, known := set.CRDs("widgets", c.channel)
		var got []string
		for _, crd := range crds {
			got = append(got, api.Defined(crd).Name)
		}
		if !known || !slices.Equal(got, c.want) {
			t.Errorf("channel %q: got %v (known: %t), want %v", c.channel, got, known, c.want)
		}
	}
	if _, known := set.CRDs("gizmos", "stable"); known {
		t.Error("a package that no operator describes is known")
	}
}
