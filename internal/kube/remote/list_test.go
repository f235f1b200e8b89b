package remote

import (
	"testing"
	"testing/synctest"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/testkit"
)

func TestAListComesInPages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := script(t, lists(5, "next", item("x", 1)), lists(5, "", item("y", 2))).play()
		s.mustHaveAsked("list", "list next", "watch 5")
		s.mustHold("x", "y")
		if limit := s.asked[0].query.Get("limit"); limit != "500" {
			t.Errorf("the limit is %q", limit)
		}
	})
}

func TestAnExpiredPageStartsTheListAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		expired := answers(410, "", `{"reason":"Expired","message":"the token is too old"}`)
		s := script(t, lists(5, "next", item("gone", 1)), expired, lists(9, "", item("y", 2))).play()
		s.mustHaveAsked("list", "list next", "list", "watch 9")
		s.mustHold("y")
	})
}

func TestAListDropsOnlyWhatLiesInItsScope(t *testing.T) {
	for name, test := range map[string]struct {
		scope Scope
		left  []string
	}{
		"a namespace": {configMaps, []string{"later"}},
		"another":     {Scope{Kind: api.ConfigMap, Namespace: "b"}, []string{"later", "x", "y"}},
		"a name":      {Scope{Kind: api.ConfigMap, Name: "y"}, []string{"later", "x"}},
		"a label":     {Scope{Kind: api.ConfigMap, Labels: "cluster=1"}, []string{"later", "y"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := script(t, lists(9, "", item("x", 1, `"cluster":"1"`), item("y", 2, `"cluster":"2"`), item("later", 9)), lists(5, ""))
			for _, scope := range []Scope{configMaps, test.scope} {
				_, err := s.Load("test", scope)
				testkit.Check(t, err)
			}
			s.mustHold(test.left...)
		})
	}
}
