package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// defaultRestored finds a policy that changes or removes one of the default catalogs while it is on.
func defaultRestored(m mismatch) *symptom {
	if m.Object.Kind != api.CatalogSource.Name || m.Edit == nil || m.Edit.Writer != "marketplace" || m.InStatus() || m.Edit.Verb == history.Deleted {
		return nil
	}
	return cause(conflict, m.Edit.At, "Policy %s cannot hold: %s is a default catalog, which the marketplace operator restores each time.", m.policy.Name, m.Object).
		try(ownCatalogName)
}

const ownCatalogName = "Give a mirror a name of its own, or first turn the default off in OperatorHub cluster, with disableAllDefaultSources or sources."
