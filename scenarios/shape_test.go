package scenarios

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

// wharf returns a site of 14 lines, and then more lines of its spec.
func wharf(imageSet string, more ...string) string {
	return `apiVersion: siteconfig.open-cluster-management.io/v1alpha1
kind: ClusterInstance
metadata: {name: wharf, namespace: wharf}
spec:
  clusterName: wharf
  baseDomain: example.net
  clusterImageSetNameRef: ` + imageSet + `
  pullSecretRef: {name: pull}
  machineNetwork: [{cidr: 192.0.2.0/24}, {cidr: "2001:db8::/64"}]
  templateRefs: [{name: ai-cluster-templates-v1, namespace: open-cluster-management}]
  nodes:
    - {hostName: wharf.example.net, bmcAddress: "redfish-virtualmedia://bmc.example.net/1", bmcCredentialsName: {name: bmc}, bootMACAddress: "00:00:5e:00:53:21",
       nodeLabels: {example.net/rack: r7}, nodeNetwork: {interfaces: [{name: eno1, macAddress: "00:00:5e:00:53:21"}], config: {interfaces: [{name: eno1, ipv4: {address: [{ip: 192.0.2.77}]}}]}},
       templateRefs: [{name: ai-node-templates-v1, namespace: open-cluster-management}]}
` + strings.Join(more, "\n") + "\n"
}

const siteConfig = `apiVersion: ran.openshift.io/v1
kind: SiteConfig
metadata: {name: wharf, namespace: wharf}
spec:
  baseDomain: example.net
  pullSecretRef: {name: pull}
  clusterImageSetNameRef: ocp-4.16
  clusters:
    - clusterName: wharf
      extraManifests: {searchPaths: [.], filter: {inclusionDefault: exclude, include: [objects.yaml]}}
      nodes: [{hostName: wharf, bmcAddress: "redfish-virtualmedia://bmc.example.net/1", bmcCredentialsName: {name: bmc}, bootMACAddress: "00:00:5e:00:53:21"}]
`

// jetty makes another site of a wharf.
var jetty = strings.NewReplacer("wharf", "jetty", "53:21", "53:22", "net/1", "net/2").Replace

func onlyCapabilities(names string) string {
	return `  installConfigOverrides: '{"capabilities": {"baselineCapabilitySet": "None", "additionalEnabledCapabilities": [` + names + `]}}'`
}

// dayZero gives a site one extra manifest, whose first line is the file's 22nd.
func dayZero(lines ...string) string {
	return "  extraManifestsRefs: [{name: day0}]\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: day0, namespace: wharf}\ndata:\n  a.yaml: |\n    " + strings.Join(lines, "\n    ")
}

// shaped returns the error or else all that loading says, with the last cluster's version, capabilities and objects.
func shaped(t *testing.T, group, site, objects string) string {
	t.Helper()
	p, err := load(t, Options{}, "s.yaml", testkit.Scenario("fleet: [{name: edge, "+group+"}]"), "site.yaml", site, "objects.yaml", objects)
	if err != nil {
		return "refused: " + err.Error()
	}
	m := p.Members[len(p.Members)-1]
	text := fmt.Sprintf("version=%s; off=%v;\n%s", m.Shape.Labels()["openshiftVersion"], m.Shape.Lacks(), p.Resolved)
	for _, r := range p.Remarks {
		text += fmt.Sprintf("%s error=%t %s %s\n", r.At, r.Error, r.Message, r.Try)
	}
	for _, s := range p.Supplied {
		text += s.Message + "\n"
	}
	for _, o := range m.Shape.Objects(m.Name, 0) {
		text += fmt.Sprintf("has %s %s %s\n", o.Kind, o.Key(), kube.OfTree(o.Tree()).JSON())
	}
	return text
}

