package stock

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const namePlaceholder = "${cluster}"

// Objects returns one SNO's objects: CRDs first, and then namespaces. images is how many container images its Node lists,
// which is what makes real Nodes differ in size. An SNO's identity follows from its name alone.
func (s *Shape) Objects(cluster string, images int) []*kube.Object {
	s = s.orPlain()
	c := s.contents()
	objects := slices.Clone(c.all)
	facts := s.Site.facts(cluster)
	for _, i := range c.blanks {
		objects[i] = filled(objects[i], facts)
		if isNode(objects[i]) {
			objects[i] = s.Site.onNode(objects[i], images)
		}
	}
	name := strings.NewReplacer(namePlaceholder, cluster)
	for _, i := range c.named {
		objects[i] = encoded(filled(objects[i], name))
	}
	if c.rendersEach {
		return s.rendered(objects)
	}
	return objects
}

// facts fills the placeholders that differ by SNO.
func (s *Site) facts(cluster string) *strings.Replacer {
	identity := draw.Stream(0).For(cluster)
	baseDomain := escaped(cmp.Or(s.BaseDomain, "example.com"))
	return strings.NewReplacer(
		namePlaceholder, cluster, "${clusterBase64}", base64.StdEncoding.EncodeToString([]byte(cluster)),
		"${id}", identity.UUID(), "${infra}", cluster+"-"+identity.For("infra").Suffix(),
		"${baseDomain}", baseDomain, "${domain}", cluster+"."+baseDomain, "${node}", cmp.Or(s.HostName, cluster),
	)
}

func (s *Site) onNode(node *kube.Object, images int) *kube.Object {
	ips := s.Addresses
	if ips == nil {
		ips = []string{"192.0.2.10"}
	}
	var addresses []any
	for _, ip := range ips {
		addresses = append(addresses, map[string]any{"type": "InternalIP", "address": ip})
	}
	addresses = append(addresses, map[string]any{"type": "Hostname", "address": node.Name})
	status := kube.With[any](node.Status.Map(), "addresses", addresses)
	if images > 0 {
		status["images"] = imageList(images)
	}
	return node.WithLabels(s.NodeLabels).WithStatus(kube.OfTree(status))
}

var imageLists sync.Map // by length

func imageList(length int) any {
	list, known := imageLists.Load(length)
	if !known {
		image := map[string]any{"names": []any{"registry.example.com/release@sha256:" + strings.Repeat("0", 64)}, "sizeBytes": int64(400_000_000)}
		list, _ = imageLists.LoadOrStore(length, slices.Repeat([]any{image}, length))
	}
	return list
}

// filled returns the object with its placeholders filled. Whatever has none stays shared.
func filled(blank *kube.Object, facts *strings.Replacer) *kube.Object {
	o := blank.Copy()
	o.Namespace = facts.Replace(blank.Namespace)
	o.Name = facts.Replace(blank.Name)
	o.UID = types.UID(facts.Replace(string(blank.UID)))
	o.Labels = filledTexts(blank.Labels, facts)
	o.Annotations = filledTexts(blank.Annotations, facts)
	o.Spec = filledPart(blank.Spec, facts)
	o.Status = filledPart(blank.Status, facts)
	o.Rest = filledPart(blank.Rest, facts)
	sameParts := o.Spec == blank.Spec && o.Status == blank.Status && o.Rest == blank.Rest
	if sameParts && o.Key() == blank.Key() && o.SameContent(blank) {
		return blank
	}
	return o
}

func filledTexts(blank map[string]string, facts *strings.Replacer) map[string]string {
	texts := blank
	for key, value := range blank {
		if strings.Contains(key, "${") || strings.Contains(value, "${") {
			texts = kube.With(kube.Without(texts, key), facts.Replace(key), facts.Replace(value))
		}
	}
	return texts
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

// encoded moves a Secret's stringData to its data. That has to wait until the name has been filled in.
func encoded(o *kube.Object) *kube.Object {
	if !api.Secret.Describes(o.APIVersion, o.Kind) || o.Field("stringData") == nil {
		return o
	}
	data := kube.Copy(kube.Map(o.Field("data")))
	for key, value := range kube.Map(o.Field("stringData")) {
		data[key] = base64.StdEncoding.EncodeToString([]byte(kube.Text(value)))
	}
	o = o.Copy()
	o.Rest = kube.OfTree(kube.With[any](kube.Without(o.Rest.Map(), "stringData"), "data", data))
	return o
}
