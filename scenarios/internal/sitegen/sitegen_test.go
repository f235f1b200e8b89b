package sitegen

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

const harbour = `apiVersion: ran.openshift.io/v2
kind: SiteConfig
metadata: {name: coast}
spec:
  baseDomain: example.com
  pullSecretRef: {name: pull}
  clusterImageSetNameRef: 4.20
  clusters:
    - clusterName: harbour
      clusterLabels: {common: true, empty: , release: 4.20}
      #cluster
      nodes:
        - hostName: harbour.example.com
          bmcAddress: redfish://192.0.2.1/1
          bmcCredentialsName: {name: bmc}
          bootMACAddress: 00:00:5e:00:53:01
          #node
`

func machineConfig(name, argument string) string {
	return fmt.Sprintf("kind: MachineConfig\nmetadata: {name: %s, labels: {%s: master}}\nspec: {kernelArguments: [%s]}\n", name, roleLabel, argument)
}

var folder = map[string]string{
	"image/a.yaml":  machineConfig("a", "one"),
	"image/b.yaml":  machineConfig("b", "two"),
	"image/.hidden": "not: [yaml",
	"image/disk.yaml.tmpl": `{{ range .Data.Nodes }}{{ range .DiskPartition }}{{ range .Partitions }}
{kind: MachineConfig, metadata: {name: "{{ $.Role }}-{{ .Label }}-{{ .FileSystemFormat }}-{{ .MountFileName }}"}}{{ end }}{{ end }}{{ end }}`,
	"image/workload/03-workload-partitioning.yaml": "{kind: MachineConfig, metadata: {name: pin-$mcp}, spec: {crio: $crio, kubelet: $k8s}}",
	"image/workload/crio.conf":                     "crio $cpuset",
	"image/workload/kubelet.conf":                  "kubelet $cpuset",
	"own/c.yaml":                                   machineConfig("c", "three"),
	"clash/a.yaml":                                 machineConfig("a", "mine"),
	"double/d.yaml":                                machineConfig("first", "x") + "---\n" + machineConfig("second", "y"),
	"prose/README":                                 "Some words.",
	"addons.yaml":                                  "{kind: KlusterletAddonConfig, spec: {policyController: {enabled: false}}}",
	"cluster.yaml":                                 `{kind: ManagedCluster, metadata: {labels: {site: "{{ .Cluster.ClusterName }}"}}}`,
}

