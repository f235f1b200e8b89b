package scenarios

import (
	"crypto/sha256"
	"net"
	"net/url"
	"regexp"
	"strings"

	"github.com/snosim/snosim/internal/kube"
)

// renamed returns the pattern, which may be nil, as another cluster on other hardware.
func renamed(pattern *kube.Object, name string) *kube.Object {
	if pattern == nil {
		return nil
	}
	old := kube.Text(pattern.Spec.Tree(), "clusterName")
	hardware := map[string]string{}
	for _, node := range kube.List(kube.At(pattern.Spec.Tree(), "nodes")) {
		if mac := strings.ToLower(kube.Text(node, "bootMACAddress")); macAddress.MatchString(mac) {
			hardware[mac] = macOf(name, mac)
		}
		if bmc := kube.Text(node, "bmcAddress"); bmc != "" {
			hardware[strings.ToLower(bmc)] = bmcOf(name, bmc)
		}
	}
	spec := kube.MapText(pattern.Spec.Tree(), func(text string) string {
		if own, found := hardware[strings.ToLower(text)]; found {
			return own
		}
		return renamedText(text, old, name)
	})
	instance := pattern.WithSpec(kube.OfTree(spec))
	instance.Namespace, instance.Name = name, name
	return instance
}

// renamedText replaces a cluster's name where it is the text's first word.
func renamedText(text, old, name string) string {
	if rest, found := strings.CutPrefix(text, old); found && (rest == "" || rest[0] == '.' || rest[0] == '-') {
		return name + rest
	}
	return text
}

var macAddress = regexp.MustCompile(`^[0-9a-fA-F]{2}(:[0-9a-fA-F]{2}){5}$`)

// macOf returns a locally administered address that depends on the cluster's name, and not on the fleet.
func macOf(cluster, original string) string {
	sum := sha256.Sum256([]byte(cluster + " " + original))
	sum[0] = sum[0]&^1 | 2
	return net.HardwareAddr(sum[:6]).String()
}

var bmcHost = regexp.MustCompile(`^([^/]*://)?(\[[^]]*\]|[^/:?]+)`)

// bmcOf gives a BMC's address another host. One that cannot be read stays as it is, and fails in each copy.
func bmcOf(cluster, original string) string {
	if _, err := url.Parse(original); err != nil && strings.Contains(original, "://") {
		return original
	}
	return bmcHost.ReplaceAllString(original, "${1}"+cluster+".bmc.example.com")
}
