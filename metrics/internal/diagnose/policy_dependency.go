package diagnose

import "slices"

// dependency explains a Pending policy by the first policy that it needs and that is not Compliant.
func dependency(p policy) *symptom {
	if !p.isPending() {
		return nil
	}
	run := p.cluster.run
	for _, name := range p.root.Needs {
		needed := p.cluster.Policy(name)
		switch {
		case needed == nil || !needed.Bound || run.Roots[name] == nil:
			return p.blame(cause(reference, p.since(), "Policy %s stays Pending: it depends on %s, which is not bound to the cluster.", p.Name, name).
				try("Check the dependency's name and namespace."))
		case needed.Compliant():
		case name == p.Name:
			return p.blame(cause(ordering, p.since(), "Policy %s depends on itself, so it stays Pending.", p.Name).try("Drop the dependency."))
		case run.dependsOn(name, p.Name, map[string]bool{}):
			return p.blame(cause(ordering, p.since(), "Policies %s and %s wait for each other, so both stay Pending.", min(p.Name, name), max(p.Name, name)).
				try("Drop one of the dependencies."))
		case p.rollout.AwaitsTurn(name) && !p.rollout.AwaitsTurn(p.Name):
			return p.blame(cause(ordering, p.since(), "Policy %s stays Pending: it depends on %s, which TALM enforces only after it.", p.Name, name).
				try("Give %s an earlier wave.", name))
		default:
			return blameless() // the dependency has a cause of its own
		}
	}
	return nil
}

func (d *diagnosis) dependsOn(policy, target string, visited map[string]bool) bool {
	if visited[policy] || d.Roots[policy] == nil {
		return false
	}
	visited[policy] = true
	return slices.ContainsFunc(d.Roots[policy].Needs, func(name string) bool { return name == target || d.dependsOn(name, target, visited) })
}
