package diagnose

import (
	"testing"
	"testing/fstest"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/testkit"
)

func TestWaits(t *testing.T) {
	t.Parallel()
	const refused = "refused {policy: ztp.tuning, writer: config-policy, verb: create, object: Event $cluster/e, code: 422, message: too long on $cluster}"
	for text, want := range map[string][]Wait{
		"0s end":            {{"its batch to be due", "sno1", 1}},
		"include arrived":   {{"its install to end", "sno1", 1}},
		"include installed": {{"it to be Available", "sno1", 1}},
		"include enforced":  {{"a policy to reach it", "sno1", 1}},
		"include rivals\n5h undone {object: ConfigMap default/site, writer: config-policy}": {{"its policies to stop overwriting each other on ConfigMap default/site", "sno1", 1}},
		"include compliant": nil,
		"include noncompliant\n51m " + refused: {{
			"policy ztp.config to be Compliant in the SNO's Policy, where it is NonCompliant; meanwhile the SNO refused config-policy's compliance Event with 422: too long on <cluster>", "sno1", 1,
		}},
		"include enforced\n50m hops ztp.config Compliant\n2h behind {policy: ztp.config, state: spoke}": {{"policy ztp.config to reach the SNO's Policy", "sno1", 1}},
		"fleet assisted sno1 sno2 sno3\ninclude rivals\n1h hops ztp.config NonCompliant\n1h @sno2,sno3 hops ztp.tuning blank\n1h @sno2,sno3 " + refused: {
			{"policy ztp.tuning to be Compliant in the SNO's Policy, where it is blank: the SNO refused config-policy's compliance Event with 422: too long on <cluster>", "sno2", 2},
			{"policy ztp.config to be Compliant in the SNO's Policy, where it is NonCompliant", "sno1", 1},
		},
	} {
		files := fstest.MapFS{"case.txt": {Data: []byte(text)}}
		for _, path := range filesIn(t, "begin/") {
			files["begin/"+path+".txt"] = &fstest.MapFile{Data: []byte(testkit.Read(t, "testdata/begin", path+".txt"))}
		}
		lines, err := readLines(files, "case.txt")
		testkit.Check(t, err)
		run, err := play(lines)
		testkit.Check(t, err)
		if diff := gocmp.Diff(want, Waits(run)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
}
