package stock

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/kube"
)

func field(t *testing.T, objects []*kube.Object, kind, name string, path ...string) string {
	t.Helper()
	for _, o := range objects {
		if value := kube.Text(o.Tree(), path...); o.Kind == kind && o.Name == name && value != "" {
			return value
		}
	}
	t.Fatalf("no %s %s has %s", kind, name, strings.Join(path, "."))
	return ""
}

func TestClaimsAgreeWithTheObjectsThatTheyDescribe(t *testing.T) {
	t.Parallel()
	objects := Objects("sno1", 0)
	for claim, want := range map[string]string{
		"name":                        "sno1",
		"id.k8s.io":                   field(t, objects, "ClusterVersion", "version", "spec", "clusterID"),
		"id.openshift.io":             field(t, objects, "ClusterVersion", "version", "spec", "clusterID"),
		"version.openshift.io":        field(t, objects, "ClusterVersion", "version", "status", "desired", "version"),
		"infrastructure.openshift.io": `{"infraName":"` + field(t, objects, "Infrastructure", "cluster", "status", "infrastructureName") + `"}`,
		"apiserverurl.openshift.io":   "https://api." + field(t, objects, "DNS", "cluster", "spec", "baseDomain") + ":6443",
	} {
		if got := field(t, objects, "ClusterClaim", claim, "spec", "value"); got != want {
			t.Errorf("the claim %s is %q, want %q", claim, got, want)
		}
	}
}

func TestEachSNOHasItsOwnLastingIdentity(t *testing.T) {
	t.Parallel()
	id := func(cluster string) string {
		return field(t, Objects(cluster, 0), "ClusterVersion", "version", "spec", "clusterID")
	}
	first, again, other := id("sno1"), id("sno1"), id("sno2")
	if first != again || first == other {
		t.Errorf("sno1 is %s and then %s, and sno2 is %s", first, again, other)
	}
}

func TestNoPlaceholderIsLeft(t *testing.T) {
	t.Parallel()
	objects := Objects("sno1", 1)
	for _, o := range objects {
		if strings.Contains(string(o.JSON()), "${") {
			t.Errorf("a placeholder is left in %s", o.JSON())
		}
	}
	field(t, objects, "Secret", "pull-secret", "data", ".dockerconfigjson")
}