func convert(t *testing.T, withImage bool, pairs ...string) ([]manifest.Manifest, error) {
	t.Helper()
	in := Input{Dir: t.TempDir()}
	for name, text := range folder {
		path := filepath.Join(in.Dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	in.SourceCRs = func(string) string {
		if withImage {
			return filepath.Join(in.Dir, "image")
		}
		return ""
	}
	documents, err := yamlfile.Parse("site.yaml", []byte(strings.NewReplacer(pairs...).Replace(harbour)))
	if err != nil {
		t.Fatal(err)
	}
	return Convert(documents[0], in)
}

func converted(t *testing.T, withImage bool, pairs ...string) []manifest.Manifest {
	t.Helper()
	all, err := convert(t, withImage, pairs...)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestAClusterBecomesAnInstance(t *testing.T) {
	all := converted(t, true, "#node", "ironicInspect: enabled", "#cluster", strings.Join([]string{
		"serviceNetwork: [172.30.0.0/16]", "apiVIP: 192.0.2.5", "siteConfigMap: {data: {vlan: 140}}", "crSuppression: [InfraEnv, BareMetalHost]",
	}, "\n      "), "  clusters:", "  crAnnotations: {add: {BareMetalHost: {rack: 7}}}\n  clusters:")
	var refs []string
	for _, m := range all {
		refs = append(refs, m.Ref().String())
	}
	if got, want := strings.Join(refs, ", "), "Namespace harbour, ConfigMap harbour/harbour, ConfigMap ztp-site/ztp-site-harbour, ClusterInstance harbour/harbour"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	testkit.Contains(t, string(all[2].Rest.JSON()), `"vlan":"140"`)
	instance := all[3]
	spec := string(instance.Spec.JSON())
	testkit.Contains(t, spec, `"clusterImageSetNameRef":"4.20"`, `"ManagedCluster":{"common":"true","empty":"","release":"4.20"}`, `"serviceNetwork":[{"cidr":"172.30.0.0/16"}]`,
		`"apiVIPs":["192.0.2.5"]`, `"clusterType":"SNO"`, `"extraManifestsRefs":[{"name":"harbour"}]`, `"BareMetalHost":{"rack":"7"}`, `"suppressedManifests":["InfraEnv"]`)
	if strings.Contains(spec, "ironicInspect") || instance.Unquoted != nil {
		t.Errorf("a hub would refuse %s, unquoted at %v", spec, instance.Unquoted)
	}
	if at := instance.Locate("spec", "nodes", 0, "bootMACAddress").String(); at != "site.yaml:20" {
		t.Errorf("the MAC is at %s", at)
	}
}

func TestExtraManifests(t *testing.T) {
	for name, c := range map[string]struct {
		noImage                 bool
		cluster, node, want, in string
	}{
		"the defaults":  {want: "a.yaml b.yaml", in: Generated},
		"a path":        {cluster: "extraManifestPath: own", want: "a.yaml b.yaml c.yaml"},
		"search paths":  {cluster: "extraManifests: {searchPaths: [own, clash]}", want: "a.yaml c.yaml"},
		"the last wins": {cluster: "extraManifests: {searchPaths: [image, clash]}", want: "a.yaml b.yaml", in: "mine"},
		"exclude":       {cluster: "extraManifests: {filter: {exclude: [a.yaml]}}", want: "b.yaml"},
		"include":       {cluster: "extraManifests: {filter: {inclusionDefault: Exclude, include: [a.yaml]}}", want: "a.yaml"},
		"merged":        {cluster: "mergeDefaultMachineConfigs: true\n      extraManifestPath: own", want: "c.yaml predefined-extra-manifests-master.yaml", in: "- one\n    - two"},
		"a cpuset":      {node: "cpuset: 0-1", want: "03-master-workload-partitioning.yaml a.yaml b.yaml", in: base64.StdEncoding.EncodeToString([]byte("crio 0-1"))},
		"a template": {
			node: "diskPartition: [{device: /dev/sda, partitions: [{mount_point: /var/images, start: 30000, size: 9}]}]",
			want: "a.yaml b.yaml master-disk.yaml", in: "master-var-images-xfs-var-images.mount",
		},
		"no image":           {noImage: true, cluster: "extraManifests: {filter: {exclude: [unknown.yaml]}}", want: marketplaceFile, in: "openshift-marketplace"},
		"no image, filtered": {noImage: true, cluster: "extraManifests: {filter: {exclude: [" + marketplaceFile + "]}}"},
	} {
		t.Run(name, func(t *testing.T) {
			data := kube.Map(converted(t, !c.noImage, "#cluster", c.cluster, "#node", c.node)[1].Field("data"))
			if got := strings.Join(kube.Keys(data), " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			testkit.Contains(t, fmt.Sprint(data), c.in)
		})
	}
}

func TestOverridesThatDecideWhoGetsWhat(t *testing.T) {
	all := converted(t, true, "#cluster", "crTemplates: {KlusterletAddonConfig: addons.yaml, ManagedCluster: cluster.yaml}")
	testkit.Contains(t, string(all[2].Spec.JSON()), `"ManagedCluster":{"site":"harbour"}`, `"suppressedManifests":["KlusterletAddonConfig"]`)
}

func TestNotes(t *testing.T) {
	for want, pairs := range map[string][]string{
		`rejected site.yaml:17 A SiteConfig has no field "spec.clusters[].nodes[].bootmode", so the generator ignores it. Did you mean "bootMode"?`: {"#node", "bootmode: legacy"},
		"rejected site.yaml:11 A SiteConfig of ran.openshift.io/v1 makes no ConfigMap":                                                              {"/v2", "/v1", "#cluster", "siteConfigMap: {name: a}"},
		"rejected site.yaml:11 Beside searchPaths":                                                                                                  {"#cluster", "extraManifestPath: own\n      extraManifests: {searchPaths: []}"},
		"d.yaml:5 The SiteConfig generator keeps only":                                                                                              {"#cluster", "extraManifestPath: double"},
		"unmodelled site.yaml:11 Of the crTemplates entry":                                                                                          {"#cluster", "crTemplates: {ManagedCluster: cluster.yaml}"},
		"unmodelled site.yaml:10 The label accelerated":                                                                                             {"common: true", "accelerated-ztp: full"},
		"ignores it. Remove it. Only the first":                                                                                                     {"#cluster", "clusterType: sno"},
		"several masters":                                                                                                                           {"#node", "diskPartition: [{device: a}]\n        - {hostName: b}"},
		"Give --source-crs.":                                                                                                                        nil,
	} {
		all := converted(t, false, pairs...)
		var text strings.Builder
		for _, note := range all[len(all)-1].Notes {
			fmt.Fprintln(&text, note.Class, note.At, note.Message, note.Try)
		}
		testkit.Contains(t, text.String(), want)
	}
}

func TestRefusals(t *testing.T) {
	for want, pairs := range map[string][]string{
		"site.yaml:1: a SiteConfig has no apiVersion":           {"/v2", "/v3"},
		"site.yaml:8: this SiteConfig has no spec.clusters":     {"clusters:", "cluster:"},
		"site.yaml:9: missing cluster name":                     {"clusterName: harbour", "networkType: OVNKubernetes"},
		"site.yaml:10: repeated cluster name":                   {"  clusters:", "  clusters:\n    - {clusterName: harbour, nodes: [{}]}"},
		"site.yaml:9: clusterImageSetNameRef cannot be empty":   {"Ref: 4.20", "Ref:"},
		"site.yaml:12: the number of masters":                   {"#node", "role: worker"},
		"site.yaml:17: ironicInspect must be":                   {"#node", "ironicInspect: off"},
		"site.yaml:17: a partition needs":                       {"#node", "diskPartition: [{partitions: [{mount_point: /a, start: 1, size: 1}]}]"},
		"site.yaml:11: cpuPartitioningMode":                     {"#cluster", "cpuPartitioningMode: All"},
		"site.yaml:11: installConfigOverrides is not":           {"#cluster", "installConfigOverrides: '{a}'"},
		"serviceNetwork: want a list":                           {"#cluster", "serviceNetwork: 172.30.0.0/16"},
		"site.yaml:11: the pre-defined extra manifest a.yaml":   {"#cluster", "extraManifestPath: clash"},
		"site.yaml:11: cannot read the extra manifests":         {"#cluster", "extraManifestPath: nowhere"},
		"README:1: this file is among the extra manifests":      {"#cluster", "extraManifestPath: prose"},
		`site.yaml:11: exclude names "a.yml"`:                   {"#cluster", "extraManifests: {filter: {exclude: [a.yml]}}"},
		"the include list cannot have entries":                  {"#cluster", "extraManifests: {filter: {include: [a.yaml]}}"},
		`site.yaml:17: crTemplates cannot override "InfraEnv"`:  {"#node", "crTemplates: {InfraEnv: addons.yaml}"},
		"site.yaml:11: the template for InfraEnv has the kind ": {"#cluster", "crTemplates: {InfraEnv: addons.yaml}"},
		"site.yaml:11: cannot read ":                            {"#cluster", "biosConfigRef: {filePath: nowhere}"},
	} {
		_, err := convert(t, true, pairs...)
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}
