package fakecluster

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Kubernetes' regular expressions would be a twentieth of a run, so each is spared what is known to pass it.

var metadataPath = field.NewPath("metadata")

// goodKeys holds the keys that have passed as those of labels, which is stricter than as those of annotations.
// They come from agents and policies, so there are few.
var goodKeys sync.Map

func validateMetadata(kind *kube.Kind, o, old *kube.Object) field.ErrorList {
	if old != nil && kube.SameText(o.Labels, old.Labels) && kube.SameText(o.Annotations, old.Annotations) &&
		slices.Equal(o.Finalizers, old.Finalizers) && len(o.OwnerReferences) == len(old.OwnerReferences) {
		return nil // what passed before passes again
	}
	meta := o.ObjectMeta
	if allGood(meta.Labels, func(value string) bool { return value == "" || len(value) <= 63 && ordinaryName(value) }) {
		meta.Labels = nil
	}
	if kube.TextSize(meta.Annotations) <= api.MaxAnnotationBytes && allGood(meta.Annotations, func(string) bool { return true }) {
		meta.Annotations = nil
	}
	if old == nil {
		return validation.ValidateObjectMeta(&meta, kind.Namespaced, nameRule(kind), metadataPath)
	}
	return validation.ValidateObjectMetaUpdate(&meta, &old.ObjectMeta, metadataPath)
}

func allGood(entries map[string]string, goodValue func(string) bool) bool {
	for key, value := range entries {
		if _, known := goodKeys.Load(key); !known {
			if content.IsLabelKey(key) != nil {
				return false
			}
			goodKeys.Store(key, true)
		}
		if !goodValue(value) {
			return false
		}
	}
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
	return checkName
}

func checkName(name string, prefix bool) []string {
	if len(name) <= 253 && ordinaryName(name) {
		return nil
	}
	return validation.NameIsDNSSubdomain(name, prefix)
}

// ordinaryName reports whether a name is lower-case words with one hyphen or dot between each two.
func ordinaryName(name string) bool {
	alphanumeric := func(i int) bool {
		return i >= 0 && i < len(name) && (name[i] >= 'a' && name[i] <= 'z' || name[i] >= '0' && name[i] <= '9')
	}
	ordinary := name != ""
	for i := 0; ordinary && i < len(name); i++ {
		ordinary = alphanumeric(i) || (name[i] == '-' || name[i] == '.') && alphanumeric(i-1) && alphanumeric(i+1)
	}
	return ordinary
}
