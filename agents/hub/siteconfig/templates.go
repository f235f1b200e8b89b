package siteconfig

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/kube"
)

//go:embed templates
var templateFiles embed.FS

// Templates returns the operator's template ConfigMaps, in its usual namespace. A file's name lists the ConfigMaps that hold it.
func Templates(behaviour *release.Behaviour) (configMaps []*kube.Object) {
	files, _ := fs.Glob(templateFiles, "templates/*") // the pattern is valid
	for _, name := range clusterinstance.OperatorTemplates {
		level := strings.TrimSuffix(name, "-templates-v1")
		data := map[string]any{}
		for _, file := range files {
			if parts := strings.Split(path.Base(file), "."); parts[0] == level || strings.HasSuffix(level, "-"+parts[0]) {
				text, _ := templateFiles.ReadFile(file) // it is embedded
				data[parts[1]] = asReleased(string(text), behaviour)
			}
		}
		configMap := api.ConfigMap.New(clusterinstance.OperatorNamespace, name)
		configMap.Rest = kube.OfTree(map[string]any{"data": data})
		configMaps = append(configMaps, configMap)
	}
	return configMaps
}

// asReleased makes the two slips that the image-based templates once had.
func asReleased(text string, behaviour *release.Behaviour) string {
	if behaviour.HostNotMarked {
		text = strings.Replace(text, "  online: false\n  externallyProvisioned: true\n", "  online: true\n", 1)
	}
	if behaviour.MachineNetworkAtRoot {
		text = strings.Replace(text, "\n  machineNetworks:", "\nmachineNetwork:", 1)
	}
	return text
}
