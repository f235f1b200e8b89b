package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

// planned is what a plan left.
type planned struct {
	*result.Plan
	dir, text string
}

// wantPlan runs a plan, which must exit with the code.
func wantPlan(t *testing.T, code int, args ...string) planned {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "plan")
	got, out, errOut := snosim(t, append([]string{"plan", "--out", dir}, args...)...)
	if got != code {
		t.Fatalf("exit code %d, want %d\n%s%s", got, code, out, errOut)
	}
	text := testkit.Read(t, dir, "plan.md")
	t.Log(text)
	return planned{savedResult(dir).Plan, dir, text}
}

// wantCounts checks the clusters that changed, stayed as they were, and stalled.
func (p planned) wantCounts(t *testing.T, changed, unchanged, stalled int) {
	t.Helper()
	if p.Changed != changed || p.Unchanged != unchanged || p.Stalled != stalled {
		t.Errorf("%d changed, %d unchanged, %d stalled; want %d, %d, %d", p.Changed, p.Unchanged, p.Stalled, changed, unchanged, stalled)
	}
}

func (p planned) wantChanges(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, c := range p.Changes {
		got = append(got, fmt.Sprintf("%s %s: %s > %s on %d, reboot %t", c.Object, c.Field, c.From, c.To, c.Clusters, c.Reboot))
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the changes are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// revisions writes a scenario of three clusters with the old policies, and returns the arguments for a plan to the new ones.
func revisions(t *testing.T, old, next string, scenario ...string) []string {
	t.Helper()
	dir := testkit.Folder(t, "scenario.yaml", testkit.Scenario(append(scenario, "policies: [old]")...), "old/policies.yaml", old, "new/policies.yaml", next)
	return []string{filepath.Join(dir, "scenario.yaml"), "--to", filepath.Join(dir, "new")}
}

func waved(name string, objects ...string) string {
	return testkit.Policy{Name: name, Wave: "1", Objects: objects}.String()
}

func setting(value string) string { return waved("settings", testkit.ConfigMap("settings", value)) }

func ownCGU(name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: ran.openshift.io/v1alpha1, kind: ClusterGroupUpgrade, metadata: {name: %s, namespace: ztp}, spec: {%s}}\n", name, spec)
}

const (
	wholeFleet = `clusterLabelSelectors: [{matchLabels: {common: "true"}}], remediationStrategy: {maxConcurrency: 1, timeout: 60}, `
	// homeless is an object that no cluster can be given.
	homeless = `{apiVersion: v1, kind: ConfigMap, metadata: {name: lost, namespace: nowhere}}`
)

func TestPlansOfChangesToTheDUProfile(t *testing.T) {
	t.Parallel()
	_, profile, _ := snosim(t, "render", "du-current")
	plan := func(t *testing.T, edits ...string) planned {
		t.Helper()
		t.Parallel()
		edited := strings.NewReplacer(edits...).Replace(profile)
		if edited == profile {
			t.Fatal("the profile has no such text")
		}
		return wantPlan(t, 0, "du-current", "--clusters", "4", "--window", "2h", "--to", testkit.Folder(t, "copy.yaml", edited))
	}
	t.Run("one site's value", func(t *testing.T) {
		p := plan(t, `sno00001-qos: "5"`, `sno00001-qos: "6"`)
		p.wantCounts(t, 1, 3, 0)
		p.wantChanges(t, "SriovNetwork openshift-sriov-network-operator/fronthaul spec.vlanQoS: 5 > 6 on 1, reboot false")
		testkit.Contains(t, p.text, "## PASSED: 1 of 4 clusters changes, with no reboot\n", "no reboot: sno00001\n", "within the window of 2h")
	})
	t.Run("the CPU sets", func(t *testing.T) {
		p := plan(t, "isolated: 2-7", "isolated: 4-7", "reserved: 0-1", "reserved: 0-3")
		p.wantCounts(t, 4, 0, 0)
		p.wantChanges(t, "PerformanceProfile du spec.cpu.isolated: 2-7 > 4-7 on 4, reboot true", "PerformanceProfile du spec.cpu.reserved: 0-1 > 0-3 on 4, reboot true")
		testkit.Contains(t, p.text, "## PASSED: 4 of 4 clusters change, with 1 to 2 reboots each\n", "for `PerformanceProfile du`, on 4 clusters")
		if p.Reboots != 2 || p.Seconds < 300 {
			t.Errorf("%d reboots in %v s", p.Reboots, p.Seconds)
		}
	})
	t.Run("a mirror", func(t *testing.T) {
		p := plan(t, "registry.example.com/operators", "mirror.example.com/operators")
		p.wantCounts(t, 4, 0, 0)
		testkit.Contains(t, p.text, "## PASSED with 1 new warning: 4 of 4 clusters change, with no reboot\n", "mirror.example.com/operators", "kept entries that it does not ask for")
	})
	t.Run("an operator's channel", func(t *testing.T) {
		p := plan(t, "stable-6.4", "stable-6.5")
		p.wantChanges(t,
			"Subscription openshift-logging/logging spec.channel: stable-6.4 > stable-6.5 on 4, reboot false",
			"Subscription openshift-logging/logging status.installedCSV: cluster-logging.v6.4.0 > cluster-logging.v6.5.0 on 4, reboot false")
		testkit.Contains(t, p.text, "common-subscriptions-policy needs more than one CGU")
	})
	t.Run("a comment", func(t *testing.T) {
		p := plan(t, "kind: ConfigMap\n", "kind: ConfigMap # of the radio team\n")
		p.wantCounts(t, 0, 4, 0)
		p.wantChanges(t)
		testkit.Contains(t, p.text, "## PASSED: no cluster changes\n", "The hub gets the same objects from both.")
	})
}

func TestPlanShowsEachClustersOwnValues(t *testing.T) {
	t.Parallel()
	object := func(data string) string {
		return waved("settings", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}, data: {"+data+"}}")
	}
	p := wantPlan(t, 0, revisions(t, object("host: old, id: old"), object(`host: '{{ fromClusterClaim "name" }}.example.com', id: '{{hub .ManagedClusterName | trunc -1 hub}}th'`))...)
	p.wantChanges(t,
		"ConfigMap default/settings data.host: old > <cluster>.example.com on 3, reboot false",
		"ConfigMap default/settings data.id: old > 1th on 1, reboot false",
		"ConfigMap default/settings data.id: old > 2th on 1, reboot false",
		"ConfigMap default/settings data.id: old > 3th on 1, reboot false")
	testkit.Contains(t, p.text, "### 3 clusters, no reboot", "`1th` on `sno00001`; values vary")
}

