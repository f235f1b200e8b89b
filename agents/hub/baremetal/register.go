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
func (p *pass) registrationError(secret *kube.Object) error {
	if err := checkCredentials(secret); err != nil {
		return err
	}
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

// checkCredentials looks at the keys alone, because repositories blank the values. A Secret with no key at all is a stand-in.
func checkCredentials(secret *kube.Object) error {
	const invalid = "Validation error with BMC credentials: Missing BMC connection %s in credentials"
	data := kube.Map(secret.Field("data"))
	_, hasUser := data["username"]
	_, hasPassword := data["password"]
	switch {
	case len(data) == 0 || hasUser && hasPassword:
		return nil
	case !hasUser:
		return fmt.Errorf(invalid, "detail 'username'") //nolint:staticcheck // the operator's words
	}
	return fmt.Errorf(invalid, "details 'password'") //nolint:staticcheck // the operator's words
}
