package diagnose

import "github.com/snosim/snosim/internal/history"

// catalogUnpullable finds the CatalogSources that can never answer, whether or not a policy checks their status.
func catalogUnpullable(sc scope) (found []*symptom) {
	if sc.cluster == nil {
		return nil
	}
	for _, health := range sc.cluster.Troubles {
		if health.BadImage {
			found = append(found, cluster{sc.cluster, sc.run}.unpullableSymptom(health))
		}
	}
	return found
}

func (c cluster) unpullableSymptom(h *history.Health) *symptom {
	s := cause(reference, h.T, "%s is %s: its image is not a valid image reference, so its pod cannot start.", h.Object, h.Trouble)
	c.locate(s, h.Object).Field = "spec.image"
	return s.try("Write it as registry/repository:tag, with no scheme and no placeholder. OLM resolves nothing in a namespace that can see a catalog which does not answer.")
}