func TestPlanTellsWhatLeavesThePolicies(t *testing.T) {
	t.Parallel()
	const twoKeys = `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}, data: {key: a, other: b}}`
	pruned := testkit.Policy{Name: "pruned", Enforce: true, Objects: []string{testkit.ConfigMap("pruned", "a")}, Config: "pruneObjectBehavior: DeleteAll"}.String()
	old := waved("settings", twoKeys) + waved("dropped", testkit.ConfigMap("stays", "a"), testkit.ConfigMap("moves", "a")) + pruned
	p := wantPlan(t, 0, revisions(t, old, setting("a")+waved("added", testkit.ConfigMap("moves", "a"), testkit.ConfigMap("fresh", "b")))...)
	p.wantChanges(t, "ConfigMap default/fresh data.key: (absent) > b on 3, reboot false", "ConfigMap default/pruned : (present) > (absent) on 3, reboot false")
	left := []result.LeftBehind{{Object: "ConfigMap default/settings", Field: "data.other", Clusters: 3}, {Object: "ConfigMap default/stays", Clusters: 3}}
	if !reflect.DeepEqual(p.Left, left) {
		t.Errorf("left: %+v", p.Left)
	}
	testkit.Contains(t, p.text, "`ztp.added` is new on 3 clusters", "`ztp.dropped` is taken off 3 clusters", "`ConfigMap default/fresh` (new)")
}

