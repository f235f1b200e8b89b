package scenarios

import (
	"strings"
	"testing"
)

func TestTheOperatorsTemplatesAreInOneNamespace(t *testing.T) {
	const usual = "namespace: open-cluster-management"
	in := func(namespace string) string { return site(t, usual, "namespace: "+namespace) }
	nodeIn := func(text, namespace string) string {
		before, _, _ := strings.Cut(text, "ai-node-templates-v1")
		return before + "ai-node-templates-v1, namespace: " + namespace + "}]\n"
	}
	const configured = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: siteconfig-operator-configuration, namespace: rhacm}}"
	for _, way := range []string{asSites, asPattern} {
		checkSayings(t, map[string]saying{
			"another, throughout":   says(way, in("rhacm")),
			"a slip, throughout":    says(way, in("open-cluster-managemetn"), "warning reference p.yaml:11:", `sought in "open-cluster-managemetn"`),
			"a slip of another":     says(way, in("siteconfig-operatr"), "warning reference p.yaml:11:", `sought in "siteconfig-operatr"`),
			"the site's own":        says(way, in("site"), "warning reference p.yaml:11:", `sought in "site"`),
			"the usual and another": says(way, nodeIn(site(t), "rhacm"), "warning reference", `are in the namespace open-cluster-management, and are sought in "rhacm"`),
			"two others":            says(way, nodeIn(in("rhacm"), "acm"), "warning reference", `are in the namespace rhacm, and are sought in "acm"`),
		})
	}
	if got := said(t, asSites, site(t)+configured); !strings.Contains(got, `error reference p.yaml:11: The SiteConfig operator's templates are in the namespace rhacm`) {
		t.Errorf("the usual namespace is wrong where the input shows another; got:\n%s", got)
	}
}
