package cli

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/browser"
)

const escape = kb.Escape

func awaitStory(tab *browser.Tab, cluster string) {
	tab.Await(`location.hash == "#cluster=%[1]s" && document.querySelector("#story h2")?.innerText.startsWith("%[1]s ")`, cluster)
}

// badDay is the report of du-270-faults, with what the jobs are checked against.
type badDay struct {
	*browser.Tab
	*result.Result
	dir string
}

// TestJobsOnThePage does what people come to a report for.
func TestJobsOnThePage(t *testing.T) {
	t.Parallel()
	browser.Need(t)
	dir := runInto(t, exitMet, "run", "du-270-faults")
	for name, job := range map[string]func(*testing.T, badDay){
		"find the slowest": findTheSlowest, "search": search, "reach the stuck by keyboard": reachTheStuck, "move on the map": moveOnTheMap,
		"read a timeline": readATimeline, "explain the lag": explainTheLag, "read a finding": readTheCatalogFinding,
		"weigh the writers": weighTheWriters, "read times and axes": readTimesAndAxes, "use a phone": useAPhone,
	} {
		t.Run(name, func(t *testing.T) {
			job(t, badDay{browser.New(t).Open(pageIn(dir), ""), savedResult(dir), dir})
		})
	}
}

func findTheSlowest(t *testing.T, day badDay) {
	for column, phase := range result.PhasesOf(day.Result) {
		day.Click("#slowest th button", phase.Name)
		day.Await(`document.querySelector("#slowest h3").innerText.startsWith("Slowest by %s, of the %d ")`, phase.Name, phase.Count)
		top := day.Texts("#slowest tbody tr:first-child td")
		if top[2+column] != result.Span(phase.Max) {
			t.Errorf("by %s, whose longest is %.0f s: %q", phase.Name, phase.Max, top)
		}
		_, explained, _ := snosim(t, "explain", day.dir, "--sort", phase.Name)
		_, listed, _ := strings.Cut(explained, "Slowest by "+phase.Name)
		if first := strings.Fields(strings.Split(listed, "\n")[2]); !slices.Equal(first, top) {
			t.Errorf("by %s, the page has %q and explain %q", phase.Name, top, first)
		}
	}
	day.Click("#slowest th button", "total")
	day.Await(`document.querySelector("#slowest h3").innerText.startsWith("Fastest")`)
	testkit.Contains(t, day.Text("#slowest tbody tr:first-child"), result.Span(day.Phases.Total.Min))
	day.Click("#slowest button", "Show all")
	day.Await(`document.querySelectorAll("#slowest tbody tr").length == %d`, day.Clusters.Converged)

	day.Click("#stuck th button", "policy")
	day.Await(`document.querySelector("#stuck tbody td:nth-child(5)").innerText == "unfinished"`)
	name := day.Texts("#stuck tbody a")[0]
	day.Click("#stuck a", name)
	awaitStory(day.Tab, name)
}

func search(t *testing.T, day badDay) {
	typeAfresh := func(text string) {
		day.Click("#find", "")
		browser.Eval[int](day.Tab, `document.activeElement.select(), 0`)
		day.Press(text)
	}
	typeAfresh("sno00250")
	awaitStory(day.Tab, "sno00250")
	testkit.Contains(t, day.InView("#story h2, #story dd"), "sno00250 converged", "cluster: applied")

	typeAfresh("25")
	day.Await(`document.querySelector("#story").hidden && !location.hash`)
	testkit.Contains(t, day.InView("#matches > *"), "sno00025: converged\nsno00125", "and 3 more")
	day.Press(kb.ArrowDown + kb.ArrowDown + kb.Enter)
	awaitStory(day.Tab, "sno00125")

	typeAfresh(" SNO251" + kb.Enter)
	awaitStory(day.Tab, "sno00251")

	typeAfresh("sno99999")
	day.Await(`document.querySelector("#story").hidden && !document.querySelector(".chosen")`)
	testkit.Contains(t, day.InView("#matches"), "No such cluster: sno99999")
	browser.Eval[int](day.Tab, `history.back(), 0`)
	awaitStory(day.Tab, "sno00251")
	mustLack(t, day.InView("#matches"), "No such cluster")

	testkit.Contains(t, day.Open(pageIn(day.dir), "#cluster=sno00007").InView("#story h2, #story h3"), "sno00007 converged\nTimeline")
	testkit.Contains(t, day.Open(pageIn(day.dir), "#cluster=%3Cb%3E%zz").InView("#story h2"), "No such cluster: <b>%zz")
}

