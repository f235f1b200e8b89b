package baremetal

import "github.com/snosim/snosim/internal/api"

// steady states last until the spec changes, and are those in which power is managed.
func steady(state api.HostState) bool {
	return state == api.HostAvailable || state == api.HostProvisioned || state == api.HostExternal
}

func (p *pass) detached() bool {
	return steady(p.status.Provisioning.State) && has(p.host, api.DetachedAnnotation)
}

func (p *pass) wantsImage() bool { return p.spec.Image.URL != "" || p.spec.CustomDeploy.Method != "" }

// next returns the state that the host is to go to, which may be the present one.
func (p *pass) next() api.HostState {
	state := p.status.Provisioning.State
	if p.host.Deleting() {
		return p.nextInDeletion(state)
	}
	switch state {
	case "", api.HostUnmanaged:
		return either(p.spec.BMC.Address == "", api.HostUnmanaged, api.HostRegistering)
	case api.HostRegistering:
		return either(p.spec.ExternallyProvisioned, api.HostExternal, either(api.InspectionDisabled(p.host), api.HostPreparing, api.HostInspecting))
	case api.HostInspecting:
		return api.HostPreparing
	case api.HostPreparing, api.HostDeprovisioning:
		return api.HostAvailable
	case api.HostAvailable:
		return p.nextFromAvailable()
	case api.HostProvisioning:
		return either(p.wantsImage(), api.HostProvisioned, api.HostDeprovisioning)
	case api.HostProvisioned:
		applied := p.status.Provisioning
		return either(applied.Image == p.spec.Image && applied.CustomDeploy == p.spec.CustomDeploy, state, api.HostDeprovisioning)
	case api.HostExternal:
		return either(p.spec.ExternallyProvisioned, state, api.HostProvisioned)
	default:
		return state
	}
}

func (p *pass) nextFromAvailable() api.HostState {
	switch {
	case p.spec.ExternallyProvisioned:
		return api.HostExternal
	case has(p.host, api.InspectAnnotation) && !api.InspectionDisabled(p.host):
		return api.HostInspecting
	}
	return either(p.spec.Online && p.wantsImage(), api.HostProvisioning, api.HostAvailable)
}

func (p *pass) nextInDeletion(state api.HostState) api.HostState {
	switch {
	case p.detached(), state == "", state == api.HostRegistering, state == api.HostUnmanaged, state == api.HostPoweringOff:
		return api.HostDeleting
	case state == api.HostProvisioning, state == api.HostProvisioned:
		return api.HostDeprovisioning
	}
	return api.HostPoweringOff
}

func either(condition bool, then, otherwise api.HostState) api.HostState {
	if condition {
		return then
	}
	return otherwise
}

func (p *pass) enter(next api.HostState) error {
	s := &p.status
	if s.Provisioning.State == api.HostInspecting {
		s.Hardware.Hostname = p.host.Name
	}
	s.Provisioning.State = next
	switch next {
	case api.HostUnmanaged:
		s.OperationalStatus = "discovered"
	case api.HostRegistering:
		s.Provisioning.ID = p.Draws.For("host", p.host.Namespace, p.host.Name).UUID()
	case api.HostInspecting:
		s.PoweredOn = true
		return p.dropAnnotation(api.InspectAnnotation)
	case api.HostProvisioned:
		s.Provisioning.Image, s.Provisioning.CustomDeploy, s.PoweredOn = p.spec.Image, p.spec.CustomDeploy, true
	case api.HostAvailable:
		s.Provisioning.Image, s.Provisioning.CustomDeploy = api.URL{}, api.CustomDeploy{}
	case api.HostDeleting:
		s.PoweredOn = false
	default:
	}
	return nil
}
