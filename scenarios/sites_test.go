package scenarios

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

// namedSite is a document of 19 lines with its own name and hardware. number has two digits.
func namedSite(t *testing.T, name, number string, pairs ...string) string {
	own := site(t, ": siteconfig", ": siteconfig", ": site", ": "+name, "53:01", "53:"+number, "Systems/1", "Systems/"+number)
	return "---\n" + strings.NewReplacer(pairs...).Replace(own)
}

func plainObject(kind, namespace, name, rest string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: %s\nmetadata: {name: %s, namespace: %q}\n%s\n", kind, name, namespace, rest)
}

func loadSites(t *testing.T, lines, file string, more ...string) *plan.Plan {
	t.Helper()
	p, err := load(t, Options{}, append([]string{"s.yaml", testkit.Scenario(lines), "p.yaml", file}, more...)...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func wantObjects(t *testing.T, objects []manifest.Manifest, want ...string) {
	t.Helper()
	var got []string
	for _, m := range objects {
		got = append(got, m.Ref().String())
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func suppliedText(p *plan.Plan) string {
	var text strings.Builder
	for _, s := range p.Supplied {
		text.WriteString(s.Message + "\n")
	}
	return text.String()
}

const (
	withExtras = "  extraManifestsRefs: [{name: day0}]\n  nodes:"
	secondNode = `  nodes:
    - {hostName: w, role: worker, bmcAddress: "ipmi://192.0.2.9", bmcCredentialsName: {name: bmc-secret}, bootMACAddress: "00:00:5e:00:53:ff",
       templateRefs: [{name: ai-node-templates-v1, namespace: open-cluster-management}]}`
)

func TestOnlyAndExceptChooseSites(t *testing.T) {
	two := namedSite(t, "east", "01") + namedSite(t, "west", "02")
	broken := namedSite(t, "east", "01") + namedSite(t, "west", "02", "role:", "rol:") + plainObject("Secret", "west", "pull-secret", "data: {a: '<no base64>'}")
	big := namedSite(t, "east", "01") + namedSite(t, "west", "02", "  nodes:", secondNode)
	checkSayings(t, map[string]saying{
		"left out by except":   says("fleet: [{name: a, sites: p.yaml, except: [west]}]", broken),
		"left out by only":     says("fleet: [{name: a, count: 2, pattern: p.yaml, only: [east]}]", broken),
		"an unknown name":      says("fleet: [{name: a, sites: p.yaml, only: [eats]}]", two, "refused", `only names "eats"`, `did you mean "east"?`),
		"nothing left":         says("fleet: [{name: a, sites: p.yaml, except: [east, west]}]", two, "refused", "leave none"),
		"nothing to choose in": says("fleet: [{name: a, count: 1, except: [east]}]", two, "refused", "need sites or pattern"),
		"a pattern of two":     says(asPattern, two, "refused", "east and west", "only: [east]"),
		"several nodes":        says(asSites, big, "error unmodelled p.yaml:32:", "several nodes in ClusterInstance west/west", "except"),
		"several, left out":    says("fleet: [{name: a, sites: p.yaml, except: [west]}]", big),
	})
}

func TestSitesAreCheckedAsAHubWould(t *testing.T) {
	networks := func(lines string) string { return site(t, "  nodes:", "  "+lines+"\n  nodes:") }
	checkSayings(t, map[string]saying{
		"a bare true":        says(asSites, networks(`extraLabels: {ManagedCluster: {quoted: "true", bare: true}}`), "refused", "p.yaml:12:", "value of bare must be text"),
		"a number":           says(asSites, site(t, "role: master", "nodeLabels: {rack: 4.20}"), "refused", "p.yaml:14:", "value of rack", `"4.20"`),
		"a boot mode":        says(asSites, site(t, "role: master", "bootMode: uefi"), "refused", "p.yaml:14:", "bootMode"),
		"a short MAC":        says(asSites, site(t, ":53:01", ":53"), "refused", "p.yaml:17:", "bootMACAddress"),
		"a long MAC":         says(asPattern, site(t, ":53:01", ":53:011"), "p.yaml:17:", "bootMACAddress"),
		"a BMC scheme":       says(asPattern, site(t, "redfish-v", "redfsh-v"), "warning rejected p.yaml:15:", `Did you mean "redfish-virtualmedia+https"?`),
		"a BMC host":         says(asSites, site(t, "bmc.example.com", "<bmc ip>"), "warning rejected p.yaml:15:", "cannot read"),
		"secure boot":        says(asSites, site(t, "role: master", "bootMode: UEFISecureBoot", "redfish-virtualmedia+https", "ipmi"), "error rejected p.yaml:14:", "secure boot"),
		"no CIDR":            says(asSites, site(t, "2.0/24", "2.0"), "error rejected p.yaml:10:", "not a CIDR"),
		"a host's CIDR":      says(asSites, site(t, "2.0/24", "2.7/24"), "error rejected p.yaml:10:", "as 192.0.2.0/24"),
		"the same, image":    says(asSites, site(t, "2.0/24", "2.7/24", "ai-", "ibi-")),
		"an overlap":         says(asSites, networks("serviceNetwork: [{cidr: 192.0.0.0/16}]"), "error rejected p.yaml:12:", "serviceNetwork overlaps its machineNetwork"),
		"a host prefix":      says(asSites, networks("clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 12}]"), "error rejected p.yaml:12:", "from 14 to 25"),
		"sound networks":     says(asSites, networks("clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 23}, {cidr: 'fd01::/48', hostPrefix: 64}]")),
		"a repeated MAC":     says(asSites, namedSite(t, "east", "0a")+namedSite(t, "west", "0A"), "warning rejected p.yaml:37:", "bootMACAddress of ClusterInstance west/west", "p.yaml:18"),
		"a repeated BMC":     says(asSites, namedSite(t, "east", "01")+namedSite(t, "west", "02", "Systems/02", "Systems/01"), "error conflict p.yaml:35:", "one machine"),
		"a bad Secret":       says(asSites, site(t, "bmc-secret", "pull-secret")+plainObject("Secret", "site", "pull-secret", "data: {a: '<no base64>'}"), "refused", "Secret site/pull-secret"),
		"a template slip":    says(asSites, site(t, "node-templates", "node-template"), "warning reference p.yaml:18:", `Did you mean "ai-node-templates-v1"?`),
		"no manifests":       says(asSites, site(t, "  nodes:", withExtras), "warning reference p.yaml:12:", "without those manifests"),
		"misnamed manifests": says(asSites, site(t, "  nodes:", withExtras)+plainObject("ConfigMap", "site", "day0-h7k2m9", ""), "error reference p.yaml:12:", `"day0-h7k2m9"`),
	})
}

func TestWhatLiesAmongSitesReachesTheHub(t *testing.T) {
	file := namedSite(t, "east", "01", "  nodes:", withExtras) + namedSite(t, "west", "02") +
		plainObject("Namespace", "", "east", "") +
		plainObject("Secret", "east", "pull-secret", "stringData: {a: swordfish-one}") +
		plainObject("ConfigMap", "east", "day0", `data: {s.yaml: "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: default}, stringData: {a: swordfish-two}}"}`) +
		plainObject("ConfigMap", "west", "left-out", "") +
		plainObject("ConfigMap", "data", "zones", "") +
		"---\n{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: bmc-secret, namespace: east}}\n"
	imageSet := "{apiVersion: hive.openshift.io/v1, kind: ClusterImageSet, metadata: {name: openshift}, spec: {releaseImage: 'example.com/release:4.20.1'}}"
	p := loadSites(t, "fleet: [{name: a, sites: p.yaml, only: [east]}]\npolicies: [i.yaml]\ntimeline: [{at: 1h, policies: [i.yaml]}]", file, "i.yaml", imageSet)

	wantObjects(t, p.Members[0].Needs, "Namespace east", "ClusterImageSet openshift", "Secret east/pull-secret", "ConfigMap east/day0")
	wantObjects(t, p.Manifests, "Namespace data", "ClusterImageSet openshift", "ConfigMap data/zones")
	wantObjects(t, p.Actions[0].Revision, "Namespace data", "ClusterImageSet openshift", "ConfigMap data/zones")
	testkit.Contains(t, suppliedText(p), "SealedSecret, so the hub was given an empty stand-in for Secret east/bmc-secret", "ConfigMap ai-cluster-templates-v1")
	if len(p.Remarks) > 0 {
		t.Errorf("remarks: %v", p.Remarks)
	}
	if scrubbed := p.Scrub.Replace("swordfish-one swordfish-two"); strings.Contains(scrubbed, "swordfish") {
		t.Errorf("a Secret's value is left in %q", scrubbed)
	}
}

func TestStandInsAreNamed(t *testing.T) {
	p := loadSites(t, asSites, namedSite(t, "east", "01"))
	testkit.Contains(t, suppliedText(p), "Namespace east", "The input lacks ClusterImageSet openshift, Secret east/pull-secret and east/bmc-secret")
}

func TestSitesAmongThePolicies(t *testing.T) {
	file := namedSite(t, "east", "01") + namedSite(t, "west", "02") + plainObject("ConfigMap", "default", "zones", "")
	p := loadSites(t, "fleet: [{name: a, sites: p.yaml, only: [east]}]\n"+asPolicies, file)
	wantObjects(t, p.Manifests, "Namespace default", "ConfigMap default/zones")

	checkSayings(t, map[string]saying{"a stranger": says(asPolicies, namedSite(t, "east", "01"), "error unmodelled", "The fleet does not hold ClusterInstance east/east")})
	got := said(t, asSites+"\npolicies: [q.yaml]", namedSite(t, "east", "01"), "q.yaml", namedSite(t, "east", "02"))
	testkit.Contains(t, got, "refused", "q.yaml:3:", "the fleet has another")
}

func TestCopiesOfAPattern(t *testing.T) {
	file := namedSite(t, "open", "0a", "  nodes:", withExtras, "pull-secret", "open-pull", "bmc-secret", "open-pull", "Ref: openshift", "Ref: open-4",
		"role: master", `nodeNetwork: {interfaces: [{name: eno1, macAddress: "00:00:5E:00:53:0A"}]}`) +
		plainObject("Secret", "open", "open-pull", "") + plainObject("ConfigMap", "open", "day0", "data: {}") + plainObject("ConfigMap", "data", "ztp-site-open", "")
	p := loadSites(t, "fleet: [{name: a, count: 2, pattern: p.yaml}, {name: b, count: 2}]", file)

	wantObjects(t, p.Members[1].Needs, "Secret a00002/a00002-pull", "ConfigMap a00002/day0", "ConfigMap data/ztp-site-a00002")
	if p.Members[0].Needs[1].Rest != p.Members[1].Needs[1].Rest {
		t.Error("the copies do not share their manifests")
	}
	hardware := map[string]bool{}
	for _, m := range p.Members {
		node := kube.List(kube.At(m.Instance.Spec.Tree(), "nodes"))[0]
		hardware[kube.Text(node, "bootMACAddress")] = true
		hardware[kube.Text(node, "bmcAddress")] = true
	}
	if len(hardware) != 2*len(p.Members) {
		t.Errorf("the copies share hardware: %v", hardware)
	}
	testkit.Contains(t, string(p.Members[0].Instance.Spec.JSON()), `"macAddress":"`+macOf("a00001", "00:00:5e:00:53:0a"), `"a00001-pull"`, `"open-4"`,
		"redfish-virtualmedia+https://a00001.bmc.example.com/redfish/v1/Systems/0a", `"namespace":"open-cluster-management"`)
}

func TestClusterLabelsCountOnlyBeforeTheOperator(t *testing.T) {
	file := site(t, "  nodes:", "  clusterLabels: {zone: one}\n  nodes:")
	for release, want := range map[string]string{"acm-2.7": "one", "acm-2.16": ""} {
		if got := loadSites(t, asSites+"\nrelease: "+release, file).Members[0].Labels["zone"]; got != want {
			t.Errorf("%s: the label is %q, want %q", release, got, want)
		}
	}
}