func TestPlanVerdicts(t *testing.T) {
	t.Parallel()
	enforced := func(value string) string {
		return testkit.Policy{Name: "settings", Enforce: true, Objects: []string{testkit.ConfigMap("settings", value)}}.String()
	}
	unwaved := testkit.Policy{Name: "later", Objects: []string{testkit.ConfigMap("later", "a")}}.String()
	unplaced := testkit.Policy{Name: "idle", Objects: []string{homeless}, Unplaced: true}.String()
	informOnly := testkit.Policy{Name: "settings", Wave: "1", Objects: []string{testkit.ConfigMap("other", "a")}, Config: "remediationAction: InformOnly"}.String()
	for name, c := range map[string]struct {
		old, next                         string
		scenario, flags                   []string
		code, changed, unchanged, stalled int
		says                              []string
	}{
		"an enforced policy needs no CGU": {old: enforced("a"), next: enforced("b"), changed: 3},
		"batches": {
			old: setting("a"), next: setting("b"), flags: []string{"--max-concurrency", "2"}, changed: 3,
			says: []string{"on 3 clusters, 2 at a time, with no canary and a timeout of 8h"},
		},
		"the release that copies policies": {old: setting("a"), next: setting("b"), scenario: []string{"release: acm-2.7"}, changed: 3},
		"a missed window": {
			old: setting("a"), next: setting("b"), flags: []string{"--window", "10s"}, code: 1, changed: 3,
			says: []string{"## FAILED: the change misses its window", "and the window is 10s"},
		},
		"a stall": {
			old: setting("a"), next: setting("a") + waved("broken", homeless), code: 1, stalled: 3,
			says: []string{"## FAILED: the change stalls on 3 of 3 clusters", "nowhere", "new/policies.yaml:"},
		},
		"a stall after the scenario's deadline": {
			old: setting("a"), next: setting("a") + waved("broken", homeless), scenario: []string{"deadline: 20m"}, code: 1, stalled: 3,
			says: []string{"nowhere"},
		},
		"a policy that nothing can enforce": {old: setting("a"), next: informOnly, code: 1, stalled: 3},
		"a policy without a wave": {
			old: setting("a"), next: setting("a") + unwaved, changed: 3, says: []string{"ztp.later only informs and has no wave"},
		},
		"a new error": {
			old: setting("a"), next: setting("a") + unplaced, code: 1, unchanged: 3, says: []string{"## FAILED: the change brings 1 new error", "ztp.idle"},
		},
		"a changed policy that is on no cluster": {
			old: setting("a") + unplaced, next: setting("a") + strings.Replace(unplaced, "nowhere", "elsewhere", 1), unchanged: 3,
			says: []string{"## PASSED, but rehearsed only in part", "Policy ztp.idle is new or changed, and on none of the running clusters"},
		},
		"batches that do not wait for their reboots": {
			old: setting("a"), flags: []string{"--max-concurrency", "1"}, changed: 3, says: []string{"before its node has rebooted for MachineConfig 99-quiet"},
			next: setting("a") + waved("node", "{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, "+
				"metadata: {name: 99-quiet, labels: {machineconfiguration.openshift.io/role: master}}, spec: {kernelArguments: [quiet]}}"),
		},
		"an old error": {old: setting("a") + unplaced, next: setting("b") + unplaced, changed: 3, says: []string{"Left out, as not new: 1 finding."}},
		"an old revision that does not converge": {
			old: waved("broken", homeless), next: waved("broken", homeless) + setting("b"), code: 1,
			says: []string{"## FAILED: the old revision does not converge on 3 of 3 clusters, which is not the change's fault", "### Errors of the old revision", "nowhere"},
		},
		"one cluster that was never installed": {
			old: setting("a"), next: setting("b"), code: 1, changed: 2, says: []string{"does not converge on 1 of 3 clusters"},
			scenario: []string{`fleet: [{name: sno, count: 3, install: assisted}]`, "faults: [{type: install-failed, clusters: sno00002}]"},
		},
		"an expectation about the plan": {
			old: setting("a"), next: setting("b"), scenario: []string{"expect: [plan.changed <= 1, clusters.total == 7]"}, code: 1, changed: 3,
			says: []string{"## FAILED: an expectation is not met", "plan.changed is 3\n\n"},
		},
		"the hub itself": {old: enforced("a"), next: enforced("b"), scenario: []string{"fleet: [{name: local-cluster, install: hub}]"}, changed: 1},
		"a disabled CGU of its own": {
			old: setting("a"), next: setting("b") + ownCGU("march", wholeFleet+"managedPolicies: [settings], enable: false"), changed: 3,
			says: []string{"ClusterGroupUpgrade ztp/march is enabled, and otherwise runs as written"},
		},
		"an enabled CGU of its own": {
			old: setting("a"), next: setting("b") + ownCGU("march", wholeFleet+"managedPolicies: [settings]"), changed: 3,
			says: []string{"it may find that still Compliant"},
		},
		"a CGU that has run before": {
			old:     enforced("a") + unwaved + ownCGU("march", wholeFleet+"managedPolicies: [later]"),
			next:    enforced("a") + strings.Replace(unwaved, "key: 'a'", "key: 'b'", 1) + ownCGU("march", wholeFleet+"managedPolicies: [later], batchTimeoutAction: Abort"),
			changed: 3, says: []string{"has run before, and TALM does not run it again"},
		},
		"a CGU that the change enables": {
			old:  setting("a") + unwaved + ownCGU("march", wholeFleet+"managedPolicies: [later], enable: false"),
			next: setting("a") + unwaved + ownCGU("march", wholeFleet+"managedPolicies: [later], enable: true"), changed: 3,
		},
		"CGUs in the order of their blockers": {
			old: setting("a"), changed: 3,
			next: setting("b") + unwaved + ownCGU("a-second", wholeFleet+"managedPolicies: [later], enable: false, blockingCRs: [{name: b-first, namespace: ztp}]") +
				ownCGU("b-first", wholeFleet+"managedPolicies: [settings], enable: false"),
		},
		"a CGU that leaves clusters out": {
			old: setting("a"), code: 1, changed: 1, stalled: 2, says: []string{"stalls on 2 of 3 clusters", "sno00002, sno00003", "No ClusterGroupUpgrade of the revision takes policy ztp.settings to these clusters"},
			next: setting("b") + ownCGU("march", "clusters: [sno00001], managedPolicies: [settings], remediationStrategy: {maxConcurrency: 1}, enable: false"),
		},
		"a CGU that names no policy there is": {
			old: setting("a"), next: setting("b") + ownCGU("march", wholeFleet+"managedPolicies: [setings], enable: false"), code: 1, stalled: 3,
			says: []string{"setings"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := wantPlan(t, c.code, append(revisions(t, c.old, c.next, c.scenario...), c.flags...)...)
			p.wantCounts(t, c.changed, c.unchanged, c.stalled)
			testkit.Contains(t, p.text, c.says...)
		})
	}
}