func TestWhatShapesAnSNO(t *testing.T) {
	t.Parallel()
	const (
		sites, given = "sites: site.yaml", "count: 1, objects: [objects.yaml]"
		imageSet     = "---\n{apiVersion: hive.openshift.io/v1, kind: ClusterImageSet, metadata: {name: ocp-4.14}, spec: {releaseImage: 'example.net/release:4.17.3-x86_64'}}"
		at418        = "{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, status: {desired: {version: 4.18.2}%s}}"
		ptp          = "{apiVersion: ptp.openshift.io/v1, kind: PtpConfig, metadata: {name: a, namespace: openshift-ptp}}"
		operatorHub  = "{apiVersion: config.openshift.io/v1, kind: OperatorHub, metadata: {name: cluster}}"
	)
	least := onlyCapabilities(`"Ingress"`)
	imageBased := strings.NewReplacer("ai-", "ibi-", `, {cidr: "2001:db8::/64"}`, "").Replace
	// A wanted text that begins with ! must be absent.
	for name, c := range map[string]struct {
		group, site, objects string
		want                 []string
	}{
		"nothing":                   {"count: 1", "", "", []string{"version=4.21.14; off=[];", "has Node edge00001 ", "edge start as a stock OpenShift 4.21.14"}},
		"a bare short version":      {"count: 1, version: 4.20", "", "", []string{"version=4.20.0;", `version: "4.20"`, "4.20 of edge is taken for 4.20.0", "stable-4.20", "v1.33.", "!4.21"}},
		"no version":                {"count: 1, version: latest", "", "", []string{"s.yaml:5:", `"latest" is not a version`}},
		"a pool":                    {"count: 1, install: pool, version: 4.20.1, objects: [objects.yaml]", "", "", []string{"version means nothing", "objects means nothing"}},
		"an image set's name":       {sites, wharf("openshift-4.16"), "", []string{"version=4.16.0;", "4.16.0 is assumed for ClusterInstance wharf/wharf, because the image set's name shows 4.16"}},
		"its image wins":            {sites, wharf("ocp-4.14", imageSet), "", []string{"version=4.17.3;", "example.net/release:4.17.3-x86_64"}},
		"the group wins":            {sites + ", version: 4.19.2", wharf("ocp-4.14", imageSet), "", []string{"version=4.19.2;", "and not the 4.17.3 of the image set", "!release:4.17.3"}},
		"a name that tells nothing": {sites, wharf("current"), "", []string{"version=4.21.14;", "No version shows"}},
		"a site's place": {"count: 2, pattern: site.yaml", wharf("ocp-4.16", "  proxy: {httpsProxy: 'http://proxy.example.net'}", "  cpuArchitecture: aarch64"), "", []string{
			"has Node edge00002.example.net ", `"example.net/rack":"r7"`, "api.edge00002.example.net", "192.0.2.77", `"serviceNetwork":["172.30.0.0/16","fd02::/112"]`, "proxy.example.net", "arm64",
		}},

		"a baseline set": {sites, wharf("ocp-4.15", `  installConfigOverrides: '{"capabilities": {"baselineCapabilitySet": "v4.12", "additionalEnabledCapabilities": ["OperatorLifecycleManager"]}}'`), "", []string{
			"off=[Build CloudCredential DeploymentConfig ImageRegistry NodeTuning];", "has ClusterOperator machine-api ", "has ClusterOperator ingress ", "!has ClusterOperator node-tuning ", "!has ClusterOperator olm ",
		}},
		"what is not optional yet": {sites, wharf("ocp-4.14", onlyCapabilities(`"marketplace"`)), "", []string{
			`"enabledCapabilities":["marketplace"]`, "has CatalogSource openshift-marketplace/redhat-operators", "has Namespace openshift-operators ", "!has Namespace openshift-console ", "!consoleurl",
		}},
		"no Ingress":            {sites, wharf("ocp-4.16", onlyCapabilities("")), "", []string{"site.yaml:15:", "the Ingress capability is required"}},
		"in a pattern":          {"count: 9, pattern: site.yaml", wharf("ocp-4.16", onlyCapabilities("")), "", []string{"site.yaml:15:", "the Ingress capability is required"}},
		"in two sites":          {sites, wharf("ocp-4.16", onlyCapabilities(""), "---") + jetty(wharf("ocp-4.16", onlyCapabilities(""))), "", []string{"for this site and 1 more", "!site.yaml:31"}},
		"marketplace alone":     {sites, wharf("ocp-4.15", onlyCapabilities(`"marketplace"`)), "", []string{"refused", "requires the OperatorLifecycleManager capability"}},
		"a platform":            {sites, wharf("ocp-4.16", least, "  platformType: BareMetal"), "", []string{"refused", "requires the baremetal capability"}},
		"a misspelt capability": {sites, wharf("ocp-4.16", onlyCapabilities(`"ingress"`)), "", []string{`Unsupported value: "ingress"`, `did you mean "Ingress"`}},
		"a later capability":    {sites, wharf("ocp-4.14", least), "", []string{`Unsupported value: "Ingress"`, "from 4.16"}},
		"a later set":           {sites, wharf("ocp-4.14", strings.Replace(onlyCapabilities(""), "None", "v4.16", 1)), "", []string{`Unsupported value: "v4.16"`}},
		"a misspelt field":      {sites, wharf("ocp-4.16", strings.Replace(least, "Enabled", "Enable", 1)), "", []string{"refused", `did you mean "additionalEnabledCapabilities"`}},
		"a misspelt section":    {sites, wharf("ocp-4.16", strings.Replace(least, `"capabilities`, `"capabilitties`, 1)), "", []string{"refused", `did you mean "capabilities"`}},
		"before capabilities":   {sites, wharf("ocp-4.10", least), "", []string{"off=[];", "error=false OpenShift 4.10.0 has no optional capabilities"}},
		"an unknown version":    {sites, wharf("current", onlyCapabilities(`"marketplace"`)), "", []string{"error=false No installer after 4.14", "!has Namespace openshift-console "}},
		"another override":      {sites, wharf("ocp-4.16", `  installConfigOverrides: '{"fips": true, "cpuPartitioningMode": "AllNodes"}'`), "", []string{"does not show the fips", "01-master-cpu-partitioning"}},
		"a seed image":          {sites, imageBased(wharf("ocp-4.16", least, dayZero(ptp))), "", []string{"off=[];", "The seed image decides", "has PtpConfig openshift-ptp/a"}},

		"a broken manifest":   {sites, wharf("ocp-4.16", dayZero("kind: Namespace", "metadata: a: b")), "", []string{"site.yaml:23: the extra manifest a.yaml"}},
		"a list in a list":    {sites, wharf("ocp-4.16", dayZero("{kind: List, items: [{kind: List, items: [{apiVersion: v1, kind: Namespace, metadata: {name: web}}]}]}")), "", []string{"has Namespace web "}},
		"no object":           {sites, wharf("ocp-4.16", dayZero("name: a")), "", []string{"site.yaml:22:", "not a Kubernetes object"}},
		"an invalid manifest": {sites, wharf("ocp-4.16", dayZero("{apiVersion: v1, kind: Namespace, metadata: {name: A_b}}")), "", []string{"site.yaml:22: a cluster refuses Namespace A_b"}},
		"one of a SiteConfig": {sites, siteConfig, "{apiVersion: v1, kind: Namespace, metadata: {name: A_b}}", []string{"site.yaml:10: a cluster refuses Namespace A_b"}},
		"an operator's kind":  {sites, wharf("ocp-4.16", dayZero(ptp)), "", []string{"site.yaml:22 error=false The SNO does not serve ptp.openshift.io/v1 PtpConfig", "!has PtpConfig"}},
		"a kind that is off":  {sites, wharf("ocp-4.16", least, dayZero(operatorHub)), "", []string{"error=true The site turns the capability marketplace off", "!has OperatorHub"}},
		"no namespace":        {sites, wharf("ocp-4.16", dayZero("{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: web}}")), "", []string{"error=true The SNO has no namespace", "!has Namespace web "}},

		"objects win": {given, "", "{apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {name: cluster}, spec: {profile: Low}}", []string{`"spec":{"profile":"Low"}`, "!mastersSchedulable"}},
		"what they lack": {given, "", "{apiVersion: example.net/v1, kind: Cell, metadata: {name: '${cluster}', namespace: radio}, spec: {run: '${id}'}}", []string{
			"Nothing provides the kind Cell", "given Namespace radio", "has CustomResourceDefinition cells.example.net", "has Cell radio/edge00001", "${id}",
		}},
		"defaults":          {given, "", "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {k: v}}", []string{"has Secret default/a", `"k":"dg=="`, "went into the namespace default"}},
		"a refused Secret":  {given, "", "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {k: hunter-2}}", []string{"objects.yaml:1: a cluster refuses Secret a", "!hunter"}},
		"a misspelt kind":   {given, "", "{apiVersion: v1, kind: Configmap, metadata: {name: a}}", []string{"objects.yaml:1:", "did you mean v1 ConfigMap"}},
		"an empty file":     {given, "", "", []string{"holds no object"}},
		"a ClusterVersion":  {given + ", version: 4.18", "", fmt.Sprintf(at418, ""), []string{"version=4.18.2; off=[];"}},
		"another version":   {given + ", version: 4.18.20", "", fmt.Sprintf(at418, ""), []string{"objects.yaml:1:", "is at 4.18.2, and the group edge has the version 4.18.20"}},
		"its capabilities":  {given, "", fmt.Sprintf(at418, ", capabilities: {enabledCapabilities: [Ingress, Console]}"), []string{"has Namespace openshift-console ", "!has Namespace openshift-marketplace "}},
		"one of a kind off": {sites + ", objects: [objects.yaml]", wharf("ocp-4.16", least), operatorHub, []string{"The capability marketplace is off", "!has OperatorHub"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := shaped(t, c.group, c.site, c.objects)
			said, _, _ := strings.Cut(got, "\nhas ")
			for _, want := range c.want {
				if text, absent := strings.CutPrefix(want, "!"); strings.Contains(got, text) == absent {
					t.Errorf("want %q in:\n%s", want, said)
				}
			}
		})
	}
}

