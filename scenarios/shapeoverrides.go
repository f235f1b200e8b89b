package scenarios

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

const allNodes = string(clusterinstance.AllNodes)

var (
	overridesPath = fields.Path{"spec", "installConfigOverrides"}
	// modelledOverrides are the fields of an install-config that shape an SNO here.
	modelledOverrides = []string{"capabilities", "cpuPartitioningMode", "networking"}
	capabilityFields  = []string{"baselineCapabilitySet", "additionalEnabledCapabilities"}
)

// installOverrides is the part of an install-config that is modelled, beside the capabilities.
type installOverrides struct {
	Capabilities    json.RawMessage `json:"capabilities"`
	CPUPartitioning string          `json:"cpuPartitioningMode"`
	Networking      struct {
		Type     string             `json:"networkType"`
		Pods     []stock.PodNetwork `json:"clusterNetwork"`
		Services []string           `json:"serviceNetwork"`
	} `json:"networking"`
}

// override applies what the installer is told on top of the site's own fields.
func (s *shaper) override(site *siteSpec, settings *stock.Settings) {
	var written map[string]any
	var overrides installOverrides
	// The hub itself refuses what is not JSON.
	_ = json.Unmarshal([]byte(site.Overrides), &written)
	_ = json.Unmarshal([]byte(site.Overrides), &overrides)
	for _, key := range kube.Keys(written) {
		if slices.ContainsFunc(modelledOverrides, func(name string) bool { return strings.EqualFold(name, key) }) {
			continue
		}
		if meant := yamlfile.SlipOf(key, modelledOverrides); meant != "" {
			s.refuseOverrides(site, stock.Refusal{Cause: fmt.Sprintf("unknown field %q", key), Hint: fmt.Sprintf("did you mean %q?", meant)})
			continue
		}
		s.supply(site.written, fmt.Sprintf("The SNO does not show the %.60s that installConfigOverrides sets in ", key), ".")
	}
	settings.PartitionsCPUs = site.CPUPartitioning == allNodes || overrides.CPUPartitioning == allNodes
	networking := overrides.Networking
	settings.Network.Type = cmp.Or(networking.Type, settings.Network.Type)
	if len(networking.Pods) > 0 {
		settings.Network.Pods = networking.Pods
	}
	if len(networking.Services) > 0 {
		settings.Network.Services = networking.Services
	}
	if overrides.Capabilities == nil {
		return
	}
	readable := s.readCapabilities(site, overrides.Capabilities, &settings.Asked)
	if readable {
		s.chooseCapabilities(site, settings)
	}
}

func (s *shaper) refuseOverrides(site *siteSpec, r stock.Refusal) {
	cause := "the installer refuses installConfigOverrides: " + r.Cause
	s.refused[cause]++
	if s.refused[cause] == 1 {
		s.problems.Add(site.written.Locate(overridesPath...), cause, r.Hint)
	}
}

func (s *shaper) readCapabilities(site *siteSpec, text []byte, asked *stock.Capabilities) bool {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(asked)
	if err == nil {
		return true
	}
	refusal := stock.Refusal{Cause: "capabilities has the wrong form", Hint: "it is a map of baselineCapabilitySet, a name, and additionalEnabledCapabilities, a list of names"}
	if field, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
		refusal = stock.Refusal{Cause: fmt.Sprintf("capabilities has the unknown field %.80s", field), Hint: yamlfile.Suggest(strings.Trim(field, `"`), capabilityFields)}
	}
	s.refuseOverrides(site, refusal)
	return false
}

// chooseCapabilities refuses only what is sure to be refused: where the version is not known, what no version takes.
func (s *shaper) chooseCapabilities(site *siteSpec, settings *stock.Settings) {
	version, asked := cmp.Or(settings.Version, stock.Version), settings.Asked
	if stock.KnownCapabilities(version) == nil {
		settings.Asked = stock.Capabilities{}
		s.remark(site.written, remark{
			class: result.ClassUnmodelled, path: overridesPath, try: "If it installs a later version, set the group's version.",
			before: "OpenShift " + version + " has no optional capabilities, so none is turned off for ", after: ".",
		})
		return
	}
	refusals := asked.Refusals(version, site.Platform)
	earlier := ""
	if refusals != nil && settings.Version == "" {
		earlier = asked.LatestTaking(site.Platform)
	}
	if earlier != "" {
		s.remark(site.written, remark{
			class: result.ClassRejected, path: overridesPath, try: "Set the group's version.",
			before: "No installer after " + earlier + " takes the capabilities of ",
			after:  fmt.Sprintf(": %s. Its version is not known, so they are read as %s does.", refusals[0].Cause, earlier),
		})
		version, refusals = earlier, nil
	}
	for _, r := range refusals {
		r.Cause += ", in OpenShift " + version
		s.refuseOverrides(site, r)
	}
	if refusals == nil {
		settings.Off = asked.Off(version)
	}
}
