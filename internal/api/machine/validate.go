package machine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/kube"
)

var (
	kernelTypes     = []string{"realtime", "64k-pages"}
	knownExtensions = []string{"usbguard", "kerberos", "kernel-devel", "sandboxed-containers", "ipsec", "wasm", "sysstat", "two-node-ha"}

	// ignitionSpecs are the minor versions of Ignition's format, each with the release that first took it.
	ignitionSpecs = []struct {
		version string
		since   Release
	}{{"2.2", 0}, {"3.0", 0}, {"3.1", 0}, {"3.2", 0}, {"3.3", 13}, {"3.4", 13}, {"3.5", 19}}
	// olderSpecs are read as 2.2, although the message does not offer them.
	olderSpecs = []string{"2.0.0", "2.1.0"}

	semanticVersion = regexp.MustCompile(`^\d+\.\d+\.\d+([-+].+)?$`)
)

// invalid returns why a release cannot render one MachineConfig, or "".
func invalid(spec *kube.Part, release Release) string {
	all := settingsOf(spec)
	for _, kind := range all.texts(kernelType) {
		if !slices.Contains(kernelTypes, kind) {
			return fmt.Sprintf("kernelType=%s is invalid", kind)
		}
	}
	config := kube.At(spec.Tree(), "config")
	if config == nil {
		return ""
	}
	if problem := invalidVersion(config, release); problem != "" {
		return problem
	}
	if problem := invalidContent(spec); problem != "" {
		return problem
	}
	if release >= rendersCheckChanges {
		return invalidExtensions(all)
	}
	return ""
}

func invalidVersion(config any, release Release) string {
	version := kube.Text(config, "ignition", "version")
	known := slices.Contains(olderSpecs, version)
	var supported []string
	for _, spec := range ignitionSpecs {
		if release >= spec.since {
			supported = append(supported, spec.version)
			known = known || version == spec.version+".0"
		}
	}
	const format = "parsing Ignition config failed: %s version. Supported spec versions: %s"
	switch {
	case !semanticVersion.MatchString(version):
		return fmt.Sprintf(format, "invalid", strings.Join(supported, ","))
	case !known:
		return fmt.Sprintf(format, "unknown", strings.Join(supported, ","))
	}
	return ""
}

func invalidExtensions(all settings) string {
	unknown := slices.DeleteFunc(all.texts(extensions), func(name string) bool { return slices.Contains(knownExtensions, name) })
	if len(unknown) == 0 {
		return ""
	}
	return fmt.Sprintf("invalid extensions found: %v", unknown)
}

// clash returns the fault of MachineConfigs that are each valid, and do not go together.
func clash(configs []*kube.Object, merged settings) *Fault {
	kinds := merged.texts(kernelType)
	for _, config := range configs {
		if kinds != nil && slices.Contains(settingsOf(config.Spec).texts(extensions), "kernel-devel") {
			return &Fault{"installing kernel-devel extension is not supported with kernelType: " + kinds[0], OriginOf(config)}
		}
	}
	return nil
}

// irreconcilable returns why a running node cannot make a change, or "". after is all that it would then have.
func irreconcilable(change setting, after settings) string {
	switch change.name {
	case fips.name:
		return "detected change to FIPS flag; refusing to modify FIPS on a running cluster"
	case "disks", "filesystems", "raid", "directories", "kargs":
		return "ignition " + change.name + " section contains changes"
	case "groups":
		return "invalid passwd change(s): ignition Passwd Groups section contains changes"
	case links.name:
		if slices.ContainsFunc(after, func(s setting) bool { return s.section == links }) {
			return "ignition links section contains changes"
		}
	case users.name:
		if change.entry != "core" && change.value != nil {
			return "invalid passwd change(s): ignition passwd user section contains unsupported changes: non-core user"
		}
	case files.name:
		if len(kube.List(kube.At(change.value, "append"))) > 0 {
			return fmt.Sprintf("ignition file %s includes append", change.entry)
		}
	}
	return ""
}

// unreconciled returns the first change from one rendered MachineConfig to another that a running node cannot make.
func unreconciled(from, to *kube.Object) (setting, *Fault) {
	after := settingsOf(to.Spec)
	for _, change := range changes(settingsOf(from.Spec), after) {
		if why := irreconcilable(change, after); why != "" {
			return change, blamed(why, change, from, to)
		}
	}
	return setting{}, nil
}

func blamed(message string, change setting, from, to *kube.Object) *Fault {
	fault := &Fault{Message: message}
	if causes := causesOf([]setting{change}, from, to); causes != nil {
		fault.Culprit = causes[0]
	}
	return fault
}
