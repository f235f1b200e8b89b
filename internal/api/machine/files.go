package machine

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// The generated files have their real paths, which decide what a change costs. Their text is the settings as JSON.

func asText(tree any) string { return string(kube.OfTree(tree).JSON()) }

func kubeletFiles(spec map[string]any) map[string]string {
	made := map[string]string{
		"/etc/kubernetes/kubelet.conf": asText(kube.Without(spec, "machineConfigPoolSelector", "logLevel", "autoSizingReserved")),
	}
	if level := spec["logLevel"]; level != nil {
		made["/etc/systemd/system/kubelet.service.d/20-logging.conf"] = asText(level)
	}
	if sizing := spec["autoSizingReserved"]; sizing != nil {
		made["/etc/node-sizing-enabled.env"] = asText(sizing)
	}
	return made
}

func runtimeFiles(spec map[string]any) map[string]string {
	made := map[string]string{}
	for name, value := range kube.Map(spec["containerRuntimeConfig"]) {
		path := "/etc/crio/crio.conf.d/01-ctrcfg-" + name
		if name == "overlaySize" {
			path = "/etc/containers/storage.conf"
		}
		made[path] = asText(value)
	}
	return made
}

// generateRegistries makes one MachineConfig for each stock pool, of all the mirrors and the cluster's registry sources.
func generateRegistries(cluster kube.Reader, writes *Writes) {
	var sources []*kube.Object
	for _, kind := range mirrorKinds {
		sources = append(sources, slices.DeleteFunc(cluster.List(kind, ""), (*kube.Object).Deleting)...)
	}
	if image := cluster.Get(imageConfig, kube.Key{Name: "cluster"}); image != nil && registrySettings(image) != nil {
		sources = append(sources, image)
	}
	for _, pool := range [...]string{Master, Worker} {
		name := "99-" + pool + "-generated-registries"
		if len(sources) == 0 {
			writes.Withdraw(cluster.Get(api.MachineConfig, kube.Key{Name: name}))
			continue
		}
		words := []string{name}
		for _, source := range sources {
			words = append(words, source.Kind, source.Name, kube.Digest(source.Spec))
		}
		made := Shared(sources[0].Spec, strings.Join(words, " "), func() *kube.Object { return registries(name, pool, sources) })
		writes.Ensure(cluster, api.MachineConfig, made)
	}
}

func registrySettings(source *kube.Object) any {
	if source.Kind == imageConfig.Name {
		return kube.At(source.Spec.Tree(), "registrySources")
	}
	return source.Spec.Tree()
}

func registries(name, pool string, sources []*kube.Object) *kube.Object {
	var all []any
	var shares []Share
	content := Content{Files: map[string]string{}}
	for _, source := range sources {
		own := registrySettings(source)
		all, shares = append(all, own), append(shares, ShareOf(source, kube.OfTree(own)))
		// This file is not among those that CRI-O merely reloads.
		if searched := kube.At(own, "containerRuntimeSearchRegistries"); searched != nil {
			content.Files["/etc/containers/registries.conf.d/01-image-searchRegistries.conf"] = asText(searched)
		}
	}
	content.Files["/etc/containers/registries.conf"] = asText(all)
	return Made(content.Config(name, map[string]string{RoleLabel: pool}), shares...)
}
