package plan

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
)

// A field that no entry names would be accepted on every fault, and mean nothing there.
func TestTheEntriesNameExactlyTheParametersOfAFault(t *testing.T) {
	t.Parallel()
	common := []string{"-", "type", "clusters", "at", "phase", "for"}
	var parameters []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Fault]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !slices.Contains(common, name) {
			parameters = append(parameters, name)
		}
	}
	slices.Sort(parameters)
	if diff := gocmp.Diff(parameters, FaultFields()); diff != "" {
		t.Errorf("parameters (-fields of Fault, +in Needs and May):\n%s", diff)
	}
}

func TestTroublesWakeAgentsThatExist(t *testing.T) {
	t.Parallel()
	for name, info := range FaultTypes {
		for _, agent := range info.wakes {
			if !slices.Contains(slices.Concat(HubAgents, SNOAgents), agent) {
				t.Errorf("%s wakes %q, which is no agent", name, agent)
			}
		}
	}
}
