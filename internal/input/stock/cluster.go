package stock

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// blanks holds the objects that may differ by SNO, with their placeholders.
var blanks = sync.OnceValue(func() (objects []*kube.Object) {
	for _, name := range kube.Keys(load().Claims) {
		objects = append(objects, stored(map[string]any{
			"apiVersion": api.SpokeClusterClaim.APIVersion, "kind": api.SpokeClusterClaim.Name,
			"metadata": map[string]any{"name": name, "labels": map[string]any{"open-cluster-management.io/hub-managed": ""}},
			"spec":     map[string]any{"value": load().Claims[name]},
		}))
	}
	for _, tree := range load().PerCluster {
		objects = append(objects, stored(tree))
	}
	return objects
})

// Objects returns one SNO's objects. images is how many container images its Node lists,
// which is what makes real Nodes differ in size. An SNO's identity follows from its name alone.
func Objects(cluster string, images int) []*kube.Object {
	identity := draw.Stream(0).For(cluster)
	facts := strings.NewReplacer("${cluster}", cluster, "${id}", identity.UUID(), "${infra}", cluster+"-"+identity.For("infra").Suffix())
	objects := slices.Clone(shared())
	for _, blank := range blanks() {
		o := filled(blank, facts)
		if blank.Kind == api.Node.Name {
			o = o.WithStatus(nodeStatus(o.Status.Map(), images))
		}
		objects = append(objects, o)
	}
	return objects
}

// filled returns the object with its placeholders filled. Whatever has none stays shared.
func filled(blank *kube.Object, facts *strings.Replacer) *kube.Object {
	o := blank.Copy()
	o.Name, o.UID = facts.Replace(blank.Name), types.UID(facts.Replace(string(blank.UID)))
	o.Spec, o.Status = filledPart(blank.Spec, facts), filledPart(blank.Status, facts)
	if o.Name == blank.Name && o.Spec == blank.Spec && o.Status == blank.Status {
		return blank
	}
	for key, value := range blank.Labels {
		if strings.Contains(value, "${") {
			o.Labels = kube.With(o.Labels, key, facts.Replace(value))
		}
	}
	return o
}

type blankText string

// filledPart works on JSON text, which is small and is decoded only if somebody reads it.
func filledPart(blank *kube.Part, facts *strings.Replacer) *kube.Part {
	text := string(kube.Memo(blank, func() blankText { return blankText(blank.JSON()) }))
	if !strings.Contains(text, "${") {
		return blank
	}
	return kube.OfText([]byte(facts.Replace(text)))
}

var nodeStatuses sync.Map // by number of images

func nodeStatus(base map[string]any, images int) *kube.Part {
	status, known := nodeStatuses.Load(images)
	if !known {
		image := map[string]any{"names": []any{"registry.example.com/release@sha256:" + strings.Repeat("0", 64)}, "sizeBytes": int64(400_000_000)}
		if images > 0 {
			base = kube.With[any](base, "images", slices.Repeat([]any{image}, images))
		}
		status, _ = nodeStatuses.LoadOrStore(images, kube.OfTree(base))
	}
	return status.(*kube.Part)
}

// Labels returns those that the hub detects alike for every SNO that it installs.
func Labels() map[string]string {
	claims := load().Claims
	version := claims[api.VersionClaim]
	major, _, _ := strings.Cut(version, ".")
	return map[string]string{
		"vendor": claims[api.ProductClaim], "cloud": claims[api.PlatformClaim], "openshiftVersion": version,
		"openshiftVersion-major": major, "openshiftVersion-major-minor": version[:strings.LastIndex(version, ".")],
	}
}
