package child

import (
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestAWaitSaysWhatFor(t *testing.T) {
	t.Parallel()
	var said []string
	p := &Process{
		Identity: "talm", Command: []string{"sh", "-c", "echo 'error: no CRD'; exec sleep 600"},
		Scrub: strings.ToUpper, Say: func(line string) { said = append(said, line) }, OnExit: func(error) {},
	}
	p.Heard = func() bool { return p.Complaints() != nil }
	testkit.Check(t, p.Start(t.Context()))
	p.remind()
	testkit.Check(t, p.Close())
	want := []string{
		"waiting up to 45s for the controller talm to make its first request",
		"still waiting for the controller talm to make its first request; it logged: ERROR: NO CRD",
	}
	if !slices.Equal(said, want) {
		t.Errorf("got %q, want %q", said, want)
	}
}
