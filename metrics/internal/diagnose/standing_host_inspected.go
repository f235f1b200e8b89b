package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

var emptyHostStates = []api.HostState{api.HostInspecting, api.HostPreparing, api.HostAvailable}

// hostInspected finds an image-based host that went through states that are for empty hosts.
func hostInspected(sc scope) []*symptom {
	if sc.cluster == nil {
		return nil
	}
	var first *history.Host
	var entered []string
	for _, host := range sc.cluster.HostStates {
		if slices.Contains(emptyHostStates, api.HostState(host.State)) && !slices.Contains(entered, host.State) {
			first = cmp.Or(first, host)
			entered = append(entered, host.State)
		}
	}
	if first == nil {
		return nil
	}
	kind := history.Ref{Kind: first.Object.Kind}
	var s *symptom
	if first.ExternallyProvisioned == "true" {
		s = cause(lifecycle, first.T, "An image-based BareMetalHost entered states that are meant for an empty host, although it was externally provisioned.").
			on(kind, "status.provisioning.state").
			try("Read the bare-metal operator's log, and check that the field was set when the host was made.")
	} else {
		s = cause(lifecycle, first.T, "An image-based BareMetalHost lacked spec.externallyProvisioned, so it entered states that are meant for an empty host.").
			on(kind, "spec.externallyProvisioned").
			try("Set externallyProvisioned: true in the BareMetalHost template.")
		s.Wanted, s.Actual = "true", first.ExternallyProvisioned
	}
	s.seen("%s entered %q at %s", first.Object, first.State, first.T)
	return []*symptom{s.effect(lifecycle, "The host went through %s.", strings.Join(entered, ", "))}
}
