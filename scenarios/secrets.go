package scenarios

import (
	"regexp"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

// findSecrets collects the values of every Secret in the input, inside policies too.
func (l *loader) findSecrets() {
	names := make([]string, len(l.Members))
	for i, m := range l.Members {
		names[i] = m.Name
	}
	l.Scrub = secret.NewInput(append(l.allTrees(), l.document.Tree()), names)
	for _, step := range l.document.List("timeline") {
		if secret.Withheld(step.Tree()) {
			l.Warnings.Add(step.Position, "a Secret's values were withheld when this scenario was saved, so the run has stand-ins for them",
				"run the original scenario, or keep the Secret in a file of its own")
		}
	}
}

var secretName = regexp.MustCompile(`(?i)token|secret|password|credential|key`)

// withoutSecrets returns a scenario as it may be saved: less its Secrets' values, and its controllers' credentials.
func withoutSecrets(scenario map[string]any) any {
	tree := secret.Redact(scenario)
	kube.Walk(tree, func(object map[string]any) {
		env := kube.Map(object["env"])
		for name := range env {
			if secretName.MatchString(name) {
				env[name] = history.Redacted
			}
		}
	})
	return tree
}
