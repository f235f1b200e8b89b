package fakecluster

import (
	"cmp"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/types"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Load stores objects, each with its status, as a server would have. One that a server would have refused is
// stored as it is, and so are its updates. An object's namespace need not exist.
func (c *Cluster) Load(objects ...*kube.Object) {
	objects, c.unchecked = slices.Clone(objects), map[types.UID]bool{}
	slices.SortStableFunc(objects, func(a, b *kube.Object) int {
		rank := map[string]int{api.CRD.Name: -2, api.Namespace.Name: -1}
		return rank[a.Kind] - rank[b.Kind]
	})
	client := c.Client("load")
	for i, o := range objects {
		kind := c.Lookup(o.APIVersion, o.Kind)
		if kind == nil {
			continue
		}
		o = o.Copy()
		if o.ResourceVersion = ""; !kind.Namespaced {
			o.Namespace = ""
		} else if o.Namespace == "" {
			o.Namespace = "default"
		}
		standIn := api.Namespace.New("", o.Namespace)
		if kind.Namespaced && c.Get(api.Namespace, standIn.Key()) == nil {
			c.Seed(standIn)
		}
		stored, err := client.Do(kube.Request{Verb: kube.Create, Object: o, Strict: true})
		if err == nil && o.Status != nil && kind.HasStatusSubresource && !kind.Is(api.CRD) {
			_, err = client.SetStatus(stored, o.Status)
		}
		if err != nil {
			o.UID = cmp.Or(o.UID, types.UID("given-"+strconv.Itoa(i)))
			c.unchecked[o.UID] = true
			c.Seed(o)
		}
		if c.Get(api.Namespace, standIn.Key()) == standIn {
			c.Apply(kube.Change{Kind: api.Namespace, Old: standIn})
		}
	}
}
