package kube

import (
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Admission is what a cluster's operators add to its server. It sees each creation and update, dry runs too,
// and no write of a status. Its methods may run concurrently, and may read the cluster.
type Admission interface {
	// Covers reports whether the others can have anything to say of a kind.
	Covers(kind schema.GroupVersionKind) bool
	// Decode comes before the server's validation, and may prune o in place. old is nil for a creation.
	Decode(r Request, o, old *Object) (warnings []string, err error)
	// Validate comes after it.
	Validate(r Request, o *Object) error
}

// CausePassing marks a refusal that depends on other objects, so that the same request may succeed later.
const CausePassing metav1.CauseType = "Passing"

// UnknownField is a server's warning about a field that it does not know.
func UnknownField(path string) string { return fmt.Sprintf("unknown field %q", path) }

// NotStrict is a server's answer to a strict request that would have had such warnings.
func NotStrict(o *Object, unknown []string) error {
	return Undecodable(o, "strict decoding error: "+strings.Join(unknown, ", "))
}

// Undecodable is a server's answer to a body that it cannot read.
func Undecodable(o *Object, cause string) error {
	version := o.APIVersion[strings.IndexByte(o.APIVersion, '/')+1:]
	return apierrors.NewBadRequest(fmt.Sprintf("%s in version %q cannot be handled as a %s: %s", o.Kind, version, o.Kind, cause))
}