func TestClustersShareWhatTheyHaveInCommon(t *testing.T) {
	t.Parallel()
	site := wharf("ocp-4.16", dayZero("{apiVersion: v1, kind: Namespace, metadata: {name: web}}"))
	other := jetty(site)
	for _, group := range []string{"sites: sites", "count: 2, pattern: sites/a.yaml", "count: 2, version: 4.19.1"} {
		p, err := load(t, Options{}, "s.yaml", testkit.Scenario("fleet: [{name: edge, "+group+"}]"), "sites/a.yaml", site, "sites/b.yaml", other)
		testkit.Check(t, err)
		if first := installOf(&p.Members[0]); first == nil || first != installOf(&p.Members[1]) {
			t.Errorf("with %s the clusters share no install", group)
		}
	}
}

func TestWhatIsAssumedOfAPatternCitesItsOwnFile(t *testing.T) {
	t.Parallel()
	sound := wharf("ocp-4.16")
	misnamed := strings.Replace(sound, "hostName: wharf.example.net", "hostName: Wharf_1", 1)
	fleet := "fleet: [{name: a, count: 1, pattern: a.yaml}, {name: b, count: 1, pattern: b.yaml}]"
	p, err := load(t, Options{}, "s.yaml", testkit.Scenario(fleet), "a.yaml", sound, "b.yaml", misnamed)
	testkit.Check(t, err)
	var cited []string
	for _, s := range p.Supplied {
		if strings.Contains(s.Message, "No Node could have the hostName") {
			cited = append(cited, fmt.Sprint(s))
		}
	}
	if len(cited) != 1 || !strings.Contains(cited[0], "b.yaml") || strings.Contains(cited[0], "a.yaml") {
		t.Errorf("got %q", cited)
	}
}

