package secret

import (
	"strings"
	"testing"
)

func TestALandingIsKnownByKindAndWithheldFromAControllersError(t *testing.T) {
	ledger := NewLedger(nil)
	scope := ledger.On("sno1")
	scope.Land(Landing{Kind: "KubeletConfig", Key: "any", Value: "17", Origin: "ztp/site"})
	if !scope.LandedIn("KubeletConfig") || scope.LandedIn("Tuned") || ledger.On("sno2").LandedIn("KubeletConfig") {
		t.Error("LandedIn does not go by kind and cluster")
	}
	for _, text := range []string{"but contains: 17", "but contains: [17]", "invalid PidsLimit 17", "is not valid [1,10]: 17"} {
		if got := scope.Text(text); strings.Contains(got, "17") {
			t.Errorf("got %q", got)
		}
	}
}