// reachTheStuck uses no mouse.
func reachTheStuck(t *testing.T, day badDay) {
	var reached, want []string
	for _, f := range day.Findings {
		want = append(want, f.Names...)
	}
	for len(reached) < len(want) {
		day.Press(kb.Tab)
		switch focus := browser.Eval[string](day.Tab, `{
			const e = document.activeElement;
			e.matches(".finding:not([open]) > summary") ? "folded" : e.matches(".names a") ? e.innerText : e.closest("#rollout") ? "past" : "";
		}`); focus {
		case "":
		case "past":
			t.Fatalf("reached only %q", reached)
		case "folded":
			day.Press(kb.Enter)
		default:
			day.Press(kb.Enter)
			awaitStory(day.Tab, focus)
			day.Press(escape)
			day.Await(`document.querySelector("#story").hidden && document.activeElement.innerText == %q`, focus)
			reached = append(reached, focus)
		}
	}
	if !slices.Equal(reached, want) || len(want) != day.Clusters.Total-day.Clusters.Converged {
		t.Errorf("reached %q, want %q", reached, want)
	}

	day.Click(".lane summary", "fault: write-error")
	day.Click(".lane details[open] button", "Show all 270")
	day.Await(`document.querySelectorAll(".lane details[open] a").length == 270 && document.activeElement.innerText == "sno00021"`)
}

func moveOnTheMap(t *testing.T, day badDay) {
	browser.Eval[int](day.Tab, `[...document.querySelectorAll("#slowest button")].at(-1).focus(), 0`)
	day.Press(kb.Tab + kb.ArrowDown + kb.ArrowRight + kb.ArrowUp + kb.Enter)
	awaitStory(day.Tab, "sno00002")
	day.Press(escape + kb.Tab)
	day.Await(`!document.activeElement.closest("#map")`)

	for _, state := range result.ClusterStates {
		day.Click("#map ."+state, "")
		day.Await(`document.querySelector("#map .chosen.%s")`, state)
		// An outline lies outside the cell, so a clip or a mask would hide it.
		style := browser.Eval[string](day.Tab, `{ const s = getComputedStyle(document.querySelector(".chosen")); [s.outlineStyle, s.clipPath, s.maskImage].join() }`)
		if style != "solid,none,none" {
			t.Errorf("a %s cell: %s", state, style)
		}
	}
}

func (day badDay) finding(t *testing.T, part string) int {
	t.Helper()
	at := slices.IndexFunc(day.Findings, func(f result.Finding) bool { return strings.Contains(f.Message, part) })
	if at < 0 {
		t.Fatalf("no finding has %q", part)
	}
	return at
}

var gotThrough = regexp.MustCompile(`^(.*) got through`)

func readATimeline(t *testing.T, day badDay) {
	lost := day.Findings[day.finding(t, "renewing its lease")].Names[0]
	day.Open(pageIn(day.dir), "#cluster="+lost)
	testkit.Contains(t, day.Text("#story h3, #story summary"), "Timeline\nFindings\nPolicies that are not Compliant at every hop\nDifferences")
	testkit.Contains(t, day.Text("#story dd"), "Lease: renewed for the last time\nfault: power-loss begins")

	timelines := browser.Eval[[][]string](day.Tab, `fleet.clusters.map(c => (showStory(c.name), [...story.querySelectorAll("dd")].map(e => e.textContent)))`)
	recoveries := 0
	for _, lines := range timelines {
		for i, line := range lines {
			request := gotThrough.FindStringSubmatch(line)
			if request == nil {
				continue
			}
			recoveries++
			if !strings.Contains(strings.Join(lines[:i], "\n"), "refused "+request[1]+" with ") {
				t.Fatalf("no refusal comes before %q", line)
			}
		}
	}
	if recoveries == 0 {
		t.Error("nothing got through")
	}
}

