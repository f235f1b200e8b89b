package cli

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"text/template"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/access"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

//go:embed job.yaml
var jobText string

var jobTemplate = template.Must(template.New("job").Funcs(template.FuncMap{"json": func(value any) string { return string(kube.Of(value).JSON()) }}).Parse(jobText))

type job struct {
	Name, Namespace, Image string
	Shards                 int
	Args                   []string
	Scenario, Policies     string
	Rules                  []rbacv1.PolicyRule
}

func (p Process) jobCommand() *cobra.Command {
	var s settings
	var j job
	var allowForeign bool
	c := &cobra.Command{
		Use: "job NAME|FILE --image IMAGE", Short: "Print the Indexed Job, RBAC and volume claim that run a scenario in shards", Args: takes(1, 1),
		Example: "  snosim job load-270 --shards 3 --image registry.example.com/snosim:latest | kubectl apply -f -",
		RunE: func(_ *cobra.Command, args []string) error {
			s.hub = string(plan.External)
			scenario, err := s.load(args[0])
			if err != nil {
				return err
			}
			if err := j.fill(plan.Open(scenario.Plan), allowForeign); err != nil {
				return err
			}
			return failure(jobTemplate.Execute(p.Out, j))
		},
	}
	s.register(c)
	_ = c.Flags().MarkHidden("hub") // the flag exists
	c.Flags().IntVar(&j.Shards, "shards", 2, "`N` pods, each with a slice of the fleet")
	c.Flags().StringVar(&j.Image, "image", "", "the `IMAGE` built from the Containerfile")
	c.Flags().StringVar(&j.Namespace, "namespace", "default", "the Job's `NAMESPACE`")
	c.Flags().StringVar(&j.Name, "run-id", "", "the `ID` of the run, and the name of the objects (default: from the scenario's name)")
	c.Flags().BoolVar(&allowForeign, "allow-foreign-clusters", false, "accept a hub with ManagedClusters that snosim did not make")
	_ = c.MarkFlagRequired("image") // likewise
	return c
}

func (j *job) fill(p *plan.Plan, allowForeign bool) error {
	j.Name = cmp.Or(j.Name, strings.TrimRight(fmt.Sprintf("snosim-%.40s", strings.ReplaceAll(strings.ToLower(fileName(p.Name)), "_", "-")), "-"))
	if j.Shards < 1 || j.Shards > len(p.Members) || validation.IsDNS1123Label(j.Name) != nil || validation.IsDNS1123Label(j.Namespace) != nil {
		return errors.New("--shards needs a number from 1 to the fleet's size, and --run-id and --namespace lower-case letters, digits and hyphens")
	}
	j.Args = []string{
		"run", "/input/scenario.yaml", "--kubeconfig", "/input/kubeconfig", "--run-id", j.Name,
		"--shard", fmt.Sprintf("$(SHARD)/%d", j.Shards), "--out", "/results/shard-$(SHARD)", "--overwrite",
	}
	if allowForeign {
		j.Args = append(j.Args, "--allow-foreign-clusters")
	}
	j.Rules = access.Rules(access.Needs(p, access.Known(p)))
	return j.pack(p)
}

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
