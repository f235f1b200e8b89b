package message

import "testing"

func TestParseResolution(t *testing.T) {
	for text, want := range map[string]Resolution{
		"subscription a exists, no operators found from catalog k in namespace n referenced by subscription b, x":    {Lack: NoCatalog, Subscription: "b"},
		"no operators found in package p in the catalog referenced by subscription a, subscription a exists":         {Lack: NoPackage, Subscription: "a"},
		"no operators found in channel c of package p in the catalog referenced by subscription a":                   {Lack: NoChannel, Subscription: "a"},
		"no operators found with name v in channel c of package p in the catalog referenced by subscription a":       {Lack: NoStartingCSV, Subscription: "a"},
		"clusterserviceversion p.v1 exists and is not referenced by a subscription, subscription a exists, and more": {Subscription: "a", Orphan: "p.v1"},
		"something else": {},
	} {
		if got := ParseResolution(text); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}
