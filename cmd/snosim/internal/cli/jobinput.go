package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

// pack puts the scenario and its rendered policies into the ConfigMap, because the pods have no other files.
func (j *job) pack(p *plan.Plan) error {
	if err := refuseSecrets(p.Manifests); err != nil {
		return err
	}
	documents, err := yamlfile.Parse(p.Name, []byte(p.Resolved))
	if err != nil {
		return err
	}
	scenario := kube.Without(kube.Map(documents[0].Tree()), "policies", "sourceCRs")
	var policies strings.Builder
	for _, m := range p.Manifests {
		scenario["policies"] = []any{"policies.yaml"}
		policies.WriteString("---\n" + yamlfile.Marshal(m.Tree()))
	}
	j.Scenario, j.Policies = yamlfile.Marshal(scenario), policies.String()
	var local []string
	kube.MapText(scenario, func(text string) string {
		if strings.HasPrefix(text, "/") && (manifest.Files{}).Stat(text) != nil {
			local = append(local, text)
		}
		return text
	})
	switch {
	case local != nil:
		return fmt.Errorf("the pods would not have %s: only policies are packed, so write the rest into the scenario", local[0])
	case strings.Contains(j.Scenario, history.Redacted) || secret.Withheld(scenario):
		return errors.New("the scenario holds Secret values, " + noSecrets + " (" + secretsAdvice + ")")
	case len(j.Scenario)+len(j.Policies) > 1_000_000:
		return errors.New("the scenario and its policies are over the 1 MB that a ConfigMap holds")
	}
	return nil
}

// A Secret of the Job would be no way out: its values too would go to the terminal, in base64.
const (
	noSecrets     = "which snosim will not print or put into a ConfigMap"
	secretsAdvice = "leave them out of the Job's input, or start each shard yourself with `snosim run --shard`"
)

// refuseSecrets names each object that spells out a Secret's value. One that only reads a Secret can be packed.
func refuseSecrets(manifests []manifest.Manifest) error {
	var problems yamlfile.Problems
	for _, m := range manifests {
		if secret.Written(m.Tree()) != nil {
			problems.Add(m.At, fmt.Sprintf("%s holds Secret values, %s", m.Ref(), noSecrets), secretsAdvice)
		}
	}
	return problems.Err()
}
