package api

import (
	"fmt"
	"strings"

	"github.com/snosim/snosim/internal/kube"
)

// CheckHost is the baremetal operator's webhook, for the root device and the boot mode. It returns "" or the objection.
// The BMC's address is left to the operator, which tells of it in the host's status.
func CheckHost(host *kube.Object) string {
	const denied = `admission webhook "baremetalhost.metal3.io" denied the request: `
	spec := kube.As[hostSettings](host.Spec)
	address := kube.As[HostSpec](host.Spec).BMC.Address
	if spec.BootMode == "UEFISecureBoot" && address != "" {
		driver, _, _ := splitBMCAddress(address) // an address that cannot be read has no driver
		if LacksSecureBoot(driver) {
			return denied + "BMC driver " + driver + " does not support secure boot"
		}
	}
	device := spec.RootDeviceHints.DeviceName
	within, isDevice := strings.CutPrefix(device, "/dev/")
	switch {
	case device != "" && !isDevice:
		return denied + fmt.Sprintf("device name of root device hint must be a /dev/ path, not %q", device)
	case strings.Contains(strings.TrimPrefix(within, "disk/by-path/"), "/"):
		return denied + fmt.Sprintf("device name of root device hint must be path in /dev/ or /dev/disk/by-path/, not %q", device)
	}
	return ""
}

// hostSettings are the fields of a host's spec that its webhook checks, and no agent reads.
type hostSettings struct {
	BootMode        string `json:"bootMode"`
	RootDeviceHints struct {
		DeviceName string `json:"deviceName"`
	} `json:"rootDeviceHints"`
}