func TestPlanMakesAnotherCGUForWhatTheFirstBringsAbout(t *testing.T) {
	t.Parallel()
	follower := testkit.Policy{Name: "follower", Wave: "2", Objects: []string{testkit.ConfigMap("follower", `{{ fromConfigMap "default" "settings" "key" }}`)}}.String()
	p := wantPlan(t, 0, revisions(t, setting("a")+follower, setting("b")+follower)...)
	p.wantChanges(t, "ConfigMap default/follower data.key: a > b on 3, reboot false", "ConfigMap default/settings data.key: a > b on 3, reboot false")
	testkit.Contains(t, p.text, "Another CGU, for what turned NonCompliant later, enforces follower")
}

func TestPlanLeavesOutWhatControllersDerive(t *testing.T) {
	t.Parallel()
	const group = "apiVersion: machineconfiguration.openshift.io/v1"
	next := waved("node", "{"+group+", kind: MachineConfigPool, metadata: {name: master}, spec: {maxUnavailable: 2}}",
		"{"+group+", kind: MachineConfig, metadata: {name: 99-quiet, labels: {machineconfiguration.openshift.io/role: master}}, spec: {kernelArguments: [quiet]}}",
		"{apiVersion: v1, kind: Namespace, metadata: {name: radio}}")
	wantPlan(t, 0, revisions(t, setting("a"), setting("a")+next)...).wantChanges(t,
		"MachineConfig 99-quiet metadata.labels.machineconfiguration.openshift.io/role: (absent) > master on 3, reboot true",
		`MachineConfig 99-quiet spec.kernelArguments: (absent) > ["quiet"] on 3, reboot true`,
		"MachineConfigPool master spec.maxUnavailable: (absent) > 2 on 3, reboot false",
		"Namespace radio : (absent) > (present) on 3, reboot false")
}

func TestPlanOfAPlatformUpgrade(t *testing.T) {
	t.Parallel()
	upgrade := waved("platform", `{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version},
  spec: {channel: stable-4.20, upstream: "https://updates.example.com/graph", desiredUpdate: {version: 4.20.12}},
  status: {history: [{version: 4.20.12, state: Completed}]}}`)
	args := revisions(t, setting("a"), setting("a")+upgrade, "fleet: [{name: sno, count: 2, install: preinstalled, version: 4.20.8}]")
	p := wantPlan(t, 1, append(args, "--window", "20m")...)
	p.wantCounts(t, 2, 0, 0)
	testkit.Contains(t, p.text, "misses its window", "1 reboot each", "`status.history[0].version` | `4.20.8` | `4.20.12`", "is assumed to offer version 4.20.12")
}

