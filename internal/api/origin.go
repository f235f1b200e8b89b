package api

import (
	"strings"

	"github.com/snosim/snosim/internal/kube"
)

// Origin is where a ClusterServiceVersion was installed from. The real OLM keeps no such record:
// without a catalog, it is how the simulated one sees a change.
type Origin struct{ Source, Image, Channel string }

// OriginAnnotation holds an Origin's String.
const OriginAnnotation = "snosim.io/installed-from"

func (o Origin) String() string { return o.Source + "|" + o.Image + "|" + o.Channel }

// OriginOf returns the zero Origin for a ClusterServiceVersion that the cluster began with.
func OriginOf(csv *kube.Object) Origin { return ParseOrigin(csv.Annotations[OriginAnnotation]) }

// ParseOrigin undoes String.
func ParseOrigin(text string) (o Origin) {
	var rest string
	o.Source, rest, _ = strings.Cut(text, "|")
	o.Image, o.Channel, _ = strings.Cut(rest, "|")
	return o
}
