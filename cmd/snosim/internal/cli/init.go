package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

const starter = `# Check with: snosim validate FILE. Run with: snosim run FILE.
apiVersion: snosim/v1
kind: Scenario
name: %s
release: %s
hub: fake                    # embedded is a real API server, and slower
fleet:
  - name: sno                # sno00001, sno00002, ...
    count: 20
    install: assisted        # or image-based, preinstalled, pool
    labels: %s
%sarrival: {batch: 10, every: 30m}
policies: %s
%s# Things that go wrong; "snosim list faults" has them all.
# faults:
#   - {type: partition, clusters: {rate: 10%%}, phase: policy, for: 10m}
expect:                      # CEL over result.json
  - clusters.converged == clusters.total
  - '!findings.exists(f, f.severity == "error")'
`

func (p Process) initCommand() *cobra.Command {
	var out string
	var sourceCRs []string
	c := &cobra.Command{
		Use: "init [POLICIES]", Short: "Write a short scenario to start from; for a GitOps folder, with the labels that its placements need", Args: takes(0, 1),
		Example: "  snosim init\n  snosim init ./policies --out rollout.yaml",
		RunE: func(_ *cobra.Command, args []string) error {
			text, err := starterFor(append(args, "du")[0], sourceCRs, out)
			if err != nil || out == "-" {
				p.print(text)
				return err
			}
			file, err := os.OpenFile(out, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
			if err != nil {
				return fmt.Errorf("%w: choose another --out", err)
			}
			_, err = file.WriteString(text)
			if err = errors.Join(err, file.Close()); err != nil {
				return failure(errors.Join(err, os.Remove(out)))
			}
			p.say("Wrote %s. Next: %s", out, commandLine("snosim", "run", out))
			return nil
		},
	}
	c.Flags().StringVar(&out, "out", "scenario.yaml", "the `FILE` to write, which must be new; - for standard output")
	c.Flags().StringArrayVar(&sourceCRs, "source-crs", nil, "a `FOLDER` of source-crs that are kept elsewhere; may be repeated")
	return c
}

func starterFor(policies string, sourceCRs []string, out string) (string, error) {
	rendered, err := render(policies, sourceCRs)
	if err != nil {
		return "", err
	}
	documents, err := yamlfile.Parse(policies, []byte(rendered))
	wanted, unmet := labelsFor(documents)
	var pairs, remarks []string
	for _, key := range kube.Keys(wanted) {
		pairs = append(pairs, key+": "+strconv.Quote(wanted[key]))
	}
	for _, placement := range unmet {
		remarks = append(remarks, "  # Not selected by these labels, so add a group for it: "+strconv.Quote(placement)+"\n")
	}
	version, extra := release.Default, ""
	if strings.Contains(rendered, "namespaceselector:") {
		version = "acm-2.7             # today's ACM refuses the field namespaceselector in these policies"
	}
	if sourceCRs != nil {
		extra = "sourceCRs: " + pathsFrom(out, sourceCRs...) + "\n"
	}
	name := fileName(strings.TrimSuffix(filepath.Base(out), filepath.Ext(out)))
	return fmt.Sprintf(starter, strconv.Quote(cmp.Or(strings.Trim(name, "-"), "rollout")), version, "{"+strings.Join(pairs, ", ")+"}", strings.Join(remarks, ""), pathsFrom(out, policies), extra), err
}

// pathsFrom returns a YAML list of paths as the scenario file sees them.
func pathsFrom(file string, paths ...string) string {
	var quoted []string
	for _, path := range paths {
		from, _ := filepath.Abs(filepath.Dir(file)) // without a working folder the path stays as it is
		to, _ := filepath.Abs(path)
		if relative, err := filepath.Rel(from, to); err == nil && exists(path) && !filepath.IsAbs(path) {
			path = relative
		}
		quoted = append(quoted, strconv.Quote(path))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// labelsFor returns labels that satisfy as many placements as it can, taken in order, and the placements left out.
func labelsFor(documents []*yamlfile.Node) (chosen labels.Set, unmet []string) {
	var met []labels.Selector
	for _, document := range documents {
		o, err := kube.FromTree(kube.Map(document.Tree()))
		if err != nil || o.Kind != api.PlacementRule.Name && o.Kind != api.Placement.Name {
			continue
		}
		alternatives := []*metav1.LabelSelector{kube.As[api.RuleSpec](o.Spec).ClusterSelector}
		for i, predicate := range kube.As[api.PlacementSpec](o.Spec).Predicates {
			alternatives = append(alternatives[:i], predicate.Required.LabelSelector)
		}
		if !slices.ContainsFunc(alternatives, func(alternative *metav1.LabelSelector) bool {
			selectors := append(slices.Clip(met), api.Selector(alternative))
			candidate, ok := satisfy(selectors)
			if ok {
				chosen, met = candidate, selectors
			}
			return ok
		}) {
			unmet = append(unmet, o.Key().String())
		}
	}
	return chosen, unmet
}

// satisfy returns labels that all the selectors match, if there are any. A label that the hub sets is not ours to choose.
func satisfy(selectors []labels.Selector) (labels.Set, bool) {
	byKey := map[string]labels.Requirements{}
	for _, selector := range selectors {
		requirements, _ := selector.Requirements()
		for _, r := range requirements {
			byKey[r.Key()] = append(byKey[r.Key()], r)
		}
	}
	set, detected := labels.Set{}, stock.Labels()
	for key, requirements := range byKey {
		var values []string
		for _, r := range requirements {
			if r.Operator() == selection.Exists {
				values = append(values, "")
			} else if r.Operator() == selection.In || r.Operator() == selection.Equals {
				values = append(values, r.ValuesUnsorted()...)
			}
		}
		if value, isDetected := detected[key]; isDetected {
			values = []string{value}
		}
		fits := labels.NewSelector().Add(requirements...)
		if at := slices.IndexFunc(values, func(value string) bool { return fits.Matches(labels.Set{key: value}) }); at >= 0 && key != "name" && key != api.ZTPDone {
			set[key] = values[at]
		}
	}
	all := labels.Merge(set, detected)
	return set, !slices.ContainsFunc(selectors, func(s labels.Selector) bool { return !s.Matches(all) })
}
