package scenarios

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
	"github.com/snosim/snosim/internal/tmpl"
)

// findSecrets collects the values of every Secret in the input, inside policies too.
func (l *loader) findSecrets() {
	names := tmpl.Functions()
	for _, m := range l.Members {
		names = append(names, m.Name)
	}
	trees := slices.Concat(l.allTrees(), l.siteSecrets(), []any{l.document.Tree()}, l.passwordsInURLs(), credentialsInEnv(l.document.Tree()))
	for _, o := range l.installedObjects() {
		trees = append(trees, o.Tree())
	}
	l.Scrub = secret.NewInput(trees, names)
	for _, step := range l.document.List("timeline") {
		if secret.Withheld(step.Tree()) {
			l.Warnings.Add(step.Position, "a Secret's values were withheld when this scenario was saved, so the run has stand-ins for them",
				"run the original scenario, or keep the Secret in a file of its own")
		}
	}
}

var urlPassword = regexp.MustCompile(`://[^/:@\s]*:([^/@\s]+)@`)

// passwordsInURLs returns, each as a Secret, the passwords in the sites' addresses of BMCs and proxies.
func (l *loader) passwordsInURLs() (secrets []any) {
	for _, site := range l.takenSites() {
		for _, match := range urlPassword.FindAllSubmatch(site.Spec.JSON(), -1) {
			secrets = append(secrets, secret.Holding(string(match[1])))
		}
	}
	return secrets
}

// scrubFindings takes the input's Secrets out of all that loading has to say.
func (l *loader) scrubFindings() {
	for _, problems := range [...]yamlfile.Problems{l.problems, l.Warnings} {
		for i := range problems {
			problems[i].Cause, problems[i].Hint = l.Scrub.Replace(problems[i].Cause), l.Scrub.Replace(problems[i].Hint)
		}
	}
	for i := range l.Remarks {
		l.Remarks[i].Message = l.Scrub.Replace(l.Remarks[i].Message)
	}
}

var secretName = regexp.MustCompile(`(?i)token|secret|password|credential|key`)

// withoutSecrets returns a scenario as it may be saved: less its Secrets' values, and its controllers' credentials.
func withoutSecrets(scenario map[string]any) any {
	tree := secret.Redact(scenario)
	eachCredential(tree, func(env map[string]any, name string) { env[name] = history.Redacted })
	return tree
}

// credentialsInEnv returns, each as a Secret, those that a scenario gives its controllers.
func credentialsInEnv(scenario any) (secrets []any) {
	eachCredential(scenario, func(env map[string]any, name string) {
		secrets = append(secrets, secret.Holding(fmt.Sprint(env[name])))
	})
	return secrets
}

func eachCredential(scenario any, visit func(env map[string]any, name string)) {
	kube.Walk(scenario, func(object map[string]any) {
		env := kube.Map(object["env"])
		for _, name := range kube.Keys(env) {
			if secretName.MatchString(name) {
				visit(env, name)
			}
		}
	})
}
