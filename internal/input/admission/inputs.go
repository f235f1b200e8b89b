package admission

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/google/cel-go/cel"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// input is something that expressions can read.
type input struct {
	celType *cel.Type
	// of gives a string, a number, a list of strings, an object or a list of objects.
	of func(*subject) any
	// passing is set if it can change while the object does not, so that a refused write is worth another try.
	passing bool
}

var (
	objectType = cel.MapType(cel.StringType, cel.DynType)

	inputs = map[string]input{
		"object":          {objectType, (*subject).whole, false},
		"spec":            {cel.DynType, (*subject).spec, false},
		"stored":          {cel.ListType(objectType), (*subject).stored, false},
		"others":          {cel.ListType(objectType), (*subject).others, true},
		"othersOnNode":    {cel.ListType(objectType), (*subject).othersOnNode, true},
		"related":         {cel.ListType(objectType), (*subject).relatedObjects, true},
		"nodes":           {cel.ListType(objectType), (*subject).nodes, true},
		"unmatchedLabels": {cel.ListType(cel.StringType), (*subject).unmatchedLabels, true},
		"architecture":    {cel.StringType, (*subject).architecture, false},
		"minor":           {cel.IntType, (*subject).minor, false},
	}
)

// subject is an object on its cluster.
type subject struct {
	cluster kube.Reader
	object  *kube.Object
	related *Related
}

// read returns the named inputs, and a digest that is the same wherever they look the same to an expression.
func (s *subject) read(names []string) (map[string]any, [sha256.Size]byte) {
	values, hash := make(map[string]any, len(names)), sha256.New()
	for _, name := range names {
		values[name] = inputs[name].of(s)
		describe(hash, values[name])
	}
	return values, [sha256.Size]byte(hash.Sum(nil))
}

func (s *subject) whole() any { return s.object.WithStatus(nil) }
func (s *subject) spec() any  { return s.object.Spec }
func (s *subject) nodes() any { return s.list(api.Node.APIVersion, api.Node.Name, "") }

func (s *subject) list(apiVersion, name, namespace string) []*kube.Object {
	kind := s.cluster.Lookup(apiVersion, name)
	if kind == nil {
		return nil
	}
	return s.cluster.List(kind, namespace)
}

func (s *subject) siblings() (found []*kube.Object) {
	for _, o := range s.list(s.object.APIVersion, s.object.Kind, s.object.Namespace) {
		if o.Name != s.object.Name {
			found = append(found, o.WithStatus(nil))
		}
	}
	return found
}

// stored is not passing: whoever writes an object hears when that object changes.
func (s *subject) stored() any {
	all := s.list(s.object.APIVersion, s.object.Kind, s.object.Namespace)
	return slices.DeleteFunc(all, func(o *kube.Object) bool { return o.Name != s.object.Name })
}

func (s *subject) others() any { return s.siblings() }

func (s *subject) othersOnNode() any {
	return slices.DeleteFunc(s.siblings(), func(o *kube.Object) bool { return len(s.unmatched(o)) > 0 })
}

func (s *subject) relatedObjects() any {
	all := s.list(s.related.APIVersion, s.related.Kind, s.related.Namespace)
	return slices.DeleteFunc(all, func(o *kube.Object) bool { return s.related.Name != "" && o.Name != s.related.Name })
}

func (s *subject) node() *kube.Object {
	if nodes := s.list(api.Node.APIVersion, api.Node.Name, ""); len(nodes) > 0 {
		return nodes[0]
	}
	return &kube.Object{}
}

type selecting struct {
	NodeSelector map[string]string `json:"nodeSelector"`
}

// unmatched returns the keys of an object's node selector that the node does not meet.
func (s *subject) unmatched(o *kube.Object) []string {
	selector, labels := kube.As[selecting](o.Spec).NodeSelector, s.node().Labels
	return slices.DeleteFunc(kube.Keys(selector), func(key string) bool {
		value, has := labels[key]
		return has && value == selector[key]
	})
}

func (s *subject) unmatchedLabels() any { return s.unmatched(s.object) }

func (s *subject) architecture() any {
	if len(s.unmatched(s.object)) > 0 {
		return ""
	}
	return s.node().Labels["kubernetes.io/arch"]
}

// minor counts on from OpenShift 4.0, with 5.0 beside 4.23. A cluster of no known version is taken for the newest.
func (s *subject) minor() any {
	return int64(cmp.Or(api.Ordinal(api.MinorOn(s.cluster)), math.MaxInt32))
}

type digest [sha256.Size]byte

// describe writes all that view shows of an input. A Part is encoded once for all the SNOs that share it.
func describe(w io.Writer, value any) {
	switch value := value.(type) {
	case *kube.Part:
		sum := kube.Memo(value, func() digest { return sha256.Sum256(value.JSON()) })
		_, _ = w.Write(sum[:]) // a hash takes anything
	case *kube.Object:
		_, _ = fmt.Fprintf(w, "%q %q %q %q %q", value.APIVersion, value.Namespace, value.Name, value.Labels, value.Annotations)
		describe(w, value.Spec)
		describe(w, value.Status)
		describe(w, value.Rest)
	case []*kube.Object:
		describe(w, len(value))
		for _, o := range value {
			describe(w, o)
		}
	default:
		_, _ = fmt.Fprintf(w, "%#v;", value)
	}
}
