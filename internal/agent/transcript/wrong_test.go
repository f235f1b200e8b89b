package transcript

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/testkit"
)

const (
	// scene takes lines 1 and 2. A second later the follower makes the two writes below.
	scene   = "apply\n  {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default, labels: {site: east}}}\n"
	secret  = "> +1s create Secret default/a\n"
	account = "> +1s create ServiceAccount default/a\n"
)

// complaint plays a script that must fail, and returns the error without the folder's name.
func complaint(t *testing.T, agent reconcile.Agent, script string, otherFiles ...string) string {
	t.Helper()
	folder := testkit.Folder(t, append(otherFiles, "s.txt", script)...)
	err := subject{agent: always(agent)}.play(filepath.Join(folder, "s.txt"))
	if err == nil {
		t.Fatalf("this script passed:\n%s", script)
	}
	return strings.ReplaceAll(err.Error(), folder+string(filepath.Separator), "")
}

type wrongScripts map[string]struct{ script, want string }

func (w wrongScripts) mustFail(t *testing.T) {
	t.Helper()
	t.Parallel()
	for name, c := range w {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := complaint(t, follower, c.script); !strings.HasPrefix(got, c.want) {
				t.Errorf("want an error that begins\n%s\ngot\n%s", c.want, got)
			}
		})
	}
}

func TestWrongWritesFail(t *testing.T) {
	const did = "; the agent did:\n" + secret + "> +1s create ServiceAccount default/a"
	wrongScripts{
		"missing":          {scene + "wait 1m\n" + secret + account + "> +1s delete Secret default/a", `s.txt:3: wait: line 6 wants "+1s delete Secret default/a"` + did},
		"none at all":      {"wait 1m\n" + secret, `s.txt:1: wait: line 2 wants "+1s create Secret default/a"; the agent did:` + "\nnothing"},
		"extra":            {scene + "wait 1m\n" + secret, `s.txt:3: wait: the script does not want "+1s create ServiceAccount default/a"` + did},
		"silence":          {scene + "wait 1m", `s.txt:3: wait: the script does not want "+1s create Secret default/a"`},
		"at the very end":  {scene + "wait 1s", "s.txt:3: wait: the script does not want"},
		"late":             {"timing placement 2s\n" + scene + "wait 1m\n" + secret + account, `s.txt:4: wait: line 5 wants "+1s create Secret default/a"; the agent did:` + "\n> +2s create"},
		"after the wait":   {"timing placement 2s\n" + scene + "wait 1s\n> +2s create Secret default/a", "s.txt:4: wait: line 5 wants"},
		"early":            {scene + "wait 1m\n> +2s create Secret default/a\n" + account, "s.txt:3: wait: line 4 wants"},
		"misordered":       {scene + "wait 1m\n" + account + secret, `s.txt:3: wait: line 4 wants "+1s create ServiceAccount default/a"` + did},
		"another verb":     {scene + "wait 1m\n> +1s update Secret default/a\n" + account, "s.txt:3: wait: line 4 wants"},
		"part of a name":   {scene + "wait 1m\n> +1s create Secret default\n" + account, "s.txt:3: wait: line 4 wants"},
		"another place":    {scene + "wait 1m\n> +1s hub create Secret default/a\n" + account, "s.txt:3: wait: line 4 wants"},
		"unseen refusal":   {scene + "fail create Secret 500\nwait 1s\n" + secret, "s.txt:4: wait: line 5 wants"},
		"hidden refusal":   {scene + "fail create Secret 500\nwait 1s\n> +1s create Secret default/…", "s.txt:4: wait: line 5 wants"},
		"skipped before":   {scene + "skip 1s\nwait 1m\n" + secret, "s.txt:4: wait: line 5 wants"},
		"ignored":          {"ignore Secret\n" + scene + "wait 1m\n" + secret + account, "s.txt:4: wait: line 5 wants"},
		"wrong field":      {scene + "wait 1m\n" + secret + "    metadata.labels.site: west\n" + account, `s.txt:3: wait: line 4, +1s create Secret default/a: metadata.labels.site is "east", want "west"`},
		"second field":     {scene + "wait 1m\n" + secret + account + "    kind: ServiceAccount\n    spec.x: 1", "s.txt:3: wait: line 5, +1s create ServiceAccount default/a: spec.x is absent, want 1"},
		"field of no form": {scene + "wait 1m\n" + secret + "    metadata.name a\n" + account, "s.txt:3: wait: line 4, +1s create Secret default/a: write the fields as PATH: VALUE"},
	}.mustFail(t)
}

