package review

import (
	"bytes"
	"compress/gzip"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics/internal/judge"
)

const (
	header = `{"header":{"epoch":"2026-01-01T00:00:00Z","batch":2,"every":60000,"fleet":[{"name":"sno1","install":"assisted"},{"name":"sno2","install":"pool"}]}}
{"type":"root","policy":"n.a","definition":{}}
{"type":"root","policy":"n.copy","definition":{"copyOf":"a","enforced":true}}`
	ownCGU = `"type":"upgrade","object":{"namespace":"ztp-install","name":"sno1"}`
)

func same[T any](t *testing.T, label string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", label, diff)
	}
}

// reviewOf takes the fields of each record. One that names no cluster is about sno1.
func reviewOf(t *testing.T, records ...string) *result.Review {
	t.Helper()
	text := header
	for _, fields := range records {
		if !strings.Contains(fields, `"cluster"`) {
			fields += `,"cluster":"sno1"`
		}
		text += "{" + fields + "}"
	}
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err := w.Write([]byte(text))
	testkit.Check(t, errors.Join(err, w.Close()))
	file, err := history.Read(zipped.Bytes())
	testkit.Check(t, err)
	return Of(file, (*judge.Run).Figures)
}

func TestAReviewCarriesTheHeaderAndTheDamage(t *testing.T) {
	t.Parallel()
	r := reviewOf(t, `"type":"end","footer":{},"cluster":""`)
	same(t, "frame", []any{time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), 2, time.Minute, "", ""}, []any{r.Epoch, r.Batch, r.Every, r.Damage, r.Verdict})
	testkit.Contains(t, reviewOf(t).Damage, "cut off")
}

func TestTheMonitorHasARowForEachMinuteAndTheEnd(t *testing.T) {
	t.Parallel()
	r := reviewOf(t,
		`"t":60000,"type":"available","state":"True"`,
		`"t":60001,"type":"available","state":"True","cluster":"sno2"`,
		`"t":60001,"type":"available","state":"True","cluster":"stranger"`,
		`"t":170000,"type":"available","state":"Unknown"`,
		`"t":190000,"type":"end","footer":{},"cluster":""`)
	var rows [][2]float64
	for _, sample := range r.Monitor {
		rows = append(rows, [2]float64{sample.At, float64(sample.Count("managed"))})
	}
	same(t, "managed", [][2]float64{{0, 0}, {60, 1}, {120, 2}, {180, 1}, {190, 1}}, rows)
}

func TestTheMonitorsColumns(t *testing.T) {
	t.Parallel()
	counted := func(want string, records ...string) {
		t.Helper()
		monitor := reviewOf(t, records...).Monitor
		var columns []string
		for i, count := range monitor[len(monitor)-1].Counts {
			if count != 0 {
				columns = append(columns, result.MonitorColumns[i])
				same(t, result.MonitorColumns[i], 1, count)
			}
		}
		same(t, strings.Join(records, "; "), want, strings.Join(columns, " "))
	}
	counted("")
	counted("cluster_applied", `"type":"arrival","state":"applied"`)
	counted("cluster_init", `"type":"install","state":"created"`)
	counted("cluster_init cluster_notstarted", `"type":"install","state":"running","reason":"InstallationNotStarted"`)
	counted("cluster_init cluster_notstarted", `"type":"install","state":"running","reason":"Unknown"`)
	counted("cluster_init cluster_installing", `"type":"install","state":"running","reason":"InstallationInProgress"`)
	counted("cluster_init cluster_installing", `"type":"install","state":"running","reason":"ClusterInstallationInProgress"`)
	counted("cluster_init cluster_install_failed", `"type":"install","state":"failed"`)
	counted("cluster_init cluster_install_completed", `"type":"install","state":"running","reason":"InstallationInProgress"`, `"type":"install","state":"complete"`)
	for _, state := range []string{"inspecting", "preparing", "provisioning", "provisioned"} {
		counted("node_booted", `"type":"host","state":"`+state+`"`)
	}
	counted("", `"type":"host","state":"registering"`)
	counted("node_discovered", `"type":"discovery"`)
	counted("managed", `"type":"available","state":"True"`)
	counted("policy_init", ownCGU+`,"state":"created"`)
	counted("policy_init policy_notstarted", ownCGU+`,"state":"waiting"`)
	counted("policy_init policy_applying", ownCGU+`,"state":"running"`)
	counted("policy_init policy_timedout", ownCGU+`,"state":"timedout"`)
	counted("policy_init policy_compliant", ownCGU+`,"state":"complete"`)
	counted("", ownCGU+`,"state":"complete"`, ownCGU+`,"state":"gone"`)
	counted("", `"type":"upgrade","object":{"namespace":"default","name":"mine"},"state":"running"`)
	counted("playbook_notstarted", `"type":"done","state":"created"`)
	counted("managed", `"type":"available","state":"True"`, `"type":"arrival","state":"removing"`)
	counted("cluster_applied", `"type":"available","state":"True"`, `"type":"arrival","state":"gone"`)
}
