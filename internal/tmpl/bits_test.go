package tmpl

import (
	"fmt"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

func TestBitsRuleOutMostChangesAndNoneThatIsCovered(t *testing.T) {
	t.Parallel()
	named := Bits([]Read{{}, {api.ConfigMap, kube.Key{Namespace: "default", Name: "c0"}}})
	listed := Bits([]Read{{api.ConfigMap, kube.Key{Namespace: "default"}}})
	passed := 0
	for i := range 1000 {
		bit := Bit(api.ConfigMap, fmt.Sprint("c", i))
		if listed&bit == 0 || i == 0 && named&bit == 0 {
			t.Fatalf("c%d is ruled out", i)
		}
		if named&bit != 0 {
			passed++
		}
	}
	if passed > 100 {
		t.Errorf("%d of 1000 pass for one name", passed)
	}
}
