package reports

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

func clusterLink(name string) string { return "#cluster=" + url.QueryEscape(name) }

// textID is an index into fleetData.Texts. Clusters share their texts, which keeps a fleet of thousands small.
type textID = int

// fleetData is what the page's script gets. Its times are written here, so that the page has one way of writing them.
type fleetData struct {
	// Texts has <cluster> for each cluster's name.
	Texts    []string      `json:"texts"`
	Clusters []clusterData `json:"clusters"`
	Findings []findingData `json:"findings"`
	// Lists hold indexes into Clusters.
	Lists [][]int `json:"lists"`
	// Phases names those that some cluster began, and RankBy is the one to rank the slowest by at first.
	Phases []string `json:"phases"`
	RankBy string   `json:"rankBy"`
	// Unfinished is the Slowness of a phase that never ended. That of one which never began is negative.
	Unfinished int `json:"unfinished"`
	// Marked are the lines of timelines that tell what the scenario did.
	Marked map[textID]bool `json:"marked"`

	texts    map[string]textID
	clusters map[string]int
}

type clusterData struct {
	Name  string   `json:"name"`
	State string   `json:"state"`
	About []textID `json:"about"`
	// Slowness and Took follow Phases.
	Slowness []float64 `json:"slowness"`
	Took     []textID  `json:"took"`
	// Timeline has a time and a line for each moment.
	Timeline [][2]textID `json:"timeline"`
	// Policies are those that are not Compliant at every hop, each with its name and its four states.
	Policies    [][]textID `json:"policies,omitempty"`
	Differences []textID   `json:"differences,omitempty"`
}

type findingData struct {
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Try      string `json:"try,omitempty"`
	// List is an index into Lists, or nil for a finding about no cluster.
	List  *int `json:"list,omitempty"`
	names *nameList
}

// nameList is some clusters as links. The page begins with the first few, and the script adds the rest from Lists[Index].
type nameList struct {
	First        []cell
	Index, Count int
}

func newFleetData(review *result.Review, spells spellsByPlace) *fleetData {
	d := &fleetData{
		Clusters: []clusterData{}, Findings: []findingData{}, Phases: []string{}, RankBy: lastFinished(review.Fleet).String(),
		Unfinished: unfinished, Marked: map[textID]bool{}, texts: map[string]textID{}, clusters: map[string]int{},
	}
	phases := phasesWhere(review.Fleet, begun)
	for _, phase := range phases {
		d.Phases = append(d.Phases, phase.String())
	}
	turns := turnsByCluster(review.Result)
	for i := range review.Fleet {
		story := &review.Fleet[i]
		c := d.cluster(story, phases)
		c.About = d.all(append([]string{story.Install + versionAndReboots(story)}, turns[story.Cluster]...))
		c.Timeline = d.timeline(spells.timeline(story, false))
		d.clusters[story.Cluster] = i
		d.Clusters = append(d.Clusters, c)
	}
	for _, f := range review.Findings {
		found := findingData{Severity: f.Severity, Message: f.Message, Try: f.Try, names: d.list(f.Names)}
		if found.names != nil {
			found.List = &found.names.Index
		}
		d.Findings = append(d.Findings, found)
	}
	return d
}

func (d *fleetData) text(words string) textID {
	index, known := d.texts[words]
	if !known {
		index = len(d.Texts)
		d.texts[words] = index
		d.Texts = append(d.Texts, words)
	}
	return index
}

func (d *fleetData) all(lines []string) (texts []textID) {
	for _, words := range lines {
		texts = append(texts, d.text(words))
	}
	return texts
}

func (d *fleetData) cluster(story *result.Story, phases []result.Phase) clusterData {
	c := clusterData{Name: story.Cluster, State: story.State, Slowness: []float64{}, Took: []textID{}}
	for _, phase := range phases {
		c.Slowness = append(c.Slowness, slowness(story.Course[phase]))
		c.Took = append(c.Took, d.text(took(story.Course[phase])))
	}
	for _, p := range story.Policies {
		if !slices.ContainsFunc(p.States[:], func(state string) bool { return state != "Compliant" }) {
			continue
		}
		row := []string{p.Name}
		for _, state := range p.States {
			row = append(row, cmp.Or(state, "blank"))
		}
		c.Policies = append(c.Policies, d.all(row))
	}
	for _, difference := range story.Differences {
		c.Differences = append(c.Differences, d.text(strings.ReplaceAll(difference, story.Cluster, "<cluster>")))
	}
	return c
}

// timeline keeps the beginning and the end of one that is very long.
func (d *fleetData) timeline(moments []moment) [][2]textID {
	const keptAtEachEnd = 150
	if leftOut := len(moments) - 2*keptAtEachEnd; leftOut > 1 {
		gap := result.Event{At: moments[keptAtEachEnd].At, Text: fmt.Sprintf("… %d lines are left out here; snosim explain has them", leftOut)}
		moments = slices.Replace(moments, keptAtEachEnd, keptAtEachEnd+leftOut, moment{gap, true})
	}
	lines := make([][2]textID, len(moments))
	for i, m := range moments {
		lines[i] = [2]textID{d.text(span(m.At)), d.text(m.Text)}
		if m.marked {
			d.Marked[lines[i][1]] = true
		}
	}
	return lines
}

// list returns nil for no names.
func (d *fleetData) list(names []string) *nameList {
	const few = 20
	if len(names) == 0 {
		return nil
	}
	list := &nameList{Index: len(d.Lists), Count: len(names)}
	for _, name := range names[:min(len(names), few)] {
		list.First = append(list.First, cell{Text: name, Link: clusterLink(name)})
	}
	indexes := []int{}
	for _, name := range names {
		if index, known := d.clusters[name]; known {
			indexes = append(indexes, index)
		}
	}
	d.Lists = append(d.Lists, indexes)
	return list
}
