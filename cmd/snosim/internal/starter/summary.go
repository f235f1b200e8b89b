package starter

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/input/manifest"
)

// assumptions are what a reader of the verdict must know, who has not seen the scenario.
func (d *draft) assumptions() (sentences []string) {
	for _, what := range d.leftOut {
		sentences = append(sentences, "Left out: "+what+".")
	}
	if d.fromPlacements() {
		sentences = append(sentences, "The clusters and their labels were made up from the placements, and are no real sites.")
	}
	if d.policyPaths == nil {
		sentences = append(sentences, "There are no policies, so the run shows only whether the sites install.")
	}
	for _, o := range d.supplied {
		sentences = append(sentences, fmt.Sprintf("The hub is taken to have the %s %s, which the folders lack.", o.Kind, o.Key()))
	}
	return sentences
}

func (d *draft) summary() (lines []string) {
	var clusters []string
	for _, g := range d.groups {
		switch {
		case g.names != nil:
			clusters = append(clusters, g.names...)
		case g.isHub:
			clusters = append(clusters, g.name)
		default:
			clusters = append(clusters, fmt.Sprintf("%d of %s", g.count, g.name))
		}
	}
	policies := slices.DeleteFunc(slices.Clone(d.policies), func(m manifest.Manifest) bool { return !isPolicy(m) })
	lines = []string{"Fleet: " + some(clusters), "Policies: none"}
	if d.policyPaths != nil {
		lines[1] = fmt.Sprintf("Policies: %d, from %s", len(policies), some(d.policyPaths))
	}
	for _, o := range d.supplied {
		lines = append(lines, fmt.Sprintf("Supplied: %s %s, which the folders lack", o.Kind, o.Key()))
	}
	for _, what := range d.leftOut {
		lines = append(lines, "Left out: "+what)
	}
	const most = 5
	for _, what := range d.unmet[:min(len(d.unmet), most)] {
		lines = append(lines, "Not in the fleet: "+what)
	}
	if len(d.unmet) > most {
		lines = append(lines, fmt.Sprintf("Not in the fleet: %d more, listed in the file", len(d.unmet)-most))
	}
	return lines
}
