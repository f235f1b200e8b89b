package secret_test

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/secret"
)

func TestAWordIsWithheldInTheNamesThatOthersMakeOfIt(t *testing.T) {
	sno := secret.NewLedger(secret.NewInput(nil, []string{"hunter-docs"})).On("sno1")
	sno.Land(secret.Landing{Kind: "Namespace", Key: "name", Value: "hunter", Origin: "a/b"})
	sno.Land(secret.Landing{Kind: "Radio", Key: "band", Value: "found", Origin: "a/b"})
	sno.Land(secret.Landing{Kind: "Radio", Key: "name", Value: "in", Origin: "a/b"})
	short := strings.NewReplacer("(secret from a/b)", "X").Replace
	for name, want := range map[string]string{
		"hunter": "X", "hunter.v1.0": "X.v1.0", "huntera": "Xa", "cell-found": "cell-X", "in-1": "X-1",
		"hunter-docs": "hunter-docs", "ztp.hunter-docs": "ztp.hunter-docs", "foundry": "foundry", "main": "main",
	} {
		if got := sno.Ref(history.Ref{Kind: "Pod", Namespace: name, Name: name}); short(got.Name) != want || short(got.Namespace) != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
	const message = "pods [cell-found] not found in namespace hunter; waits for hunter.v1"
	if got := short(sno.Text(message)); got != "pods [cell-X] not found in namespace X; waits for X.v1" {
		t.Error(got)
	}
	note := &history.Note{Object: "ConfigMap hunter/found", Field: "in"}
	probe := &history.Probe{Mismatches: []history.Mismatch{{Field: "status.refs[name=hunter.v1].csv", Wanted: `"<a>"`, Actual: `["<a>","hunter.v1"]`}}}
	sno.Record(note)
	sno.Record(probe)
	if m := probe.Mismatches[0]; short(note.Object+" "+note.Field+" "+m.Field+" "+m.Actual) != `ConfigMap X/X X status.refs[name=X.v1].csv ["<a>","X"]` {
		t.Errorf("got %+v and %+v", note, m)
	}
}
