package clusterinstance

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Check makes the operator's checks that need no other object. Its webhook makes them too.
func Check(spec *Spec) error {
	if len(spec.TemplateRefs) == 0 {
		return errors.New("missing cluster-level template reference")
	}
	for _, node := range spec.Nodes {
		if len(node.TemplateRefs) == 0 {
			return fmt.Errorf("missing node-level template reference for node %q", node.HostName)
		}
	}
	if err := checkJSON(spec); err != nil {
		return fmt.Errorf("invalid JSON field(s): %w", err)
	}
	if err := checkRoles(spec); err != nil {
		return fmt.Errorf("control-plane agent validation failed: %w", err)
	}
	return nil
}

// OfNode is how the operator's messages name a node.
func OfNode(node Node) string { return " [Node: Hostname=" + node.HostName + "]" }

func checkJSON(spec *Spec) error {
	type document struct{ field, text, where string }
	documents := []document{
		{"installConfigOverrides", spec.InstallConfigOverrides, ""},
		{"cluster-level ignitionConfigOverride", spec.IgnitionConfigOverride, ""},
	}
	for _, node := range spec.Nodes {
		documents = append(documents,
			document{"installerArgs", node.InstallerArgs, OfNode(node)},
			document{"node-level ignitionConfigOverride", node.IgnitionConfigOverride, OfNode(node)})
	}
	for _, d := range documents {
		if d.text != "" && !json.Valid([]byte(d.text)) {
			return fmt.Errorf("%s is not a valid JSON-formatted string%s", d.field, d.where)
		}
	}
	return nil
}

func checkRoles(spec *Spec) error {
	masters := Count(spec, Master)
	arbiters := Count(spec, Arbiter)
	switch topology := spec.ClusterType; {
	case topology != Hosted && masters == 0:
		return errors.New("at least 1 control-plane agent is required")
	case topology == SNO && masters > 1:
		return errors.New("single node OpenShift cluster-type must have exactly 1 control-plane agent")
	case topology == Hosted && masters > 0:
		return errors.New("hosted control plane clusters must not have control-plane agents")
	case topology == WithArbiter && (arbiters == 0 || masters < 2):
		return errors.New("highly available arbiter cluster-type must have at least 1 arbiter agent and 2 control-plane agents")
	case topology != WithArbiter && arbiters > 0:
		return errors.New("arbiter agents can only be used with HighlyAvailableArbiter cluster-type")
	}
	return nil
}
