package tuned

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

const (
	forMaster = "machineConfigLabels: {" + machine.RoleLabel + ": master}"
	forWorker = "machineConfigLabels: {" + machine.RoleLabel + ": worker}"
	byNode    = "match: [{label: node-role.kubernetes.io/master}]"

	includesDU = `[main]\ninclude=openshift-node-performance-du`
)

// tunedText defines the profile of its own name.
func tunedText(name, data, recommend string) string {
	const format = `{apiVersion: tuned.openshift.io/v1, kind: Tuned, metadata: {name: %s, namespace: %s}, spec: {profile: [{name: %[1]s, data: "%[3]s"}], recommend: [%s]}}`
	return fmt.Sprintf(format, name, Namespace, data, recommend)
}

func recommended(name, data string, priority int, target string) string {
	return tunedText(name, data, fmt.Sprintf("{profile: %s, priority: %d, %s}", name, priority, target))
}

func profileText(name, role string) string {
	const format = "{apiVersion: performance.openshift.io/v2, kind: PerformanceProfile, metadata: {name: %s}, spec: {cpu: {reserved: '0', isolated: 1-3}, nodeSelector: {node-role.kubernetes.io/%s: ''}}}"
	return fmt.Sprintf(format, name, role)
}

func poolText(name string) string {
	const format = "{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfigPool, metadata: {name: %s, labels: {%[1]s: ''}}, " +
		"spec: {machineConfigSelector: {matchLabels: {%s: %[1]s}}, nodeSelector: {matchLabels: {node-role.kubernetes.io/%[1]s: ''}}}}"
	return fmt.Sprintf(format, name, machine.RoleLabel)
}

// settled returns a cluster with the stock pools, a master node and the objects, once the operator has done its work.
func settled(t *testing.T, objects ...string) *kube.Store {
	t.Helper()
	cluster := kube.NewStore(nil)
	put := func(o *kube.Object) {
		for _, kind := range []*kube.Kind{api.Node, api.MachineConfig, api.MachineConfigPool, machine.KubeletConfig, PerformanceProfile, Tuned, Profile, RuntimeClass} {
			if kind.Describes(o.APIVersion, o.Kind) {
				cluster.Apply(kube.Change{Kind: kind, Old: cluster.Get(kind, o.Key()), New: o})
			}
		}
	}
	put(api.Node.New("", "sno1").WithLabels(map[string]string{"node-role.kubernetes.io/master": ""}).WithAnnotations(map[string]string{api.DaemonState: machine.Done}))
	for _, text := range append(objects, poolText(machine.Master), poolText(machine.Worker)) {
		put(testkit.Objects(t, text)[0])
	}
	for _, write := range WorkOn(cluster, clock.Epoch).Prompt {
		put(write.Object)
	}
	for _, write := range WorkOn(cluster, clock.Epoch).Tuned {
		put(write.Object)
	}
	return cluster
}

