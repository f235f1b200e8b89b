package diagnose

import (
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/history"
)

// updatePending explains a cluster whose policies are met, and whose node has yet to take a change.
func updatePending(c cluster) *symptom {
	if refused := c.generatedRefusal(); refused != nil {
		return refused
	}
	u := c.Update
	var s *symptom
	switch failed := c.UnhealthyAs(u.Object); {
	case u.Stage == "":
		return nil
	case u.Stage == history.Paused:
		return c.pausedSymptom()
	case failed != nil && failed.Reason == machine.NodeDegraded && u.Stage == history.Updating:
		return c.unhealthySymptom(failed)
	case u.Stage == history.Rebooting:
		return c.rebootingSymptom()
	case c.run.Now-u.T < unremarkable:
		s = cause(liveness, u.T, "The run ended while a change was on its way to the node.").try(laterDeadline)
	case u.Stage == history.Generating:
		s = cause(liveness, u.T, "A change never reached the node: no operator wrote %s.", u.Object).
			try("Check that node-tuning and machine-config-controller run, and that the SNO takes the object.")
	case u.Stage == history.Rendering:
		s = cause(liveness, u.T, "A change never reached the node: %s was not rendered anew.", u.Object).
			try("Check that machine-config-controller runs, and that the SNO takes the rendered MachineConfig.")
	default:
		s = cause(liveness, u.T, "The node has not taken the configuration that it is due.").
			try("Check that machine-config-controller and machine-config-daemon run.")
	}
	return s.on(u.Object, "").seen("%s has been %s since %s", u.Object, u.Stage, u.T)
}
