package starter

import (
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/testkit"
)

func TestWhatTheHubDetectsCannotBeChosen(t *testing.T) {
	for text, want := range map[string]bool{
		"vendor=OpenShift,site=a": true, "openshiftVersion-major in (3,4)": true, "cloud": true, "openshiftVersion-major-minor=4.12": true, "ztp-done": true,
		"cloud=Amazon": false, "vendor!=OpenShift": false, "!openshiftVersion": false, "local-cluster=true": false, "a=b,a=c": false,
	} {
		requirements, err := labels.ParseToRequirements(text)
		testkit.Check(t, err)
		if _, got := satisfy(requirements); got != want {
			t.Errorf("%s can be met: %t, want %t", text, got, want)
		}
	}
}