func TestPlanOfAnImageBasedUpgrade(t *testing.T) {
	t.Parallel()
	const seed = `seedImageRef: {image: "registry.example.com/seed:4.22.1", version: 4.22.1}, oadpContent: [{name: klusterlet-backup, namespace: openshift-adp}]`
	const group = `{apiVersion: lcm.openshift.io/v1alpha1, kind: ImageBasedGroupUpgrade, metadata: {name: april, namespace: default}, spec: {
  clusterLabelSelectors: [{matchLabels: {common: "true"}}], ibuSpec: {` + seed + `},
  plan: [{actions: [Prep, Upgrade, FinalizeUpgrade], rolloutStrategy: {maxConcurrency: 3, timeout: 90}}]}}`
	stage := testkit.Policy{Name: "prep", Objects: []string{"{apiVersion: lca.openshift.io/v1, kind: ImageBasedUpgrade, metadata: {name: upgrade}, spec: {stage: Prep, " + seed + "}}"}}
	adding := func(objects string, flags ...string) []string {
		dir := testkit.Folder(t, "scenario.yaml", testkit.Scenario("policies: [du-current, lifecycle-agent]"), "added.yaml", objects)
		return append(flags, filepath.Join(dir, "scenario.yaml"), "--to", "du-current", "--to", "lifecycle-agent", "--to", filepath.Join(dir, "added.yaml"))
	}
	p := wantPlan(t, 0, adding(group)...)
	p.wantCounts(t, 3, 0, 0)
	testkit.Contains(t, p.text, "with 1 reboot each", "`status.history[0].version`", "`4.22.1`", "is not read")

	p = wantPlan(t, 1, adding(group, "--set", "faults=[{type: upgrade-failed, clusters: sno00002}]")...)
	testkit.Contains(t, p.text, "stalls on 1 of 3 clusters", "rolled back")

	// The old revision's has run by the time of the change, and goes on with the steps that are appended.
	upgrading := strings.Replace(group, ", FinalizeUpgrade]", "]", 1)
	finalizing := strings.Replace(upgrading, "}}]}}", "}}, {actions: [FinalizeUpgrade], rolloutStrategy: {maxConcurrency: 3, timeout: 30}}]}}", 1)
	p = wantPlan(t, 0, adding(finalizing, "--from", "du-current", "--from", "lifecycle-agent", "--from", testkit.Folder(t, "old.yaml", upgrading))...)
	p.wantChanges(t, "ImageBasedUpgrade upgrade spec.stage: Upgrade > Idle on 3, reboot false")
	testkit.Contains(t, p.text, "## PASSED: 3 of 3 clusters change, with no reboot", "ran once the fleet had converged")

	// A run takes a stage that awaits its CGU for no stall. A plan must not take it for no change.
	p = wantPlan(t, 1, adding(stage.String())...)
	p.wantCounts(t, 0, 0, 3)
	testkit.Contains(t, p.text, "ztp.prep awaits a ClusterGroupUpgrade that the plan cannot guess")
}

func TestAPlansFolderIsARunFolder(t *testing.T) {
	t.Parallel()
	args := append(revisions(t, setting("a"), setting("b")), "--window", "1s")
	p := wantPlan(t, 1, args...)
	saved := testkit.Read(t, p.dir, resultFile)
	testkit.Check(t, os.Remove(filepath.Join(p.dir, "plan.md")))
	if code, _, _ := snosim(t, "report", p.dir); code != 1 || testkit.Read(t, p.dir, "plan.md") != p.text || testkit.Read(t, p.dir, resultFile) != saved {
		t.Errorf("judged again, it exits %d or has other files", code)
	}
	if strings.Contains(saved, "null") {
		t.Errorf("expectations cannot range over a null:\n%s", saved)
	}
	_, out, _ := snosim(t, "explain", p.dir, "sno00002")
	testkit.Contains(t, out, "ClusterGroupUpgrade snosim-plan-1: complete")

	snosim(t, "run", args[0], "--out", p.dir, "--overwrite")
	if exists(filepath.Join(p.dir, "plan.md")) || savedResult(p.dir).Plan != nil {
		t.Error("the plan outlives a run that replaced it")
	}
}

