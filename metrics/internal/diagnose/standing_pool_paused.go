package diagnose

import (
	"strings"

	"github.com/snosim/snosim/internal/history"
)

// poolPaused finds changes that wait at the end in a paused pool, whatever else holds the cluster up.
func poolPaused(sc scope) []*symptom {
	c := sc.cluster
	if c == nil || c.Update.Stage != history.Paused || c.BeforeRemoval() != nil || sc.run.CutShort() && sc.run.Now-c.Update.T < unremarkable {
		return nil
	}
	return []*symptom{cluster{c, sc.run}.pausedSymptom()}
}

func (c cluster) pausedSymptom() *symptom {
	u := c.Update
	waiting := "changes"
	if u.Causes != nil {
		waiting = Objects(u.Causes)
	}
	s := cause(lifecycle, u.T, "%s is paused, so the node has not taken %s.", u.Object, waiting)
	if u.Reboots {
		s.Message += " A reboot is pending."
	}
	s.varies = waiting
	s.seen("it has had a configuration waiting since %s", u.T).try("Set spec.paused to false, in a later policy or in a step.")
	c.locate(s, u.Object).Field = "spec.paused"
	return s
}

// Objects names some objects in a sentence.
func Objects(objects []history.Ref) string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.String()
	}
	return strings.Join(names, ", ")
}
