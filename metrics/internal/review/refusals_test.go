package review

import (
	"testing"

	"github.com/snosim/snosim/internal/result"
)

func TestARefusalComesBeforeItsEnd(t *testing.T) {
	t.Parallel()
	const (
		refused = `"type":"refused","writer":"talm","verb":"create","object":{"kind":"Pod","name":"p"},"message":"no",`
		atOnce  = refused + `"t":1000,"code":422`
		between = `"t":2000,"type":"done"`
		ends    = refused + `"t":9000,"first":1000,"since":5000,`
	)
	refusal := func(code string) result.Event {
		return result.Event{At: 1, Text: "the SNO refused talm's create of Pod p with " + code + ": no"}
	}
	minor := func(e result.Event) result.Event {
		e.Minor = true
		return e
	}
	other := result.Event{At: 2, Text: "ManagedCluster: ztp-done removed"}
	through := result.Event{At: 9, Text: "talm's create of Pod p got through, after 3 refusals"}
	last := result.Event{At: 5, Text: "talm's create of Pod p was refused for the last of 3 times"}
	for name, c := range map[string]struct {
		records []string
		want    []result.Event
	}{
		"retried, and overcome": {[]string{between, ends + `"code":429,"count":3,"state":"overcome"`}, []result.Event{refusal("429"), other, through}},
		"retried in vain":       {[]string{between, ends + `"code":503,"count":3`}, []result.Event{refusal("503"), other, last}},
		"final, and overcome":   {[]string{atOnce, ends + `"code":422,"count":3,"state":"overcome"`}, []result.Event{refusal("422"), through}},
		"final, once":           {[]string{atOnce, ends + `"code":422,"count":1`}, []result.Event{refusal("422")}},
		"overcome at once": {
			[]string{atOnce, ends + `"code":422,"count":1,"state":"overcome"`},
			[]result.Event{refusal("422"), {At: 9, Text: "talm's create of Pod p got through"}},
		},
		"of TALM's copy": {
			[]string{atOnce + `,"policy":"n.copy"`, ends + `"code":422,"count":3,"state":"overcome","policy":"n.copy"`},
			[]result.Event{minor(refusal("422")), minor(through)},
		},
	} {
		same(t, name, c.want, reviewOf(t, c.records...).Fleet[0].Timeline)
	}
}
