package machine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

const ignition = "config: {ignition: {version: 3.2.0}, "

func file(path string) string { return ignition + "storage: {files: [{path: " + path + "}]}}" }

func source(url string) string { return file(`/a, contents: {source: "` + url + `"}`) }

// cluster has the pool master, and an empty MachineConfig in it.
type cluster struct {
	*kube.Store
	t *testing.T
}

func newCluster(t *testing.T, version string) cluster {
	c := cluster{kube.NewStore(nil), t}
	c.put(api.ClusterVersion, "version", "status: {history: [{state: Completed, version: "+version+"}]}")
	c.put(api.MachineConfigPool, Master, "spec: {machineConfigSelector: {matchLabels: {"+RoleLabel+": master}}}")
	c.config("00", "")
	return c
}

func (c cluster) put(kind *kube.Kind, name, fields string) *kube.Object {
	const format = "{apiVersion: %s, kind: %s, metadata: {name: '%s', labels: {%s: master}}, %s}"
	return c.store(kind, testkit.Objects(c.t, fmt.Sprintf(format, kind.APIVersion, kind.Name, name, RoleLabel, fields))[0])
}

func (c cluster) store(kind *kube.Kind, o *kube.Object) *kube.Object {
	c.Apply(kube.Change{Kind: kind, Old: c.Get(kind, o.Key()), New: o})
	return o
}

func (c cluster) config(name, spec string) { c.put(api.MachineConfig, name, "spec: {"+spec+"}") }

func (c cluster) pool() *kube.Object { return c.Get(api.MachineConfigPool, kube.Key{Name: Master}) }

// boot renders the pool as an install does, and returns a node that runs the result.
func (c cluster) boot() *kube.Object {
	r := RenderAnew(c, c.pool())
	c.store(api.MachineConfig, r.Config)
	c.store(api.MachineConfigPool, c.pool().WithSpec(kube.Edit(c.pool().Spec, func(s *api.MachinePoolSpec) { s.Configuration = r.Configuration })))
	return api.Node.New("", "sno1").WithAnnotations(map[string]string{api.CurrentConfig: r.Config.Name})
}

func TestWhatAPoolCannotRender(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ version, installed, spec, fault string }{
		{"4.21.0", "", "kernelType: 64k-pages", ""},
		{"4.21.0", "", "kernelType: rt", "kernelType=rt is invalid"},
		{"4.12.0", "", "config: {ignition: {version: 3.3.0}}", "unknown version. Supported spec versions: 2.2,3.0,3.1,3.2"},
		{"4.13.0", "", "config: {ignition: {version: 3.4.0}}", ""},
		{"4.18.9", "", "config: {ignition: {version: 3.5.0}}", "unknown version"},
		{"4.19.0", "", "config: {ignition: {version: 3.5.0}}", ""},
		{"5.0.0", "", "config: {ignition: {version: 3.5.0}}", ""},
		{"4.21.0", "", "config: {ignition: {version: 2.2.0}}", ""},
		{"4.21.0", "", "config: {ignition: {version: '3.2'}}", "invalid version"},
		{"4.21.0", "", "config: {storage: {}}", "invalid version"},
		{"4.21.0", "", file("etc/motd"), "files.0.path: path not absolute"},
		{"4.21.0", "", file("/a, mode: 420, overwrite: true, user: {name: root}"), ""},
		{"4.21.0", "", file("/a, mode: '0644'"), "cannot unmarshal string into Go struct field storage.files.mode of type int"},
		{"4.21.0", "", file("/a, mode: 644"), "invalid mode 01204 for /a, cannot exceed 0777"},
		{"4.21.0", "", file("/a, contents: text"), "storage.files.contents of type struct"},
		{"4.21.0", "", ignition + "systemd: {units: [{name: a.service, enabled: 'true'}]}}", "systemd.units.enabled of type bool"},
		{"4.21.0", "", source("data:text/plain;charset=utf-8;base64,YQ=="), ""},
		{"4.21.0", "", source("data:;base64,!!!"), "files.0.contents.source: invalid data character"},
		{"4.21.0", "", source("data:;base64,YQ"), "illegal base64 data"},
		{"4.21.0", "", source("data:,a%20b%0A"), ""},
		{"4.21.0", "", source("data:,a b"), "invalid data character"},
		{"4.21.0", "", source("data:,100%"), "invalid escape sequence"},
		{"4.21.0", "", source("data:text/plain"), "missing comma before data"},
		{"4.21.0", "", source(`data:;base64,YQ==\n`), "unable to parse url"},
		{"4.21.0", "", source("YQ=="), "invalid url scheme"},
		{"4.16.0", "", ignition + "}, extensions: [usbguard, emacs]", "invalid extensions found: [emacs]"},
		{"4.15.0", "", ignition + "}, extensions: [emacs]", ""},
		{"4.16.0", "", "extensions: [emacs]", ""},
		{"4.21.0", "", "extensions: [kernel-devel]", ""},
		{"4.21.0", "kernelType: realtime", "extensions: [kernel-devel]", "kernel-devel extension is not supported with kernelType: realtime"},
		{"4.16.0", "", ignition + "storage: {directories: [{path: /opt/a}]}}", `base config "b": ignition directories section contains changes`},
		{"4.15.0", "", ignition + "storage: {directories: [{path: /opt/a}]}}", ""},
		{"4.16.0", ignition + "storage: {disks: [{device: /dev/sda}]}}", file("/etc/motd"), ""},
		{"4.16.0", "", ignition + "storage: {links: [{path: /a, target: /b}]}}", "links section"},
		{"4.16.0", "", ignition + "storage: {files: [{path: /a, append: [{source: 'data:,a'}]}]}}", "ignition file /a includes append"},
		{"4.16.0", "", ignition + "passwd: {users: [{name: admin}]}}", "non-core user"},
		{"4.16.0", "", ignition + "passwd: {groups: [{name: admins}]}}", "Groups section"},
	} {
		cluster := newCluster(t, c.version)
		cluster.config("a", c.installed)
		cluster.boot()
		cluster.config("b", c.spec)
		switch fault := Render(cluster, cluster.pool()).Fault; {
		case fault == nil && c.fault == "":
		case fault == nil || c.fault == "" || !strings.Contains(fault.Message, c.fault) || fault.Culprit.Name != "b":
			t.Errorf("%s, %s: got %+v, want %q", c.version, c.spec, fault, c.fault)
		}
	}
}

