package reports

import (
	"reflect"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

func TestWhatIsStoredIsToldForOneCluster(t *testing.T) {
	t.Parallel()
	r := &result.Result{}
	if strings.Contains(Summary(r), "stored") {
		t.Errorf("a run that recorded none says:\n%s", Summary(r))
	}
	r.Stored = &result.Stored{
		Objects: result.StatsOf([]float64{40, 44}), Bytes: result.StatsOf([]float64{1 << 10, 3 << 10}),
		Kinds: []result.StoredKind{{Kind: "Secret", Objects: 3, Bytes: 4 << 10}},
	}
	const sentence = "42 objects and 2KiB for the median cluster, and at most 44 and 3KiB"
	page, err := html(&result.Review{Result: r}, nil)
	testkit.Check(t, err)
	for _, text := range []string{Summary(r), markdown(r, nil), page} {
		testkit.Contains(t, text, sentence)
	}
	if rows := storedRows(r); !reflect.DeepEqual(rows, [][]string{{"Secret", "1.5", "2KiB"}}) {
		t.Errorf("the rows are %q", rows)
	}
}
