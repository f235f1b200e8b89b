package fakecluster

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Kubernetes' regular expressions would be a twentieth of a run, so each is spared what is known to pass it.

const longestLabel, longestName = 63, 253

var blank = &kube.Object{}

var metadataPath = field.NewPath("metadata")

// goodKeys holds the keys that have passed as those of labels, which is stricter than as those of annotations.
// They come from agents and policies, so there are few.
var goodKeys sync.Map

func validateMetadata(kind *kube.Kind, o, old *kube.Object) field.ErrorList {
	before := cmp.Or(old, blank)
	goodLabels := kube.SameText(o.Labels, before.Labels) || allGood(o.Labels, ordinaryValue)
	goodNotes := kube.SameText(o.Annotations, before.Annotations) ||
		kube.TextSize(o.Annotations) <= api.MaxAnnotationBytes && allGood(o.Annotations, func(string) bool { return true })
	goodTies := sameTies(o, before) || !o.Deleting() && ordinaryTies(o)
	if goodLabels && goodNotes && goodTies && (old != nil || ordinaryNewcomer(kind, o)) {
		return nil
	}
	meta := o.ObjectMeta
	if old == nil {
		return validation.ValidateObjectMeta(&meta, kind.Namespaced, nameRule(kind), metadataPath)
	}
	return validation.ValidateObjectMetaUpdate(&meta, &old.ObjectMeta, metadataPath)
}

func sameTies(o, old *kube.Object) bool {
	return slices.Equal(o.Finalizers, old.Finalizers) && slices.EqualFunc(o.OwnerReferences, old.OwnerReferences, alikeOwners)
}

// ordinaryTies reports whether an object has at most one owner, which is named in full, and only finalizers with a domain.
func ordinaryTies(o *kube.Object) bool {
	for _, finalizer := range o.Finalizers {
		if !strings.Contains(finalizer, "/") || !goodKey(finalizer) {
			return false
		}
	}
	if len(o.OwnerReferences) != 1 {
		return len(o.OwnerReferences) == 0
	}
	owner := o.OwnerReferences[0]
	version, err := schema.ParseGroupVersion(owner.APIVersion)
	return err == nil && version.Version != "" && owner.Kind != "" && owner.Kind != api.Event.Name && owner.Name != "" && owner.UID != ""
}

// ordinaryNewcomer reports whether a new object has a plain name, in a plain namespace.
func ordinaryNewcomer(kind *kube.Kind, o *kube.Object) bool {
	placed := kind.Namespaced && ordinaryLabel(o.Namespace) || !kind.Namespaced && o.Namespace == ""
	return placed && o.GenerateName == "" && o.ManagedFields == nil && len(o.Name) <= longestName && ordinaryName(o.Name)
}

func allGood(entries map[string]string, goodValue func(string) bool) bool {
	for key, value := range entries {
		if !goodKey(key) || !goodValue(value) {
			return false
		}
	}
	return true
}

func goodKey(key string) bool {
	if _, known := goodKeys.Load(key); known {
		return true
	}
	if content.IsLabelKey(key) != nil {
		return false
	}
	goodKeys.Store(key, true)
	return true
}

// OpenShift's own servers hold these, and take any name that can be part of a URL's path. In their other kinds, and in
// its kinds that CRDs define, a name is a DNS subdomain.
var segmentNamed = map[string][]string{
	"user.openshift.io":          {"User", "Group", "Identity", "UserIdentityMapping"},
	"oauth.openshift.io":         {"OAuthClient", "OAuthClientAuthorization", "OAuthAccessToken", "OAuthAuthorizeToken", "UserOAuthAccessToken"},
	"authorization.openshift.io": {"Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"},
	"image.openshift.io":         {"Image", "ImageSignature", "ImageStreamImage", "ImageStreamTag", "ImageTag"},
}

func nameRule(kind *kube.Kind) validation.ValidateNameFunc {
	if slices.Contains(segmentNamed[kind.Group], kind.Name) {
		return func(name string, _ bool) []string { return content.IsPathSegmentName(name) }
	}
	return validation.NameIsDNSSubdomain
}

func ordinaryLabel(name string) bool {
	return len(name) <= longestLabel && ordinaryName(name) && !strings.Contains(name, ".")
}

// ordinaryName reports whether a name is lower-case words with one hyphen or dot between each two.
func ordinaryName(name string) bool { return isWords(name, false) }

// ordinaryValue reports whether a label's value is empty, or is such words, with capitals and underscores too.
func ordinaryValue(value string) bool {
	return value == "" || len(value) <= longestLabel && isWords(value, true)
}

func isWords(text string, loosely bool) bool {
	inWord := false
	for _, c := range []byte(text) {
		switch {
		case c >= 'a' && c <= 'z', c >= '0' && c <= '9', loosely && c >= 'A' && c <= 'Z':
			inWord = true
		case inWord && (c == '-' || c == '.' || loosely && c == '_'):
			inWord = false
		default:
			return false
		}
	}
	return inWord
}
