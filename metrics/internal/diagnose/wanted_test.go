package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// compare holds findings to a case's > lines, which must name them all, in order.
func compare(wanted []line, found []result.Finding) error {
	var headlines []string
	for _, f := range found {
		headlines = append(headlines, fmt.Sprintf("> %s %s %s: %s", f.Severity, f.Class, cmp.Or(strings.Join(f.Names, ","), "hub"), f.Message))
	}
	if len(found) == 0 {
		headlines = []string{nothing}
	}
	listed := strings.Join(headlines, "\n")
	for i, l := range wanted {
		if i >= len(headlines) || !matches(l.text, headlines[i]) {
			return fmt.Errorf("%s wants %q, and there are other findings:\n%s", l.at, l.text, listed)
		}
	}
	if len(wanted) < len(headlines) {
		return fmt.Errorf("other findings than wanted:\n%s", listed)
	}
	for i, f := range found {
		if err := compareDetails(wanted[i].under, f); err != nil {
			return fmt.Errorf("%s: %w", wanted[i].at, err)
		}
	}
	return nil
}

// compareDetails checks the keys that are given. Those of a list must give all of it.
func compareDetails(lines []string, f result.Finding) error {
	wanted := map[string][]string{}
	for _, text := range lines {
		key, value, _ := strings.Cut(text, ":")
		wanted[key] = append(wanted[key], strings.TrimSpace(value))
	}
	details := detailsOf(f)
	for key, values := range wanted {
		actual, known := details[key]
		if !known {
			return fmt.Errorf("a finding has no %q", key)
		}
		if len(actual) == 0 {
			actual = []string{""}
		}
		if !slices.EqualFunc(values, actual, matches) {
			return fmt.Errorf("%s is %q, not %q", key, actual, values)
		}
	}
	return nil
}

func detailsOf(f result.Finding) map[string][]string {
	var effects []string
	for _, e := range f.Effects {
		effects = append(effects, fmt.Sprintf("%s %d: %s", e.Class, e.Clusters, e.Message))
	}
	return map[string][]string{
		"policy": {f.Policy}, "object": {f.Object}, "field": {f.Field}, "wanted": {f.Wanted}, "actual": {f.Actual},
		"source": {f.Source}, "try": {f.Try}, "evidence": f.Evidence, "effect": effects,
		"first": {history.TimeOf(time.Duration(f.FirstSeen * float64(time.Second))).String()},
	}
}

// matches lets … in a pattern stand for any characters.
func matches(pattern, text string) bool {
	return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), "…", ".*") + `$`).MatchString(strings.TrimSpace(text))
}

// checkAccounts checks what holds for every history: the findings are well formed, and an error names each stuck cluster.
func checkAccounts(figures *result.Result, found []result.Finding) error {
	if found == nil {
		return fmt.Errorf("the findings of %d clusters would be null in JSON", len(figures.Outcomes))
	}
	var blamed []string
	for _, f := range found {
		if f.Clusters != len(f.Names) || f.Names == nil || f.Evidence == nil || f.Effects == nil {
			return fmt.Errorf("a wrong count or a null list in %#v", f)
		}
		if f.Severity == result.Error {
			blamed = append(blamed, f.Names...)
		}
	}
	for _, outcome := range figures.Outcomes {
		if outcome.State != result.Converged && !slices.Contains(blamed, outcome.Cluster) {
			return fmt.Errorf("%s is %s, and no error names it", outcome.Cluster, outcome.State)
		}
	}
	return nil
}
