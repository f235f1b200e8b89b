package diagnose

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestAWrongFileFails(t *testing.T) {
	t.Parallel()
	const sound = `fleet preinstalled sno1
-- shows: it never arrives --
> error unexplained sno1: The run ended before…
  try: Give…
-- near miss: it arrives --
0s arrival {state: applied}
1m available {state: "True"}
> nothing
`
	check := func(text string) error {
		return checkFile(fstest.MapFS{"f.txt": {Data: []byte(text)}}, "f.txt", "not-due")
	}
	if err := check(sound); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ from, to, complaint string }{
		{"shows:", "case:", `no "shows" case`},
		{"near miss:", "case:", `no "near miss" case`},
		{"near miss:", "shows:", "f.txt:5: it arrives: not-due does not fire"},
		{"shows:", "near miss:", "not-due fires"},
		{"> nothing", "", "other findings"},
		{"> nothing", "> …\n> …", "other findings"},
		{"error unexplained", "warning unexplained", "other findings"},
		{"before…", "before", "other findings"},
		{"Give…", "Take…", "f.txt:3: try is"},
		{"Give…", "", "try is"},
		{"try:", "hint:", `no "hint"`},
		{"try: Give…", "evidence: some", "evidence is"},
		{"0s arrival", "0s landing", `f.txt:6: unknown type "landing"`},
		{"state: applied", "stat: applied", `unknown field "stat"`},
		{"0s arrival", "0s @sno2 arrival", "not in the fleet"},
		{"0s arrival", "6h arrival", "after the end"},
		{"0s arrival", "soon arrival", "invalid duration"},
		{"> nothing", "2m hops ztp.a Fine", "unknown state"},
		{"> nothing", "2m hops ztp.a Pending Pending", "one state or four"},
		{"> nothing", "header {talm: false}", `unknown field "talm"`},
		{"> nothing", "include nowhere", "begin/nowhere.txt"},
	} {
		if err := check(strings.Replace(sound, c.from, c.to, 1)); err == nil || !strings.Contains(err.Error(), c.complaint) {
			t.Errorf("with %q for %q: got %v, want %q", c.to, c.from, err, c.complaint)
		}
	}
}
