package tmpl_test

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/tmpl"
)

// printed resolves raw text on an SNO, and returns the result's JSON or the brief error.
func printed(r *tmpl.Resolver, text string) string {
	r.Full = true
	resolved, err := r.Resolve(kube.OfTree(text), nil)
	if err != nil {
		return tmpl.Brief(err.Error())
	}
	return string(resolved.JSON())
}

func TestEndlessWorkStopsAtALimitThatIsNamed(t *testing.T) {
	const cost, depth, size = "limit of 50000000 units of cost", "limit of 1000 nested", "limit of 4 MiB"
	inLoop := func(call string) string {
		return `{{ $text := repeat 100000 "ab" }}{{ $list := until 5000 }}{{ range 100000 }}{{ $_ := ` + call + ` }}{{ end }}`
	}
	for text, limit := range map[string]string{
		inLoop(`bcrypt "a"`):                                 cost,
		inLoop(`genPrivateKey "rsa"`):                        cost,
		inLoop(`genCA "ca" 1`):                               cost,
		inLoop(`derivePassword 1 "pin" "p" "u" "s"`):         cost,
		inLoop(`sha256sum $text`):                            cost,
		inLoop(`regexMatch "(a|b){900}c" $text`):             cost,
		inLoop(`regexFindAll "[ab]*c|a" $text -1`):           cost,
		inLoop(`uniq $list`):                                 cost,
		inLoop(`and` + strings.Repeat(" $text", 2000)):       cost,
		inLoop(`printf (repeat 9999 "%999999[1]d") 1`):       size,
		`{{ range 9999 }}{{ range 9999 }}{{ end }}{{ end }}`: "limit of 200000 loop turns",
		`{{ define "r" }}{{ range 2 }}{{ template "r" }}{{ end }}{{ end }}{{ template "r" }}`:                                                                depth,
		`{{ $top := dict }}{{ $d := $top }}{{ range 60 }}{{ $e := dict }}{{ $_ := set $d "a" $e }}{{ $_ := set $d "b" $e }}{{ $d = $e }}{{ end }}{{ $top }}`: size,
	} {
		t.Run(text[len(text)-45:], func(t *testing.T) { testkit.Contains(t, printed(&tmpl.Resolver{}, text), limit) })
	}
}

func TestAStoppedTemplateGetsASmallShareFromTheNextInstant(t *testing.T) {
	shared := &tmpl.Shared{}
	program, err := tmpl.Compile(`{{ range . }}{{ end }}`, "{{", "}}", nil)
	testkit.Check(t, err)
	for _, c := range []struct {
		owner   string
		at      clock.Time
		turns   int
		stopped bool
	}{
		{"p", 1, tmpl.MaxSteps, true},
		{"p", 1, tmpl.MaxSteps / 2, false},
		{"p", 2, tmpl.MaxSteps / 2, true},
		{"p", 2, tmpl.MaxSteps / tmpl.RepeatShare / 2, false},
		{"other", 2, tmpl.MaxSteps / 2, false},
	} {
		if _, err := shared.Run(program, tmpl.Job{Owner: c.owner}, c.at, c.turns, func(string) any { return nil }); (err != nil) != c.stopped {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAnInterruptEndsOnlyMuchWork(t *testing.T) {
	interrupted := make(chan struct{})
	close(interrupted)
	r := &tmpl.Resolver{Shared: &tmpl.Shared{Interrupted: interrupted}}
	testkit.Contains(t, printed(r, `{{ range 100 }}{{ $_ := bcrypt "a" }}{{ end }}`), "interrupted")
	testkit.Contains(t, printed(r, `{{ bcrypt "a" }}`), "$2a$10$")
}
