package metrics

import (
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

var missingObject = regexp.MustCompile(`failed getting the (\w+) (\S+) from ([^:]+):`)

// templateCause explains a policy whose templates could not be made or resolved, or returns nil.
func (j *Judge) templateCause(c *cluster, p *policy, probe *history.Record) *symptom {
	since := p.changed[history.AtReplica]
	if probe.Object.Kind != "" && p.states[history.AtReplica] != api.Compliant {
		return j.from(cause(unmodelled, p.boundAt, "Policy %s holds a %s, and no controller for that kind is modelled, so it never reports.", p.name, probe.Object.Kind).on(probe.Object, "status.compliant").
			try("Add to the scenario: operators: [{rules: [{when: {apiVersion: %s, kind: %s}, after: 30s, status: {compliant: Compliant}}]}]", probe.Field, probe.Object.Kind), p.name, probe.Object)
	}
	messages := violationsOf(probe)
	for _, message := range probe.Names {
		if _, text, found := strings.Cut(message, "template-error; "); found {
			messages = append([]string{text}, messages...)
		}
	}
	if probe.Message != "" {
		messages = append([]string{probe.Message}, messages...)
	}
	for _, text := range messages {
		var s *symptom
		switch {
		case strings.Contains(text, "the template"):
			s = j.resolutionCause(c, p, text)
		case strings.HasPrefix(text, "Failed to"):
			s = cause(rejected, since, "The SNO refuses a template of policy %s: %.500s", p.name, text).try("Mend the template; snosim validate names unknown fields.")
		case strings.Contains(text, "must be unique"):
			s = cause(conflict, since, "A template of policy %s has a name that is taken: %.500s", p.name, text).try("Rename one of the two templates.")
		case strings.HasPrefix(text, "Mapping not found"), strings.HasPrefix(text, "policy-template kind"):
			s = cause(reference, since, "The SNO cannot run a template of policy %s: %.500s", p.name, text).try("Wrap plain objects in a ConfigurationPolicy.")
		default:
			continue
		}
		return j.from(s, p.name, history.Ref{})
	}
	return nil
}

func (j *Judge) resolutionCause(c *cluster, p *policy, text string) *symptom {
	since := p.changed[history.AtReplica]
	if match := missingObject.FindStringSubmatch(text); match != nil && p.probe.Message != text {
		object := history.Ref{Kind: match[1], Namespace: match[3], Name: match[2]}
		for _, provider := range j.boundPolicies(c) {
			if !slices.Contains(j.roots[provider.name].Objects, object) {
				continue
			}
			if provider == p {
				return cause(ordering, since, "A template of policy %s reads %s, which only that policy creates, and it must resolve before it can create anything.", p.name, object).
					on(object, "").seen("%s", text).try("Move the object into a ConfigurationPolicy of its own.")
			}
			if j.compareTurns(p.name, provider.name) < 0 {
				return cause(ordering, since, "A template of policy %s reads %s, which only the later policy %s creates.", p.name, object, provider.name).
					on(object, "").seen("%s", text).try("Give %s an earlier wave.", provider.name)
			}
		}
	}
	return cause(reference, since, "A template of policy %s cannot be resolved: %.500s", p.name, text).
		try("Create what it reads. A hub template may read only its policy's namespace and its own ManagedCluster.")
}

// dependencyCause explains a Pending policy. It returns nil where the dependency has a cause of its own.
func (j *Judge) dependencyCause(c *cluster, p *policy, u *upgrade, probe *history.Record) *symptom {
	since := p.changed[history.AtReplica]
	for _, name := range j.roots[p.name].Needs {
		switch needed := c.find(name); {
		case needed == nil || !needed.bound || j.roots[name] == nil:
			return j.from(cause(reference, since, "Policy %s stays Pending: it depends on %s, which is not bound to the cluster.", p.name, name).try("Check the dependency's name and namespace."), p.name, history.Ref{})
		case needed.compliant():
		case j.dependsOn(name, p.name, map[string]bool{}):
			pair := slices.Sorted(slices.Values([]string{p.name, name}))
			return j.from(cause(ordering, since, "Policies %s and %s wait for each other, so both stay Pending.", pair[0], pair[1]).try("Drop one of the dependencies."), p.name, history.Ref{})
		case u.awaitsTurn(name) && !u.awaitsTurn(p.name):
			return j.from(cause(ordering, since, "Policy %s stays Pending: it depends on %s, which TALM enforces only after it.", p.name, name).try("Give %s an earlier wave.", name), p.name, history.Ref{})
		default:
			return nil
		}
	}
	if u.awaitsTurn(p.name) {
		return nil
	}
	at := slices.IndexFunc(probe.Names, func(message string) bool { return api.StateOfMessage(message) == api.Pending })
	message := "a dependency is not met"
	if at >= 0 {
		message = strings.TrimPrefix(probe.Names[at], "Pending; ")
	}
	return j.from(cause(ordering, since, "Policy %s stays Pending: %s.", p.name, message).try("Check that the dependency exists on the cluster, and can reach the state asked for."), p.name, history.Ref{})
}

func (j *Judge) dependsOn(policy, target string, visited map[string]bool) bool {
	if visited[policy] || j.roots[policy] == nil {
		return false
	}
	visited[policy] = true
	return slices.ContainsFunc(j.roots[policy].Needs, func(name string) bool { return name == target || j.dependsOn(name, target, visited) })
}
