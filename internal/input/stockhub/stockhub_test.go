package stockhub

import (
	"regexp"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

func TestEveryReleaseHasItsObjectsInKindsThatAreServed(t *testing.T) {
	kinds := kube.NewKinds(api.Builtin, api.SpokeCustom, Kinds())
	engine := regexp.MustCompile(`multicluster-engine\.v\d+\.\d+\.0`)
	for name := range release.Releases {
		var all strings.Builder
		for _, o := range Installed(name, nil) {
			all.Write(o.JSON())
			if kind := kinds.Lookup(o.APIVersion, o.Kind); kind == nil || kind.Namespaced != (o.Namespace != "") {
				t.Errorf("%s: nothing serves %s %s", name, o.Kind, o.Key())
			}
		}
		if strings.Contains(all.String(), "${") || !engine.MatchString(all.String()) {
			t.Errorf("%s: the versions are wrong in %s", name, &all)
		}
	}
}

func TestOnlyASubscriptionToTheSamePackageLendsItsName(t *testing.T) {
	subscription := func(name, pkg string) *kube.Object {
		return api.Subscription.New("open-cluster-management", name).WithSpec(kube.Of(api.SubscriptionSpec{Package: pkg}))
	}
	var names []string
	for _, o := range Installed(release.Default, []*kube.Object{subscription("other", "ptp-operator"), subscription("ours", "advanced-cluster-management")}) {
		if o.Kind == api.Subscription.Name {
			names = append(names, o.Name)
		}
	}
	if got := strings.Join(names, " "); got != "ours multicluster-engine" {
		t.Errorf("got %s", got)
	}
}
