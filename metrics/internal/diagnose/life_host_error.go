package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

func hostError(c cluster) *symptom {
	host := c.Host
	if host.ErrorType == "" {
		return nil
	}
	s := cause(liveness, host.T, "The BareMetalHost retries without progress in state %q: %s, %s.", host.State, host.ErrorType, host.ErrorMessage).
		seen("%d failures by %s", host.ErrorCount, host.T)
	switch said := message.ParseHostError(host.ErrorMessage); {
	case said.Address != "":
		s.varies = said.Address
		s.on(host.Object, "spec.bmc.address")
		if meant := yamlfile.Nearest(said.Scheme, api.BMCSchemes()); meant != "" {
			return s.try("Mend the scheme of the site's bmcAddress. Did you mean %q?", meant)
		}
		return s.try("Begin the site's bmcAddress with a driver's name, such as redfish-virtualmedia or idrac-virtualmedia.")
	case said.Conflict != "":
		s.varies = said.Conflict
		return s.on(host.Object, "spec.bootMACAddress").try("Give each site its own host's bootMACAddress.")
	}
	return s.on(host.Object, "status.errorMessage").try("Check the BMC's address and credentials. The backoff reaches 8 hours.")
}