func explainTheLag(t *testing.T, day badDay) {
	worst := day.Texts("#lag h3 + div tr:nth-child(3) td")
	testkit.Contains(t, strings.Join(worst, "|"), "replica|"+result.Span(day.Lag.Replica.Max)+"|sno", "|partition (")
	testkit.Contains(t, day.Text(".lane"), "fault: partition", "fault: hub-outage 2h to 2h4m", "fault: write-error 1h20m to 1h25m, on 270 clusters (policy-framework, 429")
	offset := browser.Eval[float64](day.Tab, `{
		const box = (selector, text) => [...document.querySelectorAll(selector)].find(e => e.closest(".lane, .ticks > *").innerText.includes(text)).getBoundingClientRect();
		const tick = box(".rollout .ticks span", "2h");
		Math.abs(box(".lane i", "hub-outage").left - (tick.left + tick.width / 2));
	}`)
	if offset > 1 {
		t.Errorf("the outage begins %.1f px from its time on the axis", offset)
	}
}

func readTheCatalogFinding(t *testing.T, day badDay) {
	at := day.finding(t, "CatalogSource")
	day.Click("#stuck a", "CatalogSource")
	day.Await(`document.querySelector("#finding-%d").open`, at)
	testkit.Contains(t, day.Text(fmt.Sprintf("#finding-%d", at)), "du-operators, status.connectionState.lastObservedState",
		"example "+day.Findings[at].Names[0]+` (the values and times below are this cluster's) wanted "READY" actual "TRANSIENT_FAILURE" seen since`, "try Check",
		"policy ztp-common.common-config-policy")
	browser.Eval[int](day.Tab, `history.back(), 0`)
	day.Await(`document.activeElement.closest("#stuck")`)
}

func weighTheWriters(t *testing.T, day badDay) {
	byWriter, byKind := map[string]int{}, map[string]int{}
	for _, w := range day.API.Writes {
		byWriter[w.Writer] += w.Count
		byKind[w.Kind] += w.Count
	}
	for selector, totals := range map[string]map[string]int{"#writers": byWriter, "#kinds": byKind} {
		var counts []int
		for _, line := range day.Texts(selector + " summary") {
			name, _, _ := strings.Cut(line, " ")
			testkit.Contains(t, line, fmt.Sprint(" ", totals[name]))
			counts = append(counts, totals[name])
		}
		if len(counts) != len(totals) || !slices.IsSortedFunc(counts, func(a, b int) int { return cmp.Compare(b, a) }) {
			t.Errorf("%s: %v", selector, counts)
		}
	}
	most := day.API.Writes[0]
	day.Click("#writers summary", most.Writer)
	day.Await(`document.querySelector("#writers details[open]")`)
	testkit.Contains(t, day.Text("#writers tbody tr:first-child"), fmt.Sprint(most.Kind, " ", most.Count))
}

// otherNotation has 1:05, 1h0m and 5m0s.
var otherNotation = regexp.MustCompile(`\b\d+:\d\d\b|\dh0m\b|\dm0s\b`)

func readTimesAndAxes(t *testing.T, day badDay) {
	day.Open(pageIn(day.dir), "#cluster=sno00001")
	browser.Eval[int](day.Tab, `document.querySelectorAll("details").forEach(d => d.open = true), 0`)
	if found := otherNotation.FindAllString(day.Text("#story, main > :not(#sources, #assumptions)"), -1); found != nil {
		t.Errorf("times in another notation: %q", found)
	}
	testkit.Contains(t, day.Text(".level"), "0\n50\n100\n150\n200\n250\n300")
	testkit.Contains(t, day.Text(".rollout .ticks span"), "0s\n1h\n2h\n")
	var backgrounds []string
	for _, scheme := range []string{"light", "dark"} {
		day.Prefer(scheme)
		backgrounds = append(backgrounds, browser.Eval[string](day.Tab, `getComputedStyle(document.body).backgroundColor`))
	}
	if backgrounds[0] == backgrounds[1] {
		t.Errorf("both themes are %s", backgrounds[0])
	}
}

func useAPhone(t *testing.T, day badDay) {
	mustBeReadable(t, day.Tab)
	day.Click("#slowest th button", "install")
	day.Await(`document.querySelector("#slowest h3").innerText.includes("install")`)
	name := day.Texts("#stuck tbody a")[0]
	day.Click("#stuck a", name)
	awaitStory(day.Tab, name)
	testkit.Contains(t, day.InView("#story h2, #story h3"), name, "Timeline")
	day.Click("#story button", "Close")
	day.Await(`document.querySelector("#story").hidden`)
	testkit.Contains(t, day.InView("#stuck a"), name)
	day.Click("#stuck a", name)
	awaitStory(day.Tab, name)
	mustBeReadable(t, day.Tab)
}
