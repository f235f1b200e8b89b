package api

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/kube"
)

func TestBMCAddresses(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{
		"redfish-virtualmedia+https://bmc.example.com/redfish/v1/Systems/1": "",
		"idrac-virtualmedia://[2001:db8::1]/redfish":                        "",
		"REDFISH://BMC.example.com":                                         "",
		"ilo4+https://192.0.2.1":                                            "",
		"ipmi:192.0.2.1":                                                    "",
		"192.0.2.1":                                                         "",
		"192.0.2.1:623":                                                     "",
		"[2001:db8::1]:623":                                                 "",
		"":                                                                  "missing BMC address",
		"redfsh://bmc.example.com":                                          "Unknown BMC type 'redfsh' for address redfsh://bmc.example.com",
		"https://bmc.example.com":                                           "Unknown BMC type 'https'",
		"ipmi+https://bmc.example.com":                                      "Unknown BMC type 'ipmi+https'",
		"redfish+://bmc.example.com":                                        "Unknown BMC type 'redfish+'",
		"redfish://bmc_1.example.com":                                       "[bmc_1.example.com] is invalid",
		"redfish://[2001:db8::1/redfish":                                    "failed to parse BMC address information",
	} {
		err := CheckBMCAddress(address)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", address, err, want)
		}
	}
	for _, scheme := range BMCSchemes() {
		if err := CheckBMCAddress(scheme + "://bmc.example.com"); err != nil {
			t.Error(err)
		}
	}
}

func TestMACs(t *testing.T) {
	t.Parallel()
	for mac, valid := range map[string]bool{
		"00:00:5e:00:53:01": true, "00:00:5E:00:53:Af": true,
		"": false, "00-00-5e-00-53-01": false, "00:00:5e:00:53": false, "00:00:5e:00:53:0g": false, "00:00:5e:00:53:01:02:03": false,
	} {
		if err := CheckMAC(mac); (err == nil) != valid {
			t.Errorf("%q: got %v", mac, err)
		}
	}
}

func TestHostWebhook(t *testing.T) {
	t.Parallel()
	for spec, want := range map[string]string{
		`{}`: "",
		`{"rootDeviceHints": {"deviceName": "/dev/sda"}}`:                                 "",
		`{"rootDeviceHints": {"deviceName": "/dev/disk/by-path/pci-0000:01:00.0"}}`:       "",
		`{"rootDeviceHints": {"deviceName": "sda"}}`:                                      `must be a /dev/ path, not "sda"`,
		`{"rootDeviceHints": {"deviceName": "/dev/disk/by-id/wwn-1"}}`:                    "must be path in /dev/ or /dev/disk/by-path/",
		`{"bootMode": "UEFISecureBoot", "bmc": {"address": "redfish://bmc.example.com"}}`: "",
		`{"bootMode": "UEFISecureBoot"}`:                                                  "",
		`{"bootMode": "UEFISecureBoot", "bmc": {"address": "192.0.2.1"}}`:                 "BMC driver ipmi does not support secure boot",
	} {
		got := CheckHost(BareMetalHost.New("sno1", "host1").WithSpec(kube.OfText([]byte(spec))))
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}
