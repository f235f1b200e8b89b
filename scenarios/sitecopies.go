package scenarios

import (
	"cmp"
	"crypto/sha256"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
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
	keepShared(kube.Map(spec), pattern.Spec.Tree())
	for i, node := range kube.List(kube.At(spec, "nodes")) {
		keepShared(kube.Map(node), kube.List(kube.At(pattern.Spec.Tree(), "nodes"))[i])
	}
	instance := pattern.WithSpec(kube.OfTree(spec))
	instance.Namespace, instance.Name = name, name
	return instance
}

// sharedFields are those of a cluster or a node that stay as they are, even if they begin with the pattern's name.
var sharedFields = []string{"clusterImageSetNameRef", "templateRefs", "role"}

func keepShared(copied map[string]any, original any) {
	for _, field := range sharedFields {
		if value := kube.At(original, field); value != nil {
			copied[field] = value
		}
	}
}

// dataOf returns the ConfigMaps and Secrets that a hub template may look up by a site's name: those in its namespace, and those named for it.
func (s shelf) dataOf(site manifest.Manifest) (data []manifest.Manifest) {
	name := clusterOf(site)
	others := map[string]bool{}
	for _, m := range s {
		if isSite(m) && clusterOf(m) != name {
			others[clusterOf(m)] = true
		}
	}
	for _, m := range s {
		isData := m.Kind == api.ConfigMap.Name || m.Kind == api.Secret.Name
		if isData && !others[m.Namespace] && (m.Namespace == name || withWord(m.Name, name, "") != m.Name) {
			data = append(data, m)
		}
	}
	slices.SortFunc(data, func(a, b manifest.Manifest) int { return strings.Compare(a.Ref().String(), b.Ref().String()) })
	return data
}

// withWord replaces a part of a name that hyphens or its ends set off.
func withWord(name, old, word string) string {
	return strings.Trim(strings.Replace("-"+name+"-", "-"+old+"-", "-"+word+"-", 1), "-")
}

// copiedNeeds returns a pattern's needs as those of one copy. They share their content.
func copiedNeeds(pattern manifest.Manifest, named []need, needs []manifest.Manifest, name string) []manifest.Manifest {
	old := clusterOf(pattern)
	namespaceOf := func(namespace string) string {
		if namespace == pattern.Namespace {
			return name
		}
		return renamedText(namespace, old, name)
	}
	var copies []manifest.Manifest
	for _, m := range needs {
		o := m.Copy()
		switch {
		case m.Kind == api.ClusterImageSet.Name:
			o = m.Object
		case m.Kind == api.Namespace.Name:
			o.Name = namespaceOf(m.Name)
			if m.Labels["name"] == m.Name {
				o.Labels = kube.With(m.Labels, "name", o.Name)
			}
		case slices.ContainsFunc(named, func(n need) bool { return n.Ref == m.Ref() }):
			o.Namespace = namespaceOf(m.Namespace)
			o.Name = renamedText(m.Name, old, name)
		default:
			o.Namespace = cmp.Or(m.Namespace, "default")
			if m.Namespace == old {
				o.Namespace = name
			}
			o.Name = withWord(m.Name, old, name)
		}
		m.Object = o
		copies = append(copies, m)
	}
	return copies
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
