package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/agents/sno/configpolicy"
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/reports"
)

type evalFlags struct {
	policy, mappings, objectsOut, release string
	enforce                               bool
}

func (p Process) evalCommand() *cobra.Command {
	var f evalFlags
	c := &cobra.Command{
		Use: "eval --policy FILE [OBJECTS...]", Short: "Evaluate one ConfigurationPolicy or OperatorPolicy against some objects; exit 1 if it is not Compliant",
		Long: `Evaluate one ConfigurationPolicy or OperatorPolicy, or a Policy's first, against a cluster that holds only the
given files' or folders' objects. The last line is the compliance message.`,
		Example: "  snosim eval --policy policy.yaml objects/\n  snosim eval --policy policy.yaml before.yaml --enforce --objects-out after.yaml",
		RunE:    func(_ *cobra.Command, args []string) error { return p.eval(f, args) },
	}
	c.Flags().StringVar(&f.policy, "policy", "", "the policy's `FILE`")
	c.Flags().BoolVar(&f.enforce, "enforce", false, "enforce it until nothing changes, instead of informing")
	c.Flags().StringVar(&f.mappings, "mappings", "", "a `FILE` that lists the kinds served (group, version, kind, plural, scope), in place of an SNO's")
	c.Flags().StringVar(&f.objectsOut, "objects-out", "", "save the resulting objects to `FILE`")
	c.Flags().StringVar(&f.release, "release", release.Default, "the `RELEASE` whose rules and wording to use")
	_ = c.MarkFlagRequired("policy") // the flag exists
	return c
}

func (p Process) eval(f evalFlags, paths []string) error {
	if _, known := release.Releases[f.release]; !known {
		return fmt.Errorf("unknown release %q (%s)", f.release, yamlfile.Suggest(f.release, kube.Keys(release.Releases)))
	}
	policy, err := readTemplate(f.policy)
	var objects []manifest.Manifest
	for _, path := range paths {
		found, readErr := manifest.Files{}.Read(path)
		objects, err = append(objects, found...), errors.Join(err, readErr)
	}
	kinds, kindsErr := evalKinds(f.mappings, objects)
	if err = errors.Join(err, kindsErr); err != nil {
		return err
	}
	secrets := newEvalSecrets(policy, objects)
	site := &reconcile.Site{Clock: &clock.Stepped{}, Release: release.Table(f.release), Templates: secrets.shared}
	cluster := fakecluster.New(kinds, site)
	cluster.Seed(defaultNamespace)
	var inputs []*kube.Object
	for _, m := range objects {
		inputs = append(inputs, m.Object)
	}
	cluster.Load(inputs...)
	verdict, err := evaluate(cluster.Client("eval"), site, policy.Object, f.enforce)
	if err != nil {
		return yamlfile.Bad(policy.At, "%s", secrets.failure(err))
	}
	verdict = secrets.verdict(verdict)
	if f.objectsOut != "" {
		if err := os.WriteFile(f.objectsOut, []byte(dump(cluster)), 0o600); err != nil {
			return err
		}
	}
	var rows [][]string
	for _, related := range verdict.Related {
		rows = append(rows, []string{related.Object.Kind + " " + related.Object.Key().String(), string(related.Compliant), related.Reason})
	}
	if p.print(reports.Table([]string{"OBJECT", "STATE", "REASON"}, rows) + reports.Plain(strings.Join(verdict.Messages, "\n")) + "\n"); verdict.State != api.Compliant {
		return exitWith(exitNotMet)
	}
	return nil
}

func evaluate(c *kube.Client, site *reconcile.Site, policy *kube.Object, enforce bool) (configpolicy.Verdict, error) {
	if policy.Kind == api.OperatorPolicy.Name {
		return evaluateOperatorPolicy(c, site, policy, enforce)
	}
	return configpolicy.Evaluate(c, site, leniently(policy), enforce)
}

// leniently reads a namespaceSelector's keys in any letter case, as upstream's own offline tool does.
func leniently(policy *kube.Object) *kube.Object {
	var lenient api.ConfigSpec
	_ = json.Unmarshal(policy.Spec.JSON(), &lenient) // what does not fit is left out, as in the evaluation
	return policy.WithSpec(kube.Edit(policy.Spec, func(s *api.ConfigSpec) { s.NamespaceSelector = lenient.NamespaceSelector }))
}

var defaultNamespace = stock.Namespace("default")

func readTemplate(path string) (manifest.Manifest, error) {
	found, err := manifest.Files{}.Read(path)
	for _, m := range found {
		if api.TemplateKindOf(m.Kind) != nil {
			return m, err
		}
		if known := api.KnownTemplates(m.Object); len(known) > 0 {
			return manifest.Manifest{Object: known[0].Object, At: m.At}, err
		}
	}
	return manifest.Manifest{}, cmp.Or(err, fmt.Errorf("%s holds no ConfigurationPolicy or OperatorPolicy", path))
}

// evalKinds returns the kinds of the mappings or, without any, those of an SNO and of the objects.
func evalKinds(mappings string, objects []manifest.Manifest) (kube.Kinds, error) {
	rules := operators.NewSet(nil)
	kinds := stock.Kinds(rules)
	if mappings == "" {
		for _, m := range objects {
			if kind := kube.NewKind(m.APIVersion, m.Kind, "", m.Namespace != ""); kinds.Lookup(m.APIVersion, m.Kind) == nil {
				kinds[kind.ID.Value()] = kind
			}
		}
		for _, kind := range rules.Brought() {
			kinds[kind.ID.Value()] = kind
		}
		return kinds, nil
	}
	documents, err := manifest.Files{}.Documents(mappings)
	if err != nil || len(documents) != 1 || !documents[0].IsList() {
		return nil, cmp.Or(err, fmt.Errorf("%s must be a list of kinds, each with group, version, kind, plural and scope", mappings))
	}
	listed := append([]*kube.Kind{api.Namespace, api.Policy}, api.KindsOfTemplates()...)
	for _, item := range documents[0].Items {
		field := func(name string) string {
			return cmp.Or(item.Text(name), item.Text(strings.ToUpper(name[:1])+name[1:]))
		}
		if field("kind") == "" || field("version") == "" {
			return nil, yamlfile.Bad(item.Position, "a mapping needs kind and version")
		}
		kind := kube.NewKind(strings.TrimPrefix(field("group")+"/"+field("version"), "/"), field("kind"), field("plural"), field("scope") != "root")
		if known := kinds.Lookup(kind.APIVersion, kind.Name); known != nil && known.Plural == kind.Plural && known.Namespaced == kind.Namespaced {
			kind = known
		} else if at := slices.IndexFunc(listed, kind.Is); at >= 0 {
			kind.OtherVersions = append(slices.Clone(listed[at].OtherVersions), listed[at].Version)
		}
		listed = append(listed, kind)
	}
	return kube.NewKinds(listed), nil
}

// dump returns a cluster's objects, less its CRDs, the namespace that was there anyway, and what a server stamps.
func dump(cluster kube.Reader) string {
	var out strings.Builder
	for _, kind := range cluster.Stored() {
		for _, o := range cluster.List(kind, "") {
			if !kind.Is(api.CRD) && o != defaultNamespace {
				tree := o.Tree()
				tree["metadata"] = kube.Without(kube.Map(tree["metadata"]), "uid", "resourceVersion", "generation", "creationTimestamp")
				out.WriteString("---\n" + yamlfile.Marshal(tree))
			}
		}
	}
	return out.String()
}