func TestWhichTuningIsIgnored(t *testing.T) {
	t.Parallel()
	du, group := profileText("du", "master"), recommended("group", includesDU, 19, forMaster)
	const boots = `[bootloader]\ncmdline=quiet`
	quiet := "{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: a, labels: {" + machine.RoleLabel + ": master}}, spec: {kernelArguments: [quiet]}}"
	for name, c := range map[string]struct {
		objects []string
		want    string
	}{
		"a patch of the profile":      {[]string{du, group}, ""},
		"another namespace":           {[]string{du, strings.Replace(group, Namespace, "default", 1)}, "group elsewhere"},
		"for workers":                 {[]string{du, recommended("p", includesDU, 19, forWorker)}, "p unmatched [worker]"},
		"for workers, with arguments": {[]string{recommended("p", boots, 19, forWorker)}, "p unmatched [worker] lacks 50-nto-master"},
		"for a site, but of workers":  {[]string{du, group, recommended("site", `[main]\ninclude=group`, 18, forWorker)}, "site unmatched [worker]"},
		"for a label that is absent":  {[]string{recommended("p", "", 19, "match: [{label: cell}]")}, "p unmatched"},
		"for Pods":                    {[]string{recommended("p", "", 19, "match: [{label: app, type: pod}]")}, ""},
		"a twin by name":              {[]string{du, group, recommended("group-worker", "", 19, forWorker)}, ""},
		"a twin by content":           {[]string{du, group, recommended("p", includesDU, 19, "match: [{label: node-role.kubernetes.io/worker}]")}, ""},
		"a worker profile's patch":    {[]string{du, profileText("w", "worker"), recommended("p", `[main]\ninclude=openshift-node-performance-w`, 19, forWorker)}, ""},
		"behind the profile":          {[]string{du, recommended("p", includesDU, 21, forMaster)}, "p outranked by du"},
		"level, and later by name":    {[]string{du, recommended("p", includesDU, 20, forMaster)}, "p tied by du"},
		"level, and first by name":    {[]string{du, recommended("a", includesDU, 20, forMaster)}, ""},
		"behind OpenShift's":          {[]string{recommended("p", "", 31, forMaster)}, "p outranked"},
		"level with OpenShift's":      {[]string{recommended("p", "", 30, forMaster)}, "p tied"},
		"level, and before default":   {[]string{recommended("a", "", 30, forMaster)}, ""},
		"a site's over a group's":     {[]string{du, group, recommended("site", includesDU, 18, forMaster)}, ""},
		"two of the user's level":     {[]string{du, group, recommended("site", includesDU, 19, forMaster)}, "site tied by group"},
		"level, and included":         {[]string{du, group, recommended("a", `[main]\ninclude=group`, 19, forMaster)}, ""},
		"named by nothing":            {[]string{du, group, tunedText("part", "", "")}, "part unnamed"},
		"named by a loser":            {[]string{recommended("p", `[main]\ninclude=part`, 31, forMaster), tunedText("part", "", "")}, "p outranked"},
		"named by a function":         {[]string{recommended("p", `[main]\ninclude=part-${f:exec:uname}`, 19, forMaster), tunedText("part-linux", "", "")}, ""},
		"named by OpenShift's":        {[]string{tunedText("provider-aws", "", "")}, ""},
		"named with a slip":           {[]string{recommended("p", `[main]\ninclude=prat`, 19, forMaster), tunedText("part", "", "")}, ""},
		"recommends another name":     {[]string{tunedText("p", "", "{profile: other, priority: 19, "+byNode+"}")}, "p unnamed lacks 50-nto-master"},
		"a real cluster's own":        {[]string{du, recommended("default", "", 30, byNode), tunedText("rendered", "", "")}, ""},
		"by match, with arguments":    {[]string{du, recommended("p", includesDU, 19, byNode)}, "p chosenByNode lacks 50-nto-master"},
		"by match, without any":       {[]string{recommended("p", "", 19, byNode)}, ""},
		"by match, given elsewhere":   {[]string{quiet, recommended("p", boots, 19, byNode)}, ""},
		"leaves the profile out":      {[]string{du, recommended("p", "", 19, forMaster)}, "du displaced by p lacks 50-nto-master"},
	} {
		cluster := settled(t, c.objects...)
		node := machine.Nodes(cluster)[0]
		var got []string
		for _, found := range Ignored(cluster, node, machine.PoolOf(cluster, node)) {
			got = append(got, found.Object.Name, string(found.Why))
			if found.By.Name != "" {
				got = append(got, "by", found.By.Name)
			}
			if found.Pools != nil {
				got = append(got, fmt.Sprint(found.Pools))
			}
			for _, config := range found.Makes {
				got = append(got, "lacks", config.Name)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAProfileThatNothingDefines(t *testing.T) {
	t.Parallel()
	for include, want := range map[string]struct{ missing, meant, maker string }{
		"radio-common":                       {},
		"radio-comon":                        {"radio-comon", "radio-common", ""},
		"cpu-partitoning":                    {"cpu-partitoning", "cpu-partitioning", ""},
		"openshift-node-perforrmance-du":     {"openshift-node-perforrmance-du", "openshift-node-performance-du", ""},
		"openshift-node-performance-other":   {"openshift-node-performance-other", "", ""},
		"openshift-node-performance-lost":    {"openshift-node-performance-lost", "", "lost"},
		"openshift-node-performance-rt-lost": {"openshift-node-performance-rt-lost", "", "lost"},
		"-radio-comon":                       {},
		"radio-common2":                      {},
		"oracle":                             {}, // the node's own, which the profile oracles builds on
	} {
		cluster := settled(t, profileText("du", "master"), profileText("lost", "radio"),
			recommended("oracles", `[main]\ninclude=`+include, 19, forMaster), tunedText("radio-common", "", ""))
		tuneds, node := liveTuneds(cluster), machine.Nodes(cluster)[0]
		pool := machine.PoolOf(cluster, node)
		lack, maker := LackOn(cluster, node.Name), ""
		if lack.Maker != nil {
			maker = lack.Maker.Name
		}
		missing := choose(tuneds, node, pool).outcome(tuneds, node, pool).missing
		if missing != want.missing || lack.Meant != want.meant || maker != want.maker {
			t.Errorf("%s: it misses %q, for %q, of %q; want %+v", include, missing, lack.Meant, maker, want)
		}
	}
}

func TestTheKubeletAnnotationMustFitTheKubelet(t *testing.T) {
	t.Parallel()
	for annotation, want := range map[string]string{
		`{"maxPods": 300}`:               "",
		`{"systemReserved": {"cpu": 1}}`: "",
		`{"maxPods": "lots"}`:            "ComponentCreationFailed",
		`{"maxPods": 300`:                "ComponentCreationFailed",
	} {
		cluster := settled(t, strings.Replace(profileText("du", "master"), "name: du", "name: du, annotations: {"+kubeletAnnotation+": '"+annotation+"'}", 1))
		if got := TroubleOf(cluster, cluster.List(PerformanceProfile, "")[0]); got.Reason != want {
			t.Errorf("%s: got %+v, want %q", annotation, got, want)
		}
	}
}
