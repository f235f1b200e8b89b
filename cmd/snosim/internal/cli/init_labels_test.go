package cli

import (
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/testkit"
)

func TestInitCannotChooseWhatTheHubDetects(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{
		"vendor=OpenShift,site=a": true, "openshiftVersion-major in (3,4)": true, "cloud": true,
		"cloud=Amazon": false, "openshiftVersion-major-minor=4.12": false, "vendor!=OpenShift": false, "!openshiftVersion": false,
	} {
		selector, err := labels.Parse(text)
		testkit.Check(t, err)
		if _, got := satisfy([]labels.Selector{selector}); got != want {
			t.Errorf("%s can be met: %t, want %t", text, got, want)
		}
	}
}
