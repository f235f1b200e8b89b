package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/reports"
	"github.com/snosim/snosim/scenarios"
)

func entryRows(entries []scenarios.Entry) (rows [][]string) {
	for _, entry := range entries {
		rows = append(rows, []string{entry.Name, entry.Description})
	}
	slices.SortFunc(rows, slices.Compare)
	return rows
}

func defectRows() (rows [][]string) {
	for _, name := range kube.Keys(release.Defects) {
		rows = append(rows, []string{name, release.Defects[name].Cause})
	}
	return rows
}

func faultRows() (rows [][]string) {
	for _, name := range kube.Keys(plan.FaultTypes) {
		info := plan.FaultTypes[name]
		if info.Needs != nil {
			info.Meaning += "; needs " + strings.Join(info.Needs, ", ")
		}
		if info.May != nil {
			info.Meaning += "; may have " + strings.Join(info.May, ", ")
		}
		rows = append(rows, []string{name, info.Meaning})
	}
	return rows
}

func (p Process) listCommand() *cobra.Command {
	topics := []string{"scenarios", "profiles", "defects", "faults", "agents"}
	return &cobra.Command{
		Use: "list [" + strings.Join(topics, "|") + "]", Short: "List the built-in scenarios, profiles, defects, faults and agents",
		Example: "  snosim list\n  snosim list faults", ValidArgs: topics, Args: cobra.MatchAll(takes(0, 1), cobra.OnlyValidArgs),
		Run: func(_ *cobra.Command, args []string) {
			agents := [][]string{{"hub", strings.Join(plan.HubAgents, ", ")}, {"sno", strings.Join(plan.SNOAgents, ", ")}}
			var tables []string
			for i, rows := range [...][][]string{entryRows(scenarios.Catalog()), entryRows(scenarios.Profiles()), defectRows(), faultRows(), agents} {
				if len(args) == 0 || args[0] == topics[i] {
					tables = append(tables, reports.Table([]string{strings.ToUpper(topics[i]), ""}, rows))
				}
			}
			p.print(strings.Join(tables, "\n"))
		},
	}
}