func TestWrongStatesFail(t *testing.T) {
	wrongScripts{
		"has: no object":      {scene + "has ConfigMap default/b", "s.txt:3: has: there is no such object"},
		"has: two fit":        {scene + strings.Replace(scene, "name: a", "name: ab", 1) + "has ConfigMap default/a…", "s.txt:5: has: the key fits 2 objects"},
		"has: wrong field":    {scene + "has ConfigMap default/a\n  metadata.labels: {}", `s.txt:3: has: metadata.labels is {"site":"east"}, want {}`},
		"has: broken YAML":    {scene + "has ConfigMap default/a\n  kind: [", "s.txt:3: has: "},
		"gone: still there":   {scene + "gone ConfigMap default/a", "s.txt:3: gone: it is still there"},
		"gone: a typo":        {scene + "gone Configmap default/a", "s.txt:3: gone: the cluster has never held a Configmap"},
		"gone: no namespace":  {scene + "gone ConfigMap a", "s.txt:3: gone: a key is namespace/name for a namespaced kind"},
		"gone: any namespace": {scene + "gone ConfigMap def…/a", "s.txt:3: gone: it is still there"},
		"gone: a star":        {scene + "gone ConfigMap default/*", `s.txt:3: gone: in a key, "…" stands for`},
		"gone: three dots":    {scene + "gone ConfigMap default/a...", `s.txt:3: gone: in a key, "…" stands for`},
		"has: no value":       {scene + "has ConfigMap default/a\n  data:", "s.txt:3: has: data has no value"},
		"has: brackets":       {scene + "has ConfigMap default/a\n  list[0]: null", "s.txt:3: has: list[0]: pick a list's item with a dot"},
		"gone: no key":        {scene + "gone hub ConfigMap", "s.txt:3: gone: it needs a kind and a key"},
	}.mustFail(t)
}

func TestScriptsThatProveNothingFail(t *testing.T) {
	wrongScripts{
		"empty":             {"", "s.txt:1: the script checks nothing"},
		"only a scene":      {"# wait 1s\n" + scene + "skip 1m", "s.txt:1: the script checks nothing"},
		"never started":     {scene + "has ConfigMap default/a", "s.txt:1: the script checks nothing"},
		"patch of a path":   {scene + "patch ConfigMap default/a\n  data.x: z", `s.txt:3: patch: the cluster dropped the field "data.x"`},
		"patch of a typo":   {scene + "patch ConfigMap default/a\n  metadata: {lables: {x: z}}", `s.txt:3: patch: the cluster dropped the field "metadata.lables"`},
		"patch of a list":   {scene + "patch ConfigMap default/a\n  - data: {x: z}", "s.txt:3: patch: it needs one merge patch, which is a map"},
		"patch in vain":     {scene + "patch ConfigMap default/a\n  metadata: {labels: {site: east}}", "s.txt:3: patch: it changes nothing"},
		"apply of a typo":   {strings.Replace(scene, "kind:", "dta: {x: z}, kind:", 1), `s.txt:1: apply: ConfigMap a: the cluster dropped the field "dta"`},
		"unused fail":       {scene + "fail delete Secret 500\nwait 1m\n" + secret + account, "s.txt:3: fail: the agent never met 1 of these"},
		"fail of a typo":    {scene + "fail create Secrets 500\nwait 1m\n" + secret + account, "s.txt:3: fail: the agent never met 1 of these"},
		"fail partly used":  {scene + "fail create Secret 500 3\nwait 1s\n> +1s create Secret default/a refused 500", "s.txt:3: fail: the agent never met 2 of these"},
		"fail no times":     {"fail create Secret 500 0", "s.txt:1: fail: TIMES is a number from 1 up"},
		"fail with success": {"fail create Secret 200", "s.txt:1: fail: 200 is no HTTP error"},
		"fail of no verb":   {"fail patch Secret 500", `s.txt:1: fail: no verb "patch"`},
		"start, no stop":    {"wait 1s\nstart", "s.txt:2: start: the agent is not stopped"},
		"mend, no trouble":  {"trouble bmc-error a\nmend bmc-error b", "s.txt:2: mend: the cluster has no such trouble"},
		"wants after skip":  {scene + "skip 1m\n" + secret, `s.txt:3: skip: lines that begin with ">" follow a wait`},
		"fields under wait": {"wait 1m\n  kind: Secret", "s.txt:1: wait: it takes no indented lines"},
		"late setting":      {"wait 1s\nrelease acm-2.7", "s.txt:2: release: a setting comes before every other command"},
	}.mustFail(t)
}

