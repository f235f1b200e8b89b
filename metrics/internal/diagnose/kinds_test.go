package diagnose

import (
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Not parallel: it adds a row to the table of template kinds.
func TestASecondTemplateKindNeedsOnlyItsRow(t *testing.T) {
	shipped := api.TemplateKinds
	t.Cleanup(func() { api.TemplateKinds = shipped })
	second := api.TemplateKind{Kind: kube.NewKind("example.com/v1", "ExpiryPolicy", "", true), Controller: "expiry-policy"}
	api.TemplateKinds = append(slices.Clone(shipped), second)

	if err := checkFile(testdata, "kinds/second.txt", ""); err != nil {
		t.Error(err)
	}
}
