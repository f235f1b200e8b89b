package api

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

var (
	httpOrHTTPS = []string{"http", "https"}
	httpsOnly   = []string{"https"}
)

// bmcDrivers gives each driver of the baremetal operator the transports that may follow it after a plus sign.
var bmcDrivers = map[string][]string{
	"ipmi":                 nil,
	"libvirt":              nil,
	"redfish":              httpOrHTTPS,
	"redfish-uefihttp":     httpOrHTTPS,
	"redfish-virtualmedia": httpOrHTTPS,
	"idrac-redfish":        httpOrHTTPS,
	"idrac-virtualmedia":   httpOrHTTPS,
	"ilo5-redfish":         httpOrHTTPS,
	"ilo5-virtualmedia":    httpOrHTTPS,
	// Upstream has dropped these since 2024. Hubs that are still in use have them.
	"ibmc":              httpOrHTTPS,
	"idrac":             httpOrHTTPS,
	"ilo4":              httpsOnly,
	"ilo4-virtualmedia": httpsOnly,
	"ilo5":              httpsOnly,
	"irmc":              nil,
}

// BMCSchemes lists the schemes that a BMC's address may have, sorted.
func BMCSchemes() []string {
	var schemes []string
	for driver, transports := range bmcDrivers {
		schemes = append(schemes, driver)
		for _, transport := range transports {
			schemes = append(schemes, driver+"+"+transport)
		}
	}
	slices.Sort(schemes)
	return schemes
}

// LacksSecureBoot reports whether a BMC driver cannot turn secure boot on.
func LacksSecureBoot(driver string) bool { return driver == "ipmi" || driver == "libvirt" }

// CheckBMCAddress returns the baremetal operator's error for an address that it cannot use.
// An address without a scheme means IPMI.
func CheckBMCAddress(address string) error {
	if address == "" {
		return errors.New("missing BMC address")
	}
	scheme, host, err := splitBMCAddress(address)
	if err != nil {
		return fmt.Errorf("failed to parse BMC address information: %w", err)
	}
	if host != "" && net.ParseIP(host) == nil && len(validation.IsDNS1123Subdomain(strings.ToLower(host))) > 0 {
		return fmt.Errorf("failed to parse BMC address information: BMC address hostname/IP : [%s] is invalid", host)
	}
	driver, transport, hasTransport := strings.Cut(scheme, "+")
	transports, known := bmcDrivers[driver]
	if !known || hasTransport && !slices.Contains(transports, transport) {
		return fmt.Errorf("Unknown BMC type '%s' for address %s", scheme, address) //nolint:staticcheck // the operator's words
	}
	return nil
}

func splitBMCAddress(address string) (scheme, host string, err error) {
	parsed, err := url.Parse(address)
	if err != nil {
		// A bare IP address with a port is no URL.
		host, _, notHostPort := net.SplitHostPort(address)
		if notHostPort != nil {
			return "", "", err
		}
		return "ipmi", host, nil
	}
	switch {
	case parsed.Opaque != "":
		parsed, err = url.Parse(parsed.Scheme + "://" + parsed.Opaque)
	case parsed.Scheme == "" && parsed.Host == "":
		parsed, err = url.Parse("ipmi://" + address)
	}
	if err != nil {
		return "", "", err
	}
	return parsed.Scheme, parsed.Hostname(), nil
}

// CheckMAC returns an error unless mac is six pairs of hexadecimal digits parted by colons,
// which is all that both the BareMetalHost's CRD and its webhook take.
func CheckMAC(mac string) error {
	parsed, err := net.ParseMAC(mac)
	if err != nil || len(parsed) != 6 || !strings.EqualFold(parsed.String(), mac) {
		return fmt.Errorf("address %s: invalid MAC address", mac)
	}
	return nil
}
