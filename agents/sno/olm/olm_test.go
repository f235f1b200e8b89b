package olm

import (
	"testing"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/transcript"
	"github.com/snosim/snosim/internal/input/catalog"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
)

func TestTranscripts(t *testing.T) { transcript.OnSNOWith(t, "testdata", New) }

func TestWithIndexes(t *testing.T) {
	transcript.OnSNOWith(t, "testdata/indexed", func(set *operators.Set) reconcile.Agent {
		set.Uses = []operators.Use{{Package: "radio", Source: "mirror"}}
		for _, tag := range []string{"v1", "v2"} {
			index, err := catalog.Read("testdata/indexed/index/"+tag+".yaml", func(string) bool { return true })
			if err != nil {
				panic(err) // a script's goroutine may not end this test
			}
			set.AddCatalog("*/index:"+tag, index, func(*kube.Kind) bool { return false })
		}
		return New(set)
	})
}
