package history_test

import (
	"strings"
	"testing"

	. "github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/testkit"
)

// The lines in this file and in testdata are from runs of the first release.

func TestReleasedLinesAreWrittenAsTheyWere(t *testing.T) {
	t.Parallel()
	for line := range strings.Lines(testkit.Read(t, "testdata", "released.jsonl")) {
		same(t, "line", line, encoded(t, decoded(t, line)))
	}
}

func TestSavedConclusionsAreReadAsFacts(t *testing.T) {
	t.Parallel()
	end, configMap := Seen{T: 3600000}, Ref{"ConfigMap", "default", "m"}
	for line, want := range map[string]Record{
		`{"t":1070000,"type":"churn","cluster":"sno00002","object":{"kind":"Policy","namespace":"sno00002","name":"ztp.a"},"writer":"policy-framework","onHub":true,"count":200}`: &Updates{
			Seen: Seen{1070000, "sno00002"}, Object: Ref{"Policy", "sno00002", "ztp.a"}, Writer: "policy-framework", OnHub: true, Count: 200,
		},
		`{"t":3600000,"type":"lease","cluster":"sno00001","reason":"skewed","since":3600000}`: &Lease{
			Seen: Seen{3600000, "sno00001"}, Renewed: 3600000, Skew: 300000,
		},
		`{"t":29100000,"type":"lease","cluster":"sno00040","reason":"lapsed","since":3393000}`: &Lease{
			Seen: Seen{29100000, "sno00040"}, Renewed: 3393000,
		},
		`{"t":3600000,"type":"link","policy":"ztp.unbound","reason":"no-binding"}`: &Reach{
			Seen: end, Policy: "ztp.unbound",
		},
		`{"t":3600000,"type":"link","policy":"ztp.dangling","reason":"no-placement","message":"PlacementRule absent","object":{"kind":"PlacementBinding","namespace":"ztp","name":"dangling"}}`: &Reach{
			Seen: end, Policy: "ztp.dangling", Routes: []Route{{Binding: Ref{"PlacementBinding", "ztp", "dangling"}, Placement: Ref{"PlacementRule", "ztp", "absent"}, Missing: true}},
		},
		`{"t":3600000,"type":"link","policy":"ztp.setless","reason":"no-cluster-set","object":{"kind":"Placement","namespace":"ztp","name":"setless"}}`: &Reach{
			Seen: end, Policy: "ztp.setless", Routes: []Route{{Placement: Ref{"Placement", "ztp", "setless"}, Reason: "NoManagedClusterSetBindings"}},
		},
		`{"t":3600000,"type":"link","policy":"ztp.edge","reason":"no-match","message":"it asks for site=edge","object":{"kind":"PlacementRule","namespace":"ztp","name":"edge"}}`: &Reach{
			Seen: end, Policy: "ztp.edge", Routes: []Route{{Placement: Ref{"PlacementRule", "ztp", "edge"}, Selector: "site=edge"}},
		},
		`{"t":3600000,"type":"probe","cluster":"sno00001","policy":"ztp.op","object":{"kind":"OperatorPolicy","name":"op"},"field":"policy.open-cluster-management.io/v1beta1"}`: &Probe{
			Seen: Seen{3600000, "sno00001"}, Policy: "ztp.op", Templates: []Template{{"policy.open-cluster-management.io/v1beta1", "OperatorPolicy", "op"}},
		},
		`{"t":83000,"type":"undone","cluster":"sno00002","object":{"kind":"ConfigMap","namespace":"default","name":"m"}}`: &Undone{
			Seen: Seen{83000, "sno00002"}, Object: configMap, Writer: "config-policy",
		},
	} {
		same(t, line, want, decoded(t, line))
		same(t, "written again, as by a merge", want, decoded(t, encoded(t, want)))
	}
}