func TestAnInterruptedPlanBlamesNeitherRevision(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	dir := t.TempDir()
	args := append([]string{"plan", "--out", dir}, revisions(t, setting("a"), setting("b"))...)
	// The first line of progress comes when the run has begun.
	code := Main(ctx, Process{Args: args, Out: io.Discard, Err: onWrite(interrupt)})
	text := testkit.Read(t, dir, "plan.md")
	if code != exitInterrupted || !strings.HasPrefix(text, "## INTERRUPTED") || strings.Contains(text, "###") {
		t.Errorf("exit code %d:\n%s", code, text)
	}
}

type onWrite func()

func (do onWrite) Write(text []byte) (int, error) {
	do()
	return len(text), nil
}

func TestPlanRefusesBadInput(t *testing.T) {
	t.Parallel()
	args := revisions(t, setting("a"), testkit.ConfigMap("alone", "a"))
	scenario := args[0]
	for cause, args := range map[string][]string{
		"holds no policies":                  args,
		"with the old revision, nowhere: ":   {scenario, "--from", "nowhere"},
		"holds no object":                    {scenario, "--to", t.TempDir()},
		"give a path, or git:REF":            {scenario, "--to", ""},
		"give it alone":                      {scenario, "--to", "git:main", "--to", "more"},
		"lie in a git repository":            {"du-current", "--from", "git:main"},
		"--window needs a positive":          {scenario, "--window", "0s"},
		"--max-concurrency needs a positive": {scenario, "--max-concurrency", "0"},
		"a plan runs at speed max":           {scenario, "--speed", "10"},
		"this step switches the policies":    {scenario, "--set", "timeline=[{at: 1h, policies: [du]}]"},
		"maxConcurrency":                     revisions(t, setting("a"), setting("b")+ownCGU("march", "remediationStrategy: {maxConcurrency: many}")),
	} {
		out := filepath.Join(t.TempDir(), "plan")
		code, _, errOut := snosim(t, append([]string{"plan", "--out", out}, args...)...)
		if code != exitBadInput || !strings.Contains(errOut, cause) || exists(out) {
			t.Errorf("%s: exit code %d: %s", cause, code, errOut)
		}
	}
}

// planAroundSecret rotates a Secret that lands in a value, a key, a name, a list and another Secret. It returns all that the plan leaves.
func planAroundSecret(t *testing.T, action, before, after string) (planned, map[string]string) {
	t.Helper()
	objects := []string{
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: value, namespace: default}, data: {first: 'ACTION', second: 'pre-ACTION-post', plain: PLAIN}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: key, namespace: default}, data: {'ACTION': one}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: 'of-ACTION', namespace: default}}`,
		`{apiVersion: v1, kind: ServiceAccount, metadata: {name: list, namespace: default}, secrets: [{name: 'ACTION'}]}`,
		`{apiVersion: v1, kind: Secret, metadata: {name: copy, namespace: default}, data: {pw: VALUE}}`,
	}
	revision := func(value, plain string) string {
		text := fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: ztp}, data: {pw: %s}}\n", base64Of(value))
		for i, object := range objects {
			text += rawPolicy(fmt.Sprint("p", i), true, strings.NewReplacer("ACTION", action, "PLAIN", plain, "VALUE", base64Of(value)).Replace(object))
		}
		return text
	}
	p := wantPlan(t, 0, revisions(t, revision(before, "one"), revision(after, "two"))...)
	return p, filesOfRun(t, p.dir)
}

func TestPlanShowsNothingComputedFromASecret(t *testing.T) {
	t.Parallel()
	const before, after = "qz7xkwvj9plm2rt", "hd4bnsye8cgu6wa"
	for _, source := range []string{"hub lookup", "decrypted", "plain from the hub"} {
		for _, pipeline := range []string{"", " | trunc 4", " | sha256sum | trunc 5", ` | printf "%x"`} {
			t.Run(source+pipeline, func(t *testing.T) {
				t.Parallel()
				p, files := planAroundSecret(t, fmt.Sprintf(secretSources[source], pipeline), before, after)
				for _, value := range []string{before, after} {
					wantNowhere(t, files, value, base64Of(value), derivations[pipeline](value))
				}
				testkit.Contains(t, p.text, "`data.first` | `(secret)` | `(secret)`", "`Secret default/copy` | `data.pw` | `(secret)` | `(secret)`")
				testkit.Contains(t, files[resultFile], `"to": "two"`)
			})
		}
	}
}