func TestWhatRebootsANode(t *testing.T) {
	t.Parallel()
	const (
		unit   = ignition + "systemd: {units: [{name: a.service}]}}"
		key    = ignition + "passwd: {users: [{name: core, sshAuthorizedKeys: [k]}]}}"
		spares = "files: [{path: /etc/site, actions: [{type: None}]}, {path: /etc/site/boot, actions: [{type: Reboot}]}], units: [{name: a.service, actions: [{type: Restart}]}]"
	)
	for _, c := range []struct {
		version, policy, spec string
		reboots               bool
	}{
		{"4.21.0", "", "kernelArguments: [quiet]", true},
		{"4.21.0", "", "kernelType: realtime", true},
		{"4.21.0", "", "extensions: [usbguard]", true},
		{"4.21.0", "", "osImageURL: registry.example.com/os", true},
		{"4.21.0", "", unit, true},
		{"4.21.0", "", file("/etc/motd"), true},
		{"4.21.0", "", key, false},
		{"4.21.0", "", file("/var/lib/kubelet/config.json"), false},
		{"4.21.0", "", file("/etc/containers/registries.d/a.yaml"), false},
		{"4.21.0", "", file("/etc/containers/registries.conf.d/a.conf"), true},
		{"4.17.0", spares, unit, false},
		{"4.16.0", spares, unit, true},
		{"4.17.0", spares, file("/etc/site/a"), false},
		{"4.17.0", spares, file("/etc/site/boot/a"), true},
		{"4.17.0", spares, file("/etc/sites"), true},
		{"4.17.0", spares, file("/etc/site/a") + ", kernelArguments: [quiet]", true},
		{"4.17.0", "sshkey: {actions: [{type: Reboot}]}", key, true},
	} {
		cluster := newCluster(t, c.version)
		cluster.put(Configuration, "cluster", "spec: {nodeDisruptionPolicy: {"+c.policy+"}}")
		node := cluster.boot()
		cluster.config("a", c.spec)
		update := UpdateOf(cluster, node, cluster.boot().Annotations[api.CurrentConfig])
		if causes := fmt.Sprint(update.Causes()); update.Reboots != c.reboots || causes != "[MachineConfig a]" {
			t.Errorf("%+v: it reboots: %t, for %s", c, update.Reboots, causes)
		}
	}
}

func TestADisruptionPolicyIsPrematureBefore417(t *testing.T) {
	t.Parallel()
	const spares = "units: [{name: a.service, actions: [{type: None}]}]"
	for _, c := range []struct {
		version, policy string
		found           int
	}{{"4.16.9", spares, 1}, {"4.17.0", spares, 0}, {"4.16.9", "", 0}} {
		cluster := newCluster(t, c.version)
		cluster.put(Configuration, "cluster", "spec: {nodeDisruptionPolicy: {"+c.policy+"}}")
		if got := Premature(cluster); len(got) != c.found {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestOnlyTheMergedSettingsCount(t *testing.T) {
	t.Parallel()
	motd := func(text string) string { return file("/etc/motd, contents: {source: 'data:," + text + "'}") }
	c := newCluster(t, "4.21.0")
	c.config("a", motd("one"))
	c.config("b", motd("two"))
	name := func() string { return RenderAnew(c, c.pool()).Config.Name }
	first := name()
	if c.config("a", motd("three")); name() != first {
		t.Error("a file that a later MachineConfig replaces changed the rendering")
	}
	if c.config("b", motd("four")); name() == first {
		t.Error("the later file did not change the rendering")
	}
}

func TestClustersWithTheSameSpecsShareARendering(t *testing.T) {
	t.Parallel()
	one, other := newCluster(t, "4.21.0"), newCluster(t, "4.21.0")
	other.store(api.MachineConfig, one.put(api.MachineConfig, "a", "spec: {kernelArguments: [quiet]}"))
	if RenderAnew(one, one.pool()).Config != RenderAnew(other, other.pool()).Config {
		t.Error("each rendered its own")
	}
}
