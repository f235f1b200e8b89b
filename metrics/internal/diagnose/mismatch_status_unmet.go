package diagnose

import "github.com/snosim/snosim/internal/history"

func statusUnmet(m mismatch) *symptom {
	if !m.InStatus() {
		return nil
	}
	if s := m.operatorUnwell(); s != nil {
		return s
	}
	if m.Wanted == history.Absent {
		return m.notMet().try("mustonlyhave asks for the whole status, and no more. Check the status in an entry of its own, with musthave.")
	}
	return m.withoutCatalogs(m.notMet().try("A status is never enforced: something on the cluster has to set it."))
}
