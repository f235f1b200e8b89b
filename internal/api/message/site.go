package message

import (
	"regexp"
	"strings"
)

// HostError is what the baremetal operator says of a host that it cannot register. Fields that it does not give are empty.
type HostError struct {
	// Scheme is one that no driver has, and Address the BMC's address that has it.
	Scheme, Address string
	// Conflict gives a boot MAC and the other host that has it, in the operator's words.
	Conflict string
}

var (
	unknownBMC  = regexp.MustCompile(`Unknown BMC type '(.*)' for address (\S+)`)
	macConflict = regexp.MustCompile(`MAC address (\S+ conflicts with existing node \S+)`)
	nodeName    = regexp.MustCompile(`\[Node: Hostname=[^]]*\]`)
)

// ParseHostError reads a BareMetalHost's status.errorMessage.
func ParseHostError(text string) HostError {
	if found := unknownBMC.FindStringSubmatch(text); found != nil {
		return HostError{Scheme: found[1], Address: found[2]}
	}
	if found := macConflict.FindStringSubmatch(text); found != nil {
		return HostError{Conflict: found[1]}
	}
	return HostError{}
}

// InstanceError is what the SiteConfig operator says of a ClusterInstance that fails.
type InstanceError struct {
	// Node is the words in which it names a node, if it does.
	Node string
	// LacksTemplates: a ConfigMap under templateRefs does not exist.
	LacksTemplates bool
}

// ParseInstanceError reads the message of a ClusterInstance's condition.
func ParseInstanceError(text string) InstanceError {
	return InstanceError{Node: nodeName.FindString(text), LacksTemplates: strings.Contains(text, "-level TemplateRef: ")}
}
