package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/backdrop"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/browser"
)

// These tests read report.html in a browser, for each way in which a run can end.

// runInto runs a command on the fake hub, and returns its folder.
func runInto(t *testing.T, wantCode int, args ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "out")
	if code, out, errOut := snosim(t, append(args, "--hub", "fake", "--out", dir)...); code != wantCode {
		t.Fatalf("exit code %d\n%s%s", code, out, errOut)
	}
	return dir
}

func pageIn(dir string) string { return filepath.Join(dir, "report.html") }

// pageOf returns the report of a command's run, open in a browser.
func pageOf(t *testing.T, wantCode int, args ...string) *browser.Tab {
	t.Helper()
	tab := browser.New(t)
	return tab.Open(pageIn(runInto(t, wantCode, args...)), "")
}

func scenarioWith(t *testing.T, policies string, lines ...string) string {
	t.Helper()
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario(append(lines, "policies: [my policies.yaml]")...), "my policies.yaml", policies)
	return filepath.Join(dir, "test.yaml")
}

var onePolicy = testkit.Policy{Name: "p", Wave: "1", Objects: []string{testkit.ConfigMap("a", "1")}}.String()

// mustBeReadable leaves the window as narrow as a phone's.
func mustBeReadable(t *testing.T, tab *browser.Tab) {
	t.Helper()
	for _, width := range []int64{1280, 390} {
		tab.Resize(width, 800)
		if texts := tab.Unreadable(); len(texts) > 0 {
			t.Errorf("at %d px, too small or cut off: %.500q", width, texts)
		}
	}
}

func mustLack(t *testing.T, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("want no %q in:\n%s", part, text)
	}
}

const firstScreen = "h1, main > p, .verdict > *, .finding summary, .finding dd"

func TestPageOfAnExpectedBug(t *testing.T) {
	t.Parallel()
	tab := pageOf(t, exitMet, "run", "event-message-limit", "--clusters", "3")
	testkit.Contains(t, tab.InView(firstScreen), "passed: bug expected", "It passed because the bug was expected. 0 of 3 converged",
		"because its compliance Event is too long", "config-policy sets eventTime", "The verdict rests on", "(built-in)/profiles/du/policies.yaml:")
	if tab.Text(".tag.passed") != "" {
		t.Error("the verdict has the colour of one with nothing wrong")
	}
	testkit.Contains(t, tab.Text("#phases .track"), "policy no cluster finished it")
	testkit.Contains(t, tab.Text("#phases tr"), "policy 0 3 – – – – –")
	testkit.Contains(t, tab.Text("#slowest h3"), "Slowest by join")
	testkit.Contains(t, tab.Text(".level")+"\n", "0\n1\n2\n3\n")

	tab.Click(".finding a", "(built-in)")
	tab.Await(`document.querySelector("#sources details[open] li:target")`)
	testkit.Contains(t, tab.InView("li:target ~ li, li:target"), "subscriptions-policy")
	mustBeReadable(t, tab)
}

func TestPageOfAFailedRun(t *testing.T) {
	t.Parallel()
	missing := testkit.Policy{Name: "p", Objects: []string{testkit.ConfigMap(strings.Repeat("long", 60), "1")}}.String()
	path := scenarioWith(t, missing, "fleet: [{name: edge, names: ["+strings.Repeat("x", 40)+", edge1, edge10], install: preinstalled}]")
	tab := pageOf(t, exitNotMet, "run", path)
	testkit.Contains(t, tab.InView(firstScreen), "test failed", "0 of 3 converged", "Not met: clusters.converged == clusters.total", "is missing")
	source := browser.Eval[string](tab, `decodeURI([...document.querySelectorAll(".finding a")].find(a => a.innerText.includes("my policies.yaml:")).pathname)`)
	if testkit.Read(t, source) != missing {
		t.Errorf("the source leads to %s", source)
	}
	mustLack(t, browser.Eval[string](tab, `document.documentElement.textContent`), "policy-templates")

	// One name may be the beginning of another.
	tab.Click("#find", "")
	tab.Press("edge1")
	awaitStory(tab, "edge1")
	testkit.Contains(t, tab.InView("#matches a"), "edge10: stalled")
	tab.Press("0")
	awaitStory(tab, "edge10")
	mustBeReadable(t, tab)
	tab.Click("#story button", "Close")
	tab.Await(`document.querySelector("#story").hidden`)
	mustBeReadable(t, tab)
}

