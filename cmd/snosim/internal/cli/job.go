package cli

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	corev1 "k8s.io/api/core/v1"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/input/access"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

//go:embed job.yaml
var jobText string

var jobTemplate = template.Must(template.New("job").Funcs(template.FuncMap{"json": func(value any) string { return string(kube.Of(value).JSON()) }}).Parse(jobText))

// noClaim is the access mode of a Job whose pods keep their run folders to themselves.
const noClaim = "none"

type job struct {
	Name, Namespace, Image   string
	AccessMode, StorageClass string
	Shards                   int
	Args                     []string
	Scenario, Policies       string
	Rules                    []rbacv1.PolicyRule
}

func (p Process) jobCommand() *cobra.Command {
	var s settings
	var j job
	var allowForeign bool
	c := &cobra.Command{
		Use: "job NAME|FILE --image IMAGE", Short: "Print the Indexed Job, RBAC and volume claim that run a scenario in shards", Args: takes(1, 1),
		Example: "  snosim job load-270 --shards 3 --image registry.example.com/snosim:latest | kubectl create -f -\n" +
			"  snosim merge --kubeconfig hub.kubeconfig --run-id snosim-load-270 --out results",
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
	c.Flags().StringVar(&j.AccessMode, "access-mode", string(corev1.ReadWriteOnce),
		"the claim's `MODE`: ReadWriteOnce, which keeps the pods on one node; ReadWriteMany; or none, for no claim")
	c.Flags().StringVar(&j.StorageClass, "storage-class", "", "the claim's storage `CLASS` (default: the cluster's)")
	c.Flags().BoolVar(&allowForeign, "allow-foreign-clusters", false, "accept a hub with ManagedClusters that snosim did not make")
	_ = c.MarkFlagRequired("image") // likewise
	return c
}

func (j *job) fill(p *plan.Plan, allowForeign bool) error {
	j.Name = cmp.Or(j.Name, strings.TrimRight(fmt.Sprintf("snosim-%.40s", strings.ReplaceAll(strings.ToLower(fileName(p.Name)), "_", "-")), "-"))
	if j.Shards < 1 || j.Shards > len(p.Members) || validation.IsDNS1123Label(j.Name) != nil || validation.IsDNS1123Label(j.Namespace) != nil {
		return errors.New("--shards needs a number from 1 to the fleet's size, and --run-id and --namespace lower-case letters, digits and hyphens")
	}
	if err := j.checkStorage(); err != nil {
		return err
	}
	j.Args = []string{
		"run", "/input/scenario.yaml", "--kubeconfig", "/input/kubeconfig", "--run-id", j.Name,
		"--shard", fmt.Sprintf("$(SHARD)/%d", j.Shards), "--out", "/results/shard-$(SHARD)", "--overwrite", "--publish", j.Namespace,
	}
	if allowForeign {
		j.Args = append(j.Args, "--allow-foreign-clusters")
	}
	j.Rules = access.Rules(access.Needs(p, access.Known(p)))
	return j.pack(p)
}

func (j *job) checkStorage() error {
	modes := []string{string(corev1.ReadWriteOnce), string(corev1.ReadWriteMany), noClaim}
	switch {
	case !slices.Contains(modes, j.AccessMode):
		return fmt.Errorf("--access-mode %q: choose one of %s", j.AccessMode, strings.Join(modes, ", "))
	case j.StorageClass == "":
		return nil
	case j.AccessMode == noClaim:
		return errors.New("--storage-class needs a claim, and --access-mode none makes none")
	case validation.IsDNS1123Subdomain(j.StorageClass) != nil:
		return fmt.Errorf("--storage-class %q is not the name of a StorageClass", j.StorageClass)
	}
	return nil
}
