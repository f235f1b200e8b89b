package diagnose

import "github.com/snosim/snosim/internal/history"

// cguPanics explains a CGU to which TALM has written nothing by a policy that it cannot read.
func cguPanics(r rollout) *symptom {
	if r.CGU.State != history.Created {
		return nil
	}
	return r.run.panicOn(r.CGU, r.managed())
}

func (d *diagnosis) panicOn(cgu history.CGU, managed []string) *symptom {
	for _, name := range managed {
		why := d.Roots[name].TALM.Panic
		if u := d.UserCGU(cgu.Object); why == "" && u != nil && u.PreCaches {
			why = d.Roots[name].TALM.PrecachePanic
		}
		if why == "" {
			continue
		}
		s := cause(liveness, cgu.T, "%s never starts, because TALM panics on policy %s at each pass: %s.", d.nameOfCGU(cgu.Object), name, why).
			on(cgu.Object, "status.conditions").
			seen("it has had no condition since it was made, at %s", cgu.T).
			try("Mend that in %s, or enforce it without TALM. TALM resolves no template, and assumes each value's type.", name)
		return d.from(s, name, history.Ref{})
	}
	return nil
}