func TestPageOfWarningsAndAssumptions(t *testing.T) {
	t.Parallel()
	path := scenarioWith(t, onePolicy, "assumptions: ['The lab has <b>no</b> proxy.']", "faults: [{type: install-failed}]")
	tab := pageOf(t, exitMet, "run", path)
	testkit.Contains(t, tab.InView(firstScreen+", h2"), "test passed", "3 of 3 converged.", "Findings: 0 errors, 1 warning", "The install-failed fault on line")
	testkit.Contains(t, tab.Text(".tag.passed"), "passed")
	testkit.Contains(t, tab.Text("#phases .track"), "install no cluster went through it")
	mustLack(t, tab.Text("#clusters"), "Did not converge")
	tab.Click("nav a", "Assumptions")
	tab.Await(`location.hash == "#assumptions"`)
	testkit.Contains(t, tab.InView("#assumptions td"), "The lab has <b>no</b> proxy.", "test.yaml:")
	mustBeReadable(t, tab)
}

func TestPageOfAnInvalidRun(t *testing.T) {
	t.Parallel()
	const entry = `- {complianceType: musthave, objectDefinition: {apiVersion: v1, kind: ConfigMap, metadata: {name: NAME, namespace: default}}}\n`
	raw := `{{ range (lookup \"v1\" \"ConfigMap\" \"default\" \"\").items }}\n` + strings.Replace(entry, "NAME", "{{ .metadata.name }}a", 1) + `{{ end }}\n` + strings.Replace(entry, "NAME", "seed", 1)
	breeding := testkit.Policy{Name: "p", Enforce: true, Config: `object-templates-raw: "` + raw + `"`}.String()
	tab := pageOf(t, exitInvalid, "run", scenarioWith(t, breeding), "--clusters", "1")
	testkit.Contains(t, tab.InView(firstScreen), "test invalid", "These figures cannot be trusted.", "objects breed on sno00001")
	mustBeReadable(t, tab)
}

func TestPageOfAnInterruptedRun(t *testing.T) {
	t.Parallel()
	tab := browser.New(t)
	path := scenarioWith(t, onePolicy, "speed: 1", "arrival: {batch: 1, every: 1h}", "faults: [{type: hub-outage, at: 1h, for: 1m}]")
	dir := filepath.Join(t.TempDir(), "out")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	code := make(chan int, 1)
	go func() {
		code <- Main(ctx, Process{Args: []string{"run", path, "--out", dir}, Out: io.Discard, Err: io.Discard})
	}()
	testkit.Eventually(t, "the run to begin", func() bool { return exists(filepath.Join(dir, history.FileName)) })
	interrupt()
	if got := <-code; got != exitInterrupted {
		t.Fatalf("exit code %d", got)
	}
	tab.Open(pageIn(dir), "")
	testkit.Contains(t, tab.InView(firstScreen), "test interrupted", "These are the results so far.", "the run was interrupted")
	testkit.Contains(t, tab.Text(".lane"), "hub-outage it hit nothing")
	testkit.Contains(t, tab.Text("#clusters h3"), "Did not converge: 3", "No cluster finished the phase total")
	mustBeReadable(t, tab)
	tab.Click("#stuck a", "sno00003")
	awaitStory(tab, "sno00003")
	testkit.Contains(t, tab.Text("#story"), "Nothing was seen of it.")
}

func TestPageOfALoadTest(t *testing.T) {
	t.Parallel()
	tab, dir := browser.New(t), filepath.Join(t.TempDir(), "out")
	path := scenarioWith(t, testkit.Policy{Name: "p", Enforce: true, Objects: []string{testkit.ConfigMap("a", "1")}}.String(), "timings: {join: 10s, addOn: 2s}")
	testkit.Paced(t, 27, func(speed string) string {
		_, out, _ := snosim(t, "run", path, "--speed", speed, "--out", dir, "--overwrite")
		return out
	})
	tab.Open(pageIn(dir), "").Click("nav a", "Load")
	tab.Await(`location.hash == "#load"`)
	testkit.Contains(t, tab.InView("#load p, #load tr"), "0 lapsed leases", "wall time count min", "snosim's lateness", " ms")
	mustBeReadable(t, tab)
}

