package change

import (
	"reflect"
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/testkit"
)

func TestARecordOpensAsItWasSaved(t *testing.T) {
	place := Place{Object: history.Ref{Kind: "ConfigMap", Namespace: "default", Name: "a"}, Field: "data.key"}
	saved := &Record{
		From: "git:main", To: "policies", Begun: true, At: history.Time(90_000),
		Before:   Before{Stuck: []string{"sno2"}},
		Clusters: map[string]Cluster{"sno1": {Edits: []Edit{{Place: place, From: "1", To: "2"}}, Left: []Place{place}}},
	}
	dir := t.TempDir()
	testkit.Check(t, saved.Save(dir))
	opened, err := Open(dir)
	testkit.Check(t, err)
	if !reflect.DeepEqual(opened, saved) {
		t.Errorf("saved %+v, and opened %+v", saved, opened)
	}
}

func TestAFolderWithoutARecordIsNoPlan(t *testing.T) {
	if record, err := Open(t.TempDir()); record != nil || err != nil {
		t.Errorf("got %v, %v", record, err)
	}
}

func TestADamagedRecordIsAnError(t *testing.T) {
	_, err := Open(testkit.Folder(t, FileName, `{"from": "git:ma`))
	if err == nil {
		t.Fatal("it opened")
	}
	testkit.Contains(t, err.Error(), "cannot read", FileName)
}
