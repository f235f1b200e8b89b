package baremetal

import (
	"fmt"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// registeredByMAC finds the host that holds a boot MAC. Hosts that still wait to register are left
// out, so that it finds one at most, however many give that MAC.
//
// Ironic forgets a host while it is detached. Here it keeps its MAC: no second machine has that address.
var registeredByMAC = &kube.Index{Kind: api.BareMetalHost, Values: func(host *kube.Object) []string {
	mac := kube.As[api.HostSpec](host.Spec).BootMACAddress
	switch state := kube.As[api.HostStatus](host.Status).Provisioning.State; {
	case mac == "", state == "", state == api.HostUnmanaged, state == api.HostRegistering:
		return nil
	}
	return []string{strings.ToLower(mac)}
}}

// registrationError returns why Ironic does not take the host, or nil.
func (p *pass) registrationError() error {
	if err := api.CheckBMCAddress(p.spec.BMC.Address); err != nil {
		return fmt.Errorf("failed to parse BMC address information: %w", err)
	}
	if p.status.Provisioning.State != api.HostRegistering {
		return nil
	}
	if holders := p.API.Find(registeredByMAC, strings.ToLower(p.spec.BootMACAddress)); len(holders) > 0 {
		return fmt.Errorf("MAC address %s conflicts with existing node %s~%s", p.spec.BootMACAddress, holders[0].Namespace, holders[0].Name)
	}
	return nil
}
