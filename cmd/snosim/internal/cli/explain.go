package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/reports"
)

func (p Process) explainCommand() *cobra.Command {
	var all bool
	var sortBy string
	c := &cobra.Command{
		Use: "explain RUN [CLUSTER]", Short: "Show a run's findings, stuck and slowest clusters and assumptions, or one cluster's timeline, policies and differing fields", Args: takes(1, 2),
		Example: "  snosim explain runs/du-270-20260101-120000\n  snosim explain runs/du-270-20260101-120000 --sort install\n  snosim explain runs/du-270-20260101-120000 sno00270 --all",
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case sortBy != "" && !slices.Contains(result.PhaseNames[:], sortBy):
				return yamlfile.Problems{{Cause: fmt.Sprintf("--sort %q is no phase", sortBy), Hint: yamlfile.Suggest(sortBy, result.PhaseNames[:])}}
			case len(args) == 1:
				return p.explain(args[0], reports.Ranking{By: sortBy, All: all})
			case sortBy != "":
				return errors.New("--sort orders the clusters of a run: leave out the cluster's name")
			}
			return p.explainCluster(args[0], args[1], all)
		},
	}
	c.Flags().BoolVar(&all, "all", false, "list every cluster; of one cluster, show every hop of every status, and TALM's copies")
	c.Flags().StringVar(&sortBy, "sort", "", "order the clusters by this `PHASE`: "+strings.Join(result.PhaseNames[:], ", ")+" (default: the last that any finished)")
	return c
}

func (p Process) explain(dir string, ranking reports.Ranking) error {
	entries, err := readSuite(dir)
	if err != nil {
		return err
	}
	if entries != nil && ranking.By != "" {
		return fmt.Errorf("--sort orders the clusters of a run, and %s holds a suite: name one of its folders", dir)
	}
	if entries != nil {
		p.print(reports.ExplainSuite(entries))
		return nil
	}
	run, err := p.open(dir)
	if err == nil {
		p.print(reports.ExplainRun(run.Review, ranking, run.defects...))
	}
	return err
}

func (p Process) explainCluster(dir, cluster string, everyHop bool) error {
	run, err := p.open(dir)
	if err != nil {
		return err
	}
	var names []string
	for i := range run.Fleet {
		if run.Fleet[i].Cluster == cluster {
			p.print(reports.ExplainCluster(run.Review, &run.Fleet[i], everyHop))
			return nil
		}
		names = append(names, run.Fleet[i].Cluster)
	}
	nearest := cluster
	if at := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(name, cluster) }); at >= 0 {
		nearest = names[at] // people give only the number
	}
	return yamlfile.Problems{{Cause: fmt.Sprintf("the run's history has no cluster %q", cluster), Hint: yamlfile.Suggest(nearest, names)}}
}
