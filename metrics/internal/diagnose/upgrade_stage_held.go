package diagnose

import (
	"strings"

	"github.com/snosim/snosim/internal/history"
)

// stageHeld finds a stage of an image-based upgrade that has not ended.
func stageHeld(c cluster) *symptom {
	stage := c.Stage()
	var s *symptom
	switch {
	case stage.State == history.Running && stage.Message != "":
		s = cause(liveness, stage.T, "The image-based upgrade is held at its stage %s: %s.", stage.Stage, strings.Join(strings.Fields(stage.Message), " ")).
			try("The lifecycle agent waits for as long as that lasts: mend what it names.")
	case stage.State == history.Running, stage.State == history.Waiting && c.run.Now-stage.T < unremarkable:
		s = cause(liveness, stage.T, "The run ended during the stage %s of the image-based upgrade.", stage.Stage).try(laterDeadline)
	case stage.State == history.Waiting:
		s = cause(liveness, stage.T, "Nothing begins the stage %s of the image-based upgrade.", stage.Stage).
			try("Check that the lifecycle agent is installed and runs, and that the stage before this one has completed.")
	default:
		return nil
	}
	return c.inUpgrade(s.seen("it has been so since %s", stage.T), ownImageUpgrade, c.StageAsked(c.Stages[len(c.Stages)-1]))
}
