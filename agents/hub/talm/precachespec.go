package talm

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/docker/go-units"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/managed"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
)

// overridesMap is the ConfigMap beside a CGU that came before PreCachingConfig, and still counts where that is silent.
const overridesMap = "cluster-group-upgrade-overrides"

// settlePrecaching decides what the clusters are to pull. Once that is valid, no later edit changes it.
func (u *upgrade) settlePrecaching(roots []*kube.Object) error {
	spec, err := u.softwareOf(roots)
	if err != nil {
		return err
	}
	lack := ""
	switch err := u.configure(&spec); {
	case err != nil:
		lack = fmt.Sprint("failed to get PreCachingConfig resource due to ", err)
	case spec.Indexes != nil && spec.Packages == nil:
		lack = "inconsistent precaching configuration: olm index provided, but no packages"
	case spec.Indexes == nil && spec.PlatformImage == "":
		lack = "inconsistent precaching configuration: no software spec provided"
	}
	if lack != "" {
		u.status.Precaching = &api.PrecachingStatus{}
		u.set(api.PrecacheSpecValid, api.False, api.PrecacheSpecIncomplete, "Precaching spec is incomplete: "+lack)
		return nil
	}
	u.status.Precaching = &api.PrecachingStatus{Spec: spec}
	u.set(api.PrecacheSpecValid, api.True, "PrecacheSpecIsWellFormed", "Precaching spec is valid and consistent")
	u.assume(fmt.Sprintf("Pre-caching pulls no image here. Each image is assumed to exist, and each cluster to have the %s GiB that pre-caching asks for.", spec.SpaceRequired))
	return nil
}

// softwareOf reads the policies that need no remediation too. Validation passed those over, so a fault in one fails the pass, and no condition tells.
func (u *upgrade) softwareOf(roots []*kube.Object) (spec api.PrecachingSpec, err error) {
	policies := u.inspectAll(roots)
	for _, policy := range policies {
		if policy.Software.Panic != "" {
			return spec, errPanic
		}
		spec.Indexes = append(spec.Indexes, policy.Software.Indexes...)
		spec.Packages = append(spec.Packages, policy.Software.Packages...)
	}
	platform := managed.PlatformOf(policies...)
	spec.PlatformImage = platform.Image
	switch {
	case platform.Panics || platform.Objection != "" || platform.Templated:
		return spec, errPanic
	case platform.AsksGraph:
		u.assumeOffered(platform)
		spec.PlatformImage = stock.ReleaseImage(platform.Version)
	}
	return spec, nil
}

// configure adds what the CGU's PreCachingConfig, or else the ConfigMap, says.
func (u *upgrade) configure(spec *api.PrecachingSpec) error {
	config := &api.PreCachingConfigSpec{}
	if ref := u.spec.PreCachingConfig; ref.Name != "" && u.Release.PreCachingConfigs {
		o := u.API.Get(api.PreCachingConfig, kube.Key{Namespace: cmp.Or(ref.Namespace, u.cgu.Namespace), Name: ref.Name})
		if o == nil {
			return apierrors.NewNotFound(schema.GroupResource{Group: api.PreCachingConfig.Group, Resource: api.PreCachingConfig.Name}, ref.Name)
		}
		config = kube.As[api.PreCachingConfigSpec](o.Spec)
	}
	var overrides any
	if o := u.API.Get(api.ConfigMap, kube.Key{Namespace: u.cgu.Namespace, Name: overridesMap}); o != nil {
		overrides = o.Field("data")
	}
	spec.Packages = firstGiven(config.Overrides.Packages, strings.Fields(kube.Text(overrides, "operators.packagesAndChannels")), spec.Packages)
	spec.ExcludePatterns = firstGiven(config.ExcludePatterns, strings.Fields(kube.Text(overrides, "excludePrecachePatterns")))
	spec.AdditionalImages = config.AdditionalImages
	space, err := wholeGiB(cmp.Or(config.SpaceRequired, kube.Text(overrides, "precache.spaceRequired"), "35 GiB"))
	spec.SpaceRequired = space
	return err
}

func firstGiven(lists ...[]string) []string {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}

// wholeGiB rounds a size up. Its unit is binary only if it has an i.
func wholeGiB(size string) (string, error) {
	parse := units.FromHumanSize
	if strings.Contains(size, "i") {
		parse = units.RAMInBytes
	}
	bytes, err := parse(size)
	if err != nil {
		return "", err
	}
	return strconv.Itoa(int(math.Ceil(float64(bytes) / units.GiB))), nil
}
