package metrics

import (
	"bytes"
	"compress/gzip"
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

const (
	header = `{"header":{"fleet":[{"name":"sno1"}],"expect":["clusters.converged == 1"]}}`
	// converging is a cluster that is good from its fourth minute.
	converging = `{"type":"root","policy":"n.a","definition":{"enforced":true,"objects":[{"kind":"Thing","name":"t"}]}}
{"type":"arrival","cluster":"sno1","state":"applied"}
{"type":"bound","cluster":"sno1","policy":"n.a","state":"created"}
{"type":"install","cluster":"sno1","state":"created"}
{"t":60000,"type":"install","cluster":"sno1","state":"complete"}
{"t":120000,"type":"available","cluster":"sno1","state":"True"}
{"t":180000,"type":"state","cluster":"sno1","policy":"n.a","state":"Compliant"}
{"t":181000,"type":"state","cluster":"sno1","policy":"n.a","hop":1,"state":"Compliant"}
{"t":182000,"type":"state","cluster":"sno1","policy":"n.a","hop":2,"state":"Compliant"}
{"t":183000,"type":"state","cluster":"sno1","policy":"n.a","hop":3,"state":"Compliant"}
`
	ending = `{"t":3600000,"type":"end","footer":{}}`
)

func reviewOf(t *testing.T, records string) *result.Review {
	t.Helper()
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err := w.Write([]byte(header + records))
	testkit.Check(t, err)
	testkit.Check(t, w.Close())
	file, err := history.Read(zipped.Bytes())
	testkit.Check(t, err)
	return Review(file)
}

func TestVerdict(t *testing.T) {
	for name, c := range map[string]struct{ records, want string }{
		"expectation met":    {converging + ending, Passed},
		"expectation missed": {ending, Failed},
		"no end":             {converging + `{"t":3600000,"type":"done","cluster":"sno1"}`, Interrupted},
		"starved":            {converging + `{"t":3600000,"type":"end","footer":{"verdict":"invalid"}}`, Invalid},
	} {
		if got := reviewOf(t, c.records).Verdict; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func FuzzReview(f *testing.F) {
	f.Add(converging + ending)
	f.Add(`{"type":"probe","cluster":"sno1","policy":"x","mismatches":[{"problem":"differs"}]}{"type":"state","cluster":"sno1","hop":9}{"type":"end","footer":{}}`)
	f.Fuzz(func(t *testing.T, records string) {
		r := reviewOf(t, records)
		named := false
		for _, finding := range r.Findings {
			named = named || finding.Severity == result.Error && finding.Clusters == 1
		}
		if r.Outcomes[0].State != result.Converged && !named {
			t.Errorf("the cluster is %s, and no error names it: %+v", r.Outcomes[0].State, r.Findings)
		}
	})
}