func TestPageOfAnUpgrade(t *testing.T) {
	t.Parallel()
	tab := pageOf(t, exitNotMet, "run", "upgrade-image-based", "--clusters", "3", "--set", "faults=[{type: upgrade-failed, clusters: sno00002}]")
	testkit.Contains(t, tab.Text(".lane"), "step: apply ImageBasedGroupUpgrade image-based at 1h", "upgrade: IBGU default/image-based 1h to ")
	testkit.Contains(t, tab.Text("#slowest th"), "upgrade")
	testkit.Contains(t, tab.Text("#phases td:first-child"), "policy\nupgrade\ntotal")
	tab.Click("#upgrades summary", "Batches of IBGU")
	tab.Click("#upgrades a", "sno00002")
	awaitStory(tab, "sno00002")
	testkit.Contains(t, tab.Text("#story"), "IBGU default/image-based Prep: in batch 1", "fault: upgrade-failed begins", "ImageBasedUpgrade: Upgrade failed")
	tab.Press(escape)
	tab.Await(`document.querySelector("#story").hidden`)
	mustBeReadable(t, tab)
}

func TestPageOfAPlan(t *testing.T) {
	t.Parallel()
	next := testkit.Folder(t, "next.yaml", strings.Replace(onePolicy, testkit.ConfigMap("a", "1"), testkit.ConfigMap("a", "2"), 1))
	tab := pageOf(t, exitMet, "plan", scenarioWith(t, onePolicy), "--to", next)
	testkit.Contains(t, tab.InView(firstScreen), "3 of 3 clusters change")
	testkit.Contains(t, tab.Text("#change tr"), "ConfigMap default/a data.key 1 2 3")
	testkit.Contains(t, tab.Text(".lane"), "change: to ")
	mustBeReadable(t, tab)
}

func TestPageOfARunThatDidNotRecordItsFaults(t *testing.T) {
	t.Parallel()
	tab := browser.New(t)
	dir := runInto(t, exitMet, "run", scenarioWith(t, onePolicy, "faults: [{type: partition, at: 1m, for: 30s}, {type: partition, phase: done, for: 5s}]"))
	testkit.Check(t, os.Remove(filepath.Join(dir, backdrop.FileName)))
	snosim(t, "report", dir)
	tab.Open(pageIn(dir), "")
	testkit.Contains(t, tab.Text("#rollout"), "partition 1m to 1m30s (for 30s)", "partition no time is known (from the phase done", "did not record its faults")
	mustLack(t, tab.Text("#lag"), "meanwhile")
}

func TestPagesOfASuite(t *testing.T) {
	t.Parallel()
	tab := browser.New(t)
	suite := testkit.Folder(t, "good one.yaml", testkit.Scenario("name: good"), "broken.yaml", testkit.Scenario("flet: []"),
		"bug.yaml", "extends: event-message-limit\nname: bug\n")
	dir := runInto(t, exitBadInput, "run", suite, "--clusters", "2")
	tab.Open(filepath.Join(dir, "index.html"), "")
	testkit.Contains(t, tab.Text("h1, tr"), "2 of 3 scenarios passed", "broken.yaml invalid did not run", `did you mean "fleet"?`, "bug passed: bug expected", "good passed 2 of 2")
	if links := tab.Text("a"); links != "bug\ngood" {
		t.Errorf("links: %q", links)
	}
	tab.Follow("a", "good")
	testkit.Contains(t, tab.Text("h1"), "good passed")
	tab.Follow("header a", "← Suite")
	testkit.Contains(t, tab.Text("h1"), "2 of 3 scenarios passed")
	mustBeReadable(t, tab)

	// A run that merely lies in a suite's folder is not one of its own.
	snosim(t, "run", filepath.Join(suite, "good one.yaml"), "--out", filepath.Join(dir, "other"))
	mustLack(t, tab.Open(pageIn(filepath.Join(dir, "other")), "").Text("header"), "Suite")
}
