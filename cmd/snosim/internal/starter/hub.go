package starter

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
)

var stockHub = identity{isHub: true}

// onlyForHub returns what a placement asks of the hub, if no other cluster can meet it.
func (p *placement) onlyForHub() (labels.Requirements, bool) {
	for _, requirements := range p.alternatives {
		_, bySNO := satisfy(requirements)
		if _, byHub := stockHub.meeting(requirements); byHub && !bySNO {
			return requirements, true
		}
	}
	return nil, false
}

// addHub lets the hub manage itself, as a stock one does, if some policy would reach it. It gets the labels that its own placements ask for.
func (d *draft) addHub() {
	hub := stockHub
	var asked labels.Requirements
	for _, p := range d.placements {
		requirements, _ := p.onlyForHub()
		if id, ok := stockHub.meeting(slices.Concat(asked, requirements)); ok {
			hub = id
			asked = append(asked, requirements...)
		}
	}
	if slices.ContainsFunc(d.placements, func(p *placement) bool { return p.selects(hub.seen()) }) {
		d.groups = append(d.groups, &group{name: api.LocalCluster, isHub: true, labels: hub.labels, version: hub.version})
	}
}
