package siteconfig

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

const waveAnnotation = "siteconfig.open-cluster-management.io/sync-wave"

// Find returns a ConfigMap or a ClusterImageSet, or nil.
type Find func(*kube.Kind, kube.Key) *kube.Object

// manifest is an object that a template gave.
type manifest struct {
	*kube.Object
	// pruned: it is to be deleted, not applied.
	pruned bool
}

// Render returns the objects that a ClusterInstance wants on the hub, in the order in which they go out.
func Render(site *reconcile.Site, instance *kube.Object, find Find) (objects []*kube.Object, err error) {
	manifests, err := render(site, instance, find)
	for _, m := range manifests {
		if !m.pruned {
			objects = append(objects, m.Object)
		}
	}
	return objects, err
}

func render(site *reconcile.Site, instance *kube.Object, find Find) ([]manifest, error) {
	spec := clusterinstance.Of(instance)
	imageSet := find(api.ClusterImageSet, kube.Key{Name: spec.ClusterImageSetNameRef})
	if imageSet == nil {
		return nil, fmt.Errorf("failed to get ClusterImageSet %s: %w", spec.ClusterImageSetNameRef, notFound(api.ClusterImageSet, spec.ClusterImageSetNameRef))
	}
	r := &renderer{site: site, find: find, owner: ownerLabel(instance), data: dataOf(spec, imageSet)}
	if err := r.renderAll(spec.TemplateRefs); err != nil {
		return nil, err
	}
	for _, node := range spec.Nodes {
		r.data.SpecialVars.CurrentNode = node
		if err := r.renderAll(node.TemplateRefs); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(r.manifests, func(a, b manifest) int {
		return cmp.Or(cmp.Compare(wave(a.Object), wave(b.Object)), strings.Compare(a.Kind, b.Kind))
	})
	return r.manifests, nil
}

// renderer gathers the manifests of one ClusterInstance.
type renderer struct {
	site      *reconcile.Site
	find      Find
	owner     string
	data      clusterData
	manifests []manifest
}

func (r *renderer) renderAll(refs []clusterinstance.Ref) error {
	for _, ref := range refs {
		key := kube.Key{Namespace: ref.Namespace, Name: ref.Name}
		configMap := r.find(api.ConfigMap, key)
		if configMap == nil {
			return fmt.Errorf("failed to get ConfigMap %s: %w", key, notFound(api.ConfigMap, ref.Name))
		}
		for _, t := range compile(configMap) {
			if err := r.renderOne(key, t); err != nil {
				return fmt.Errorf("%w (in ConfigMap %s)", err, key)
			}
		}
	}
	return nil
}

func (r *renderer) renderOne(configMap kube.Key, t program) error {
	if t.err != nil {
		return fmt.Errorf("encountered an error parsing template %s: failed to parse template: %s", t.key, t.explain(t.err))
	}
	draws := r.site.Draws.For("siteconfig", r.data.Spec.ClusterName, r.data.SpecialVars.CurrentNode.HostName, configMap.String(), t.key)
	lookup := func(name string) any {
		if fn := tmpl.Repeatable(name, r.site.Now().UTC(), draws); fn != nil {
			return fn
		}
		return tmpl.Site[name]
	}
	text, err := r.site.Templates.Run(t.Program, tmpl.Job{Owner: configMap.String(), Hub: true}, r.site.Now(), &r.data, lookup)
	if err != nil {
		return fmt.Errorf("failed to execute template %s: %s", t.key, t.explain(err))
	}
	if strings.TrimSpace(text) == "" {
		return nil
	}
	o, err := t.objectOf(text)
	if err != nil {
		return err
	}
	r.add(o)
	return nil
}

// add takes an object, unless it is suppressed. Pruning comes before that.
func (r *renderer) add(o *kube.Object) {
	spec, node := &r.data.Spec, &r.data.SpecialVars.CurrentNode
	kind := clusterinstance.KindRef{APIVersion: o.APIVersion, Kind: o.Kind}
	pruned := slices.Contains(spec.PruneManifests, kind) || slices.Contains(node.PruneManifests, kind)
	suppressed := slices.Contains(spec.SuppressedManifests, o.Kind) || slices.Contains(node.SuppressedManifests, o.Kind)
	if suppressed && !pruned {
		return
	}
	o.Labels = kube.Union(extra(node.ExtraLabels, spec.ExtraLabels, o.Kind), o.Labels)
	o.Labels[ownedBy] = r.owner
	o.Annotations = kube.Union(extra(node.ExtraAnnotations, spec.ExtraAnnotations, o.Kind), o.Annotations)
	r.manifests = append(r.manifests, manifest{o, pruned})
}

func extra(ofNode, ofCluster clusterinstance.ByKind, kind string) map[string]string {
	if entries, given := ofNode[kind]; given {
		return entries
	}
	return ofCluster[kind]
}

func ownerLabel(instance *kube.Object) string { return instance.Namespace + "_" + instance.Name }

func wave(o *kube.Object) int {
	number, _ := strconv.Atoi(o.Annotations[waveAnnotation]) // none is wave 0
	return number
}
