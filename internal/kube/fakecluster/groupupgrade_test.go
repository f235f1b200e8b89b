package fakecluster

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

// causes returns what the rules of the CRD say, without the paths and values.
func causes(err error) (said []string) {
	var refusal *apierrors.StatusError
	if !errors.As(err, &refusal) {
		return nil
	}
	for _, cause := range refusal.Status().Details.Causes {
		said = append(said, cause.Message[strings.LastIndex(cause.Message, ": ")+2:])
	}
	slices.Sort(said)
	return said
}

// Each legal plan is grown by every action, as a step of its own and within its last step, both as a change and as a new object.
func TestGroupUpgradesAreRefusedAsByTheRealCRD(t *testing.T) {
	crd := testkit.Objects(t, testkit.Read(t, testkit.Corpus(t, "crds-sno/lcm.openshift.io_imagebasedgroupupgrades.yaml")))[0]
	var sides []*kube.Client
	for _, kind := range []*kube.Kind{api.Defined(crd), api.GroupUpgrade} {
		side := New(kube.NewKinds(api.Builtin, []*kube.Kind{kind}), &clock.Stepped{}).Client("")
		testkit.Check(t, side.Ensure(api.Namespace.New("", "ops")))
		sides = append(sides, side)
	}
	// apply reports whether the last of the specs was taken.
	serial := 0
	apply := func(specs ...string) bool {
		serial++
		var answers [2][]string
		for i, side := range sides {
			for _, spec := range specs {
				text := fmt.Sprintf("{apiVersion: lcm.openshift.io/v1alpha1, kind: ImageBasedGroupUpgrade, metadata: {name: g%d, namespace: ops}, spec: {%s}}", serial, spec)
				_, err := side.Apply(testkit.Objects(t, text)[0])
				answers[i] = causes(err)
			}
		}
		if !slices.Equal(answers[0], answers[1]) {
			t.Errorf("%q: the CRD says %q, and the fake hub %q", specs, answers[0], answers[1])
		}
		return answers[0] == nil
	}
	spec := func(steps []string) string {
		const strategy = "], rolloutStrategy: {maxConcurrency: 1}}"
		return "ibuSpec: {}, plan: [{actions: [" + strings.Join(steps, strategy+", {actions: [") + strategy + "]"
	}
	legal := [][]string{nil}
	for i := 0; i < len(legal); i++ {
		for _, action := range api.GroupActions {
			plan := legal[i]
			grown := [][]string{append(slices.Clone(plan), string(action))}
			if last := len(plan) - 1; last >= 0 {
				grown = append(grown, append(slices.Clone(plan[:last]), plan[last]+", "+string(action)))
			}
			for _, next := range grown {
				if apply(spec(next)) {
					legal = append(legal, next)
				}
				if plan != nil {
					apply(spec(plan), spec(next))
				}
			}
		}
	}
	if len(legal[1:]) != 26 {
		t.Errorf("found %d legal plans", len(legal[1:]))
	}
	prep, selecting := spec([]string{"Prep"}), spec([]string{"Prep"})+", clusterLabelSelectors: [{matchLabels: {a: b}}]"
	apply(prep, selecting)
	apply(selecting, strings.Replace(selecting, "a: b", "a: c", 1))
	apply(prep, strings.Replace(prep, "{}", "{stage: Prep}", 1))
	apply(prep, strings.Replace(prep, ": 1}", ": 1, timeout: 240}", 1))
	apply(prep, strings.Replace(prep, ": 1}", ": 1, timeout: 241}", 1))
}
