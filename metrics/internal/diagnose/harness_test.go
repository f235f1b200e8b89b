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
		return checkFile(fstest.MapFS{"f.txt": {Data: []byte(text)}, "begin/empty.txt": {}}, "f.txt", "not-due")
	}
	asSaved := "\ufeff" + strings.NewReplacer("\n", "\r\n", "  try", "\ttry", "0s ", "0s  ", "1m ", "include empty\r\n1m ").Replace(sound)
	for _, text := range []string{sound, asSaved} {
		if err := check(text); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ from, to, complaint string }{
		{"shows:", "case:", `no "shows" case`},
		{"near miss:", "case:", `no "near miss" case`},
		{"near miss:", "shows:", "f.txt:5: it arrives: not-due does not fire"},
		{"shows:", "near miss:", "not-due fires"},
		{"> nothing", "", "other findings"},
		{"> nothing", "> nothing\n> nothing", `f.txt:9 wants "> nothing"`},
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
		{"> nothing", "> …", "f.txt:8: write, under a heading"},
		{"> nothing", ">nothing", "f.txt:8: write, under a heading"},
		{"The run ended before…", "…", "f.txt:3: write, under a heading"},
		{"sno1\n--", "sno1\n> nothing\n--", "f.txt:2: write, under a heading"},
		{"near miss:", "near mis:", "f.txt:5: write: -- shows"},
		{"> nothing", "> nothing\n  try: anything", "f.txt:8: it takes no indented lines"},
		{"0s arrival", "  0s arrival", "f.txt:5: it takes no indented lines"},
		{"> nothing", "include empty\n  2m done\n> nothing", "f.txt:9: this indented line continues nothing"},
		{"fleet preinstalled", "fleet", "f.txt:1: write: fleet assisted|"},
		{"fleet preinstalled", "fleet installed", "f.txt:1: write: fleet assisted|"},
		{"0s arrival", "-1s arrival", "f.txt:6: a history begins at 0s"},
		{"0s arrival", "0s @hub arrival", "f.txt:6: the hub has no arrival records"},
		{"state: applied", "state: applies", `f.txt:6: the state of arrival is one of ["applied"`},
		{"state: applied", "state: applied, cluster: sno2", "f.txt:6: the time and the cluster come before"},
		{`state: "True"`, `state: "True", object: ns/name`, "f.txt:7: json: cannot unmarshal string"},
		{"> nothing", "2m probe {mismatches: [{problem: difers}]}", `f.txt:8: a problem is one of`},
	} {
		if err := check(strings.Replace(sound, c.from, c.to, 1)); err == nil || !strings.Contains(err.Error(), c.complaint) {
			t.Errorf("with %q for %q: got %v, want %q", c.to, c.from, err, c.complaint)
		}
	}
}
