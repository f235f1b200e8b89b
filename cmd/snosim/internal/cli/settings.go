package cli

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/scenarios"
)

// settings are the flags that change a scenario as it is loaded.
type settings struct {
	command                  *cobra.Command
	clusters                 int
	seed                     int64
	hub, speed               string
	policies, sourceCRs, set []string
}

func (s *settings) register(c *cobra.Command) {
	s.command, c.ValidArgsFunction = c, completeScenario
	flags := c.Flags()
	flags.IntVar(&s.clusters, "clusters", 0, "scale the fleet to `N` clusters")
	flags.Int64Var(&s.seed, "seed", 1, "use seed `N` in place of the scenario's")
	flags.StringVar(&s.hub, "hub", "", "the `HUB` to run on: embedded, fake or external")
	flags.StringVar(&s.speed, "speed", "", "max to skip idle time, or `N` times the wall clock")
	flags.StringArrayVar(&s.policies, "policies", nil, "use this `PATH` in place of the scenario's policies; may be repeated")
	flags.StringArrayVar(&s.sourceCRs, "source-crs", nil, sourceCRsUsage)
	flags.StringArrayVar(&s.set, "set", nil, "change one setting, as `path=YAML`; may be repeated")
	_ = c.RegisterFlagCompletionFunc("hub", cobra.FixedCompletions(plan.Hub("").Values(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func completeScenario(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, entry := range scenarios.Catalog() {
		names = append(names, cobra.CompletionWithDesc(entry.Name, entry.Description))
	}
	return names, cobra.ShellCompDirectiveDefault
}

func (s *settings) load(name string, more ...string) (*scenarios.Scenario, error) {
	options, err := s.options(more...)
	if err != nil {
		return nil, err
	}
	return scenarios.Load(name, options)
}

func (s *settings) options(more ...string) (scenarios.Options, error) {
	if s.command.Flags().Changed("clusters") && s.clusters < 1 {
		return scenarios.Options{}, errors.New("--clusters needs a positive number")
	}
	var set []string
	if s.command.Flags().Changed("seed") {
		set = append(set, "seed="+strconv.FormatInt(s.seed, 10))
	}
	if s.hub != "" {
		set = append(set, "hub="+strconv.Quote(s.hub))
	}
	if s.speed != "" {
		set = append(set, "speed="+strconv.Quote(s.speed))
	}
	if s.sourceCRs != nil {
		set = append(set, "sourceCRs="+string(kube.Of(s.sourceCRs).JSON()))
	}
	set = slices.DeleteFunc(slices.Concat(set, s.set, more), func(setting string) bool { return setting == "" })
	return scenarios.Options{Set: set, Clusters: s.clusters, Policies: s.policies}, nil
}

// args returns the flags again, all but the seed, for a command line that repeats a run.
func (s *settings) args() (args []string) {
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" && (value != "0" || flag != "--clusters") {
				args = append(args, flag, value)
			}
		}
	}
	add("--hub", s.hub)
	add("--speed", s.speed)
	add("--clusters", strconv.Itoa(s.clusters))
	add("--policies", s.policies...)
	add("--source-crs", s.sourceCRs...)
	add("--set", s.set...)
	return args
}

// commandLine quotes words for a shell.
func commandLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./=:,") != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
