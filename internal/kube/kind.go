package kube

import (
	"hash/crc32"
	"slices"
	"strings"
	"unique"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// KindID is equal for every description of one group and kind.
type KindID = unique.Handle[schema.GroupKind]

// Kind describes a kind that a cluster serves. Make one with NewKind.
type Kind struct {
	ID KindID
	// Bit is one bit that depends on the name alone. A set of kinds ORs them, to rule most others out at once.
	Bit                  uint64
	Group, Name, Plural  string
	Version, APIVersion  string
	OtherVersions        []string
	Namespaced, Builtin  bool
	HasStatusSubresource bool
	// Fields, when set, are the only fields kept at the top level beside spec and status, and SpecShape
	// those kept in the spec. Others are pruned, or refused under strict validation.
	Fields    []string
	SpecShape Shape
	// Definition is the spec of the CRD that brought the kind, if one did.
	Definition *Part
}

// NewKind describes a kind that has a status subresource. An empty plural is guessed.
func NewKind(apiVersion, name, plural string, namespaced bool) *Kind {
	gvk := schema.FromAPIVersionAndKind(apiVersion, name)
	if plural == "" {
		guess, _ := meta.UnsafeGuessKindToResource(gvk)
		plural = guess.Resource
	}
	return &Kind{
		ID: unique.Make(gvk.GroupKind()), Bit: 1 << (crc32.ChecksumIEEE([]byte(name)) % 64), Group: gvk.Group, Version: gvk.Version, APIVersion: apiVersion,
		Name: name, Plural: plural, Namespaced: namespaced, HasStatusSubresource: true,
	}
}

// Is reports whether both describe the same group and kind.
func (k *Kind) Is(other *Kind) bool { return k.ID == other.ID }

// Describes reports whether an object's apiVersion and kind name this kind, in any version.
func (k *Kind) Describes(apiVersion, name string) bool {
	return k.Name == name && k.Group == GroupOf(apiVersion)
}

// Resource returns the name that the API server uses in errors.
func (k *Kind) Resource() schema.GroupResource {
	return schema.GroupResource{Group: k.Group, Resource: k.Plural}
}

// New returns an empty object of the kind.
func (k *Kind) New(namespace, name string) *Object {
	o := &Object{APIVersion: k.APIVersion, Kind: k.Name}
	o.Namespace, o.Name = namespace, name
	return o
}

// GroupOf returns the group of an apiVersion.
func GroupOf(apiVersion string) string {
	return apiVersion[:max(0, strings.IndexByte(apiVersion, '/'))]
}

// Kinds is a cluster's discovery information.
type Kinds map[schema.GroupKind]*Kind

// NewKinds collects kinds; of two with one name the later wins.
func NewKinds(lists ...[]*Kind) Kinds {
	kinds := Kinds{}
	for _, kind := range slices.Concat(lists...) {
		kinds[kind.ID.Value()] = kind
	}
	return kinds
}

// Lookup returns the kind if it is served in that version, and otherwise nil.
func (ks Kinds) Lookup(apiVersion, name string) *Kind {
	kind := ks[schema.GroupKind{Group: GroupOf(apiVersion), Kind: name}]
	version := apiVersion[strings.IndexByte(apiVersion, '/')+1:]
	if kind == nil || kind.APIVersion != apiVersion && !slices.Contains(kind.OtherVersions, version) {
		return nil
	}
	return kind
}
