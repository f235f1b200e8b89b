package reports

import (
	"fmt"
	"strconv"

	"github.com/docker/go-units"

	"github.com/snosim/snosim/internal/result"
)

// storedSentence says what the hub holds for a cluster; "" for a run that did not record it.
func storedSentence(r *result.Result) string {
	s := r.Stored
	if s == nil {
		return ""
	}
	return fmt.Sprintf("%.0f objects and %s for the median cluster, and at most %.0f and %s",
		s.Objects.P50, units.BytesSize(s.Bytes.P50), s.Objects.Max, units.BytesSize(s.Bytes.Max))
}

func storedSummary(r *result.Result) string {
	if r.Stored == nil {
		return ""
	}
	return "stored on the hub: " + storedSentence(r) + "\n"
}

var storedHeader = []string{"kind", "objects a cluster", "size a cluster"}

func storedRows(r *result.Result) (rows [][]string) {
	if r.Stored == nil {
		return nil
	}
	clusters := float64(max(1, r.Stored.Objects.Count))
	for _, kind := range r.Stored.Kinds {
		rows = append(rows, []string{kind.Kind, strconv.FormatFloat(float64(kind.Objects)/clusters, 'f', 1, 64), units.BytesSize(float64(kind.Bytes) / clusters)})
	}
	return rows
}
