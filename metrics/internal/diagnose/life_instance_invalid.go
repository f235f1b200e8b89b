package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
)

func instanceInvalid(c cluster) *symptom {
	instance := c.Instance
	if instance.Status != api.False {
		return nil
	}
	said := message.ParseInstanceError(instance.Message)
	s := cause(reference, instance.T, "The ClusterInstance fails at %s: %s.", instance.Condition, instance.Message).
		on(instance.Object, "")
	s.varies = said.Node
	if said.LacksTemplates {
		return s.try("Mend the name or the namespace under templateRefs. The operator's own templates are in its namespace alone; give yours under policies.")
	}
	return s.try("Mend what the message names, or create it.")
}