func TestLoadTimeChecksKnowEachGroupsShape(t *testing.T) {
	t.Parallel()
	const placement = `{apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, metadata: {name: p, namespace: ztp}, spec: {predicates: [{requiredClusterSelector: {
  claimSelector: {matchExpressions: [{key: rack.example.net, operator: Exists}]},
  celSelector: {celExpressions: ['managedCluster.status.capacity["example.net/fec"] != "0"']}}}]}}
---
`
	const objects = `{apiVersion: cluster.open-cluster-management.io/v1alpha1, kind: ClusterClaim, metadata: {name: rack.example.net}, spec: {value: r7}}
---
{apiVersion: v1, kind: Node, metadata: {name: du}, status: {capacity: {example.net/fec: "1"}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: radio}}`
	forbids := testkit.Policy{Name: "none", Objects: []string{"{apiVersion: v1, kind: Pod, metadata: {namespace: radio}}"}}
	remarks := func(p *plan.Plan) string { return fmt.Sprint(p.Remarks) }
	policies := placement + strings.ReplaceAll(forbids.String(), "musthave", "mustnothave")
	without, err := load(t, Options{}, "s.yaml", testkit.Scenario("policies: [p.yaml]"), "p.yaml", policies)
	testkit.Check(t, err)
	fleet := "fleet: [{name: a, count: 1}, {name: b, count: 1, objects: [o.yaml]}, {name: c, count: 1}]"
	with, err := load(t, Options{}, "s.yaml", testkit.Scenario("policies: [p.yaml]", fleet), "p.yaml", policies, "o.yaml", objects)
	testkit.Check(t, err)
	for _, text := range []string{"rack.example.net", "CEL expression", `namespace "radio"`} {
		if !strings.Contains(remarks(without), text) || strings.Contains(remarks(with), text) {
			t.Errorf("%s: stock SNOs give %s\nand those with objects %s", text, remarks(without), remarks(with))
		}
	}
}