func TestMistakesInTheLanguageFail(t *testing.T) {
	wrongScripts{
		"unknown command":   {"\n# a comment\nwaitt 1s", "s.txt:3: waitt: no such command"},
		"too few words":     {"wait", "s.txt:1: wait: write: wait DURATION"},
		"too many words":    {"wait 1 s", "s.txt:1: wait: write: wait DURATION"},
		"no command":        {"# a comment\n" + secret, "s.txt:2: this line belongs to no command"},
		"bad wait":          {"wait soon", "s.txt:1: wait: time: invalid duration"},
		"bad skip":          {"skip soon", "s.txt:1: skip: time: invalid duration"},
		"backwards":         {"wait -1s", "s.txt:1: wait: time does not run backwards"},
		"bad skew":          {"skew much", "s.txt:1: skew: time: invalid duration"},
		"bad timing":        {"timing join soon", "s.txt:1: timing: time: invalid duration"},
		"unknown hop":       {"timing joining 1s", `s.txt:1: timing: no hop "joining"`},
		"unknown release":   {"release acm-1", `s.txt:1: release: no release "acm-1"`},
		"unknown defect":    {"release acm-2.7 oops", `s.txt:1: release: no defect "oops"`},
		"unknown trouble":   {"trouble flood sno1", `s.txt:1: trouble: no trouble "flood"`},
		"no operators":      {"operators", "s.txt:1: operators: it needs one list of operators"},
		"bad operators":     {"operators\n  - packet: x", "s.txt:1: operators: "},
		"apply nothing":     {"apply", "s.txt:1: apply: write: apply [hub]"},
		"apply elsewhere":   {strings.Replace(scene, "apply", "apply sno", 1), "s.txt:1: apply: write: apply [hub]"},
		"apply no kind":     {"apply\n  {apiVersion: v1, kind: Thing, metadata: {name: a}}", "s.txt:1: apply: Thing a: the cluster serves no such kind"},
		"apply refused":     {"apply\n  {apiVersion: v1, kind: Namespace, metadata: {name: A}}", `s.txt:1: apply: Namespace A: Namespace "A" is invalid`},
		"patch nothing":     {scene + "patch ConfigMap default/a", "s.txt:3: patch: it needs one merge patch"},
		"patch no object":   {scene + "patch ConfigMap default/b\n  data: {}", "s.txt:3: patch: there is no such object"},
		"patch refused":     {scene + "patch ConfigMap default/a\n  data: {'a b': c}", `s.txt:3: patch: ConfigMap "a" is invalid`},
		"delete no object":  {scene + "delete ConfigMap default/b", "s.txt:3: delete: there is no such object"},
		"include a body":    {"include t.txt\n  kind: Secret", "s.txt:1: write: include FILE"},
		"the hub's webhook": {"apply\n  {apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {namespace: default, name: " + strings.Repeat("p", 56) + "}}", "s.txt:1: apply: Policy " + strings.Repeat("p", 56) + ": admission webhook"},
		"include nothing":   {"include", "s.txt:1: write: include FILE"},
		"include wants":     {"include t.txt\n" + secret, "s.txt:1: write: include FILE"},
		"include no file":   {"\ninclude t.txt", "s.txt:2: open t.txt"},
		"include itself":    {"include s.txt", "s.txt:1: s.txt includes itself"},
	}.mustFail(t)
}

func TestIncludedChecksHoldButDoNotCount(t *testing.T) {
	t.Parallel()
	testkit.Contains(t, complaint(t, follower, "include t.txt\nwait 1s", "t.txt", scene+"wait 1s"), "t.txt:3: wait: the script does not want")
	testkit.Contains(t, complaint(t, follower, "include t.txt", "t.txt", "wait 1s"), "s.txt:1: the script checks nothing")
}

func TestAnAgentThatNeverRestsFails(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"wait", "skip"} {
		testkit.Contains(t, complaint(t, restless, scene+command+" 1s"), "s.txt:3: "+command+": the agent never came to rest")
	}
}

func TestALongListOfWritesIsCut(t *testing.T) {
	t.Parallel()
	got := complaint(t, follower, scene+"fail create Secret 500 45\nwait 24h")
	if strings.Count(got, "\n> ") != 40 || !strings.HasSuffix(got, "\nand 7 more") {
		t.Errorf("want 40 of the 47 writes, got:\n%s", got)
	}
}
