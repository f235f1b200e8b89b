package stock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// capability is a row of data/capabilities.yaml, which explains the columns.
type capability struct {
	Name       string   `json:"name"`
	Since      string   `json:"since"`
	Sets       string   `json:"sets"`
	New        bool     `json:"new"`
	Required   bool     `json:"required"`
	Needs      string   `json:"needs"`
	Operators  []string `json:"operators"`
	Namespaces []string `json:"namespaces"`
	Kinds      []string `json:"kinds"`
	Objects    []string `json:"objects"`
}

func (c *capability) optionalIn(version string) bool {
	return api.Ordinal(c.Since) <= api.Ordinal(version)
}

func (c *capability) inSet(set string) bool {
	switch {
	case set == "" || set == currentSet:
		return true
	case set == emptySet:
		return false
	case c.Sets != "":
		return api.Ordinal(c.Sets) <= api.Ordinal(set[1:])
	}
	return c.optionalIn(set[1:])
}

const (
	currentSet = "vCurrent"
	emptySet   = "None"
	bareMetal  = "baremetal"
)

// Capabilities is what an install-config asks for. The zero value asks for all.
type Capabilities struct {
	Baseline   string   `json:"baselineCapabilitySet,omitempty"`
	Additional []string `json:"additionalEnabledCapabilities,omitempty"`
}

// KnownCapabilities returns those that a version lets an install leave out.
func KnownCapabilities(version string) (names []string) {
	for _, c := range load().Capabilities {
		if c.optionalIn(version) {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)
	return names
}

func knownSets(version string) []string {
	sets := []string{emptySet}
	for _, minor := range load().BaselineSets {
		if api.Ordinal(minor) <= api.Ordinal(version) {
			sets = append(sets, "v"+minor)
		}
	}
	return append(sets, currentSet)
}

// Off returns what is left out of a cluster of that version. The baseline set must be a known one.
func (asked Capabilities) Off(version string) (off Off) {
	for _, c := range load().Capabilities {
		if c.optionalIn(version) && !c.inSet(asked.Baseline) && !slices.Contains(asked.Additional, c.Name) {
			off = append(off, c.Name)
		}
	}
	slices.Sort(off)
	return off
}

// Refusal is an installer's objection.
type Refusal struct{ Cause, Hint string }

// Refusals returns what the installer of a version has against the capabilities, on a platform.
func (asked Capabilities) Refusals(version, platform string) (refusals []Refusal) {
	unsupported := func(field, value string, known []string) {
		refusals = append(refusals, Refusal{fmt.Sprintf("capabilities.%s: Unsupported value: %.60q", field, value), choices(value, known)})
	}
	if asked.Baseline != "" && !slices.Contains(knownSets(version), asked.Baseline) {
		unsupported("baselineCapabilitySet", asked.Baseline, knownSets(version))
	}
	for _, name := range asked.Additional {
		if known := KnownCapabilities(version); !slices.Contains(known, name) {
			unsupported("additionalEnabledCapabilities", name, known)
		}
	}
	if refusals != nil {
		return refusals
	}
	off := asked.Off(version)
	lacks := func(name, format string, args ...any) {
		if slices.Contains(off, name) {
			refusals = append(refusals, Refusal{fmt.Sprintf(format, args...), "add " + name + " to additionalEnabledCapabilities"})
		}
	}
	for _, c := range load().Capabilities {
		if c.Required {
			lacks(c.Name, "the %s capability is required", c.Name)
		}
		if !slices.Contains(off, c.Name) {
			lacks(c.Needs, "the %s capability requires the %s capability", c.Name, c.Needs)
		}
	}
	if strings.EqualFold(platform, bareMetal) {
		lacks(bareMetal, "platform baremetal requires the baremetal capability")
	}
	return refusals
}

func choices(value string, known []string) string {
	for _, c := range load().Capabilities {
		if c.Name == value {
			return "it is a capability from " + c.Since
		}
	}
	if meant := yamlfile.SlipOf(value, known); meant != "" && yamlfile.SameDigits(value, meant) {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	return "it knows " + strings.Join(known, ", ")
}

// LatestTaking returns the latest version up to the stock one whose installer takes the capabilities, or "".
func (asked Capabilities) LatestTaking(platform string) string {
	for _, minor := range slices.Backward(append(slices.Clip(load().BaselineSets), api.MinorOf(Version))) {
		if asked.Refusals(minor, platform) == nil {
			return minor
		}
	}
	return ""
}

// Off names the capabilities that a cluster lacks.
type Off []string

func (off Off) first(brings func(*capability) bool) string {
	for i := range load().Capabilities {
		if c := &load().Capabilities[i]; slices.Contains(off, c.Name) && brings(c) {
			return c.Name
		}
	}
	return ""
}

// OfKind returns the one that would have brought a kind, or "".
func (off Off) OfKind(apiVersion, kind string) string {
	if len(off) == 0 {
		return ""
	}
	group := kube.GroupOf(apiVersion)
	one, all := kind+"."+group, "*."+group
	return off.first(func(c *capability) bool { return slices.Contains(c.Kinds, one) || slices.Contains(c.Kinds, all) })
}

// OfNamespace returns the one that would have brought a namespace, or "".
func (off Off) OfNamespace(name string) string {
	return off.first(func(c *capability) bool { return slices.Contains(c.Namespaces, name) })
}

// OfObject returns the one without which a new SNO lacks such an object, or "".
func (off Off) OfObject(apiVersion, kind string, key kube.Key) string {
	if by := off.OfKind(apiVersion, kind); by != "" {
		return by
	}
	return off.first(func(c *capability) bool {
		switch kind {
		case "Namespace":
			return slices.Contains(c.Namespaces, key.Name)
		case "ClusterOperator":
			return slices.Contains(c.Operators, key.Name)
		}
		return slices.Contains(c.Namespaces, key.Namespace) ||
			slices.Contains(c.Objects, kind+"."+kube.GroupOf(apiVersion)) || slices.Contains(c.Objects, kind+"/"+key.Name)
	})
}
