package propagator

import (
	"bytes"
	"encoding/base64"
	"fmt"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// resolution is the making of one replica.
type resolution struct {
	*propagator
	root, replica *kube.Object
	reads         []tmpl.Read
	// transient is a failed request, after which nothing must be written.
	transient error
}

func (r *resolution) read(kind *kube.Kind, key kube.Key) *kube.Object {
	r.reads = append(r.reads, tmpl.Read{Kind: kind, Key: key})
	return r.API.Get(kind, key)
}

// resolve resolves the spec's hub templates in place. One that fails stays as it is, with the
// error in an annotation, and so do those after it.
func (r *resolution) resolve(spec *api.PolicySpec) error {
	if !tmpl.HasHub(r.root.Spec) || r.root.Annotations[api.DisableTemplates] == "true" {
		return nil
	}
	cluster := r.replica.Namespace
	resolver := &tmpl.Resolver{
		Cluster: r.API, Hub: true, Full: r.Release.FullTemplates, Namespace: r.root.Namespace, Cipher: r.cipher,
		Now: r.Now(), Draws: r.Draws.For("hub-template", cluster, r.replica.Name),
		MayRead: func(kind *kube.Kind, name string) bool {
			return r.Release.AnyClusterLookup || kind.Is(api.ManagedCluster) && name == cluster
		},
	}
	if options := spec.HubTemplateOptions; options != nil && options.ServiceAccountName != "" {
		resolver.Namespace = "" // RBAC is not modelled: the account may read everything
	}
	context := r.context()
	for i := range spec.Templates {
		t := &spec.Templates[i]
		if !tmpl.HasHub(t.Definition) {
			continue
		}
		resolved, err := resolver.Resolve(t.Definition, context)
		if err != nil {
			t.Definition = r.markFailed(t.Definition, err)
			break
		}
		t.Definition = r.withIV(resolved)
	}
	for _, missing := range resolver.MissingKeys {
		r.World.Log(reconcile.Note{Cluster: cluster, Topic: reconcile.MissingKey, Policy: r.replica.Name, Object: missing.Object, Field: missing.Key})
	}
	r.reads = append(r.reads, resolver.Reads...)
	return r.transient
}

func annotate(definition *kube.Part, key, value string) *kube.Part {
	return kube.OfTree(kube.MergePatch(definition.Tree(), map[string]any{"metadata": map[string]any{"annotations": map[string]any{key: value}}}))
}

func (r *resolution) markFailed(definition *kube.Part, err error) *kube.Part {
	_, _ = r.API.Create(api.NewEvent(r.Stamp(), api.EventFields{
		InvolvedObject: api.RefTo(r.root), Type: "Warning", Reason: "PolicyPropagation", Source: api.EventSource{Component: r.API.Identity},
		Message: fmt.Sprintf("Failed to resolve templates for cluster %s: %v", r.replica.Namespace, err),
	}))
	return annotate(definition, api.HubTemplatesError, err.Error())
}

func (r *resolution) withIV(definition *kube.Part) *kube.Part {
	if iv := r.replica.Annotations[api.EncryptionIV]; iv != "" {
		return annotate(definition, api.EncryptionIV, iv)
	}
	return definition
}

type usesLabels bool

// context is unnamed because text/template prints its type in errors.
func (r *resolution) context() any {
	cluster := r.replica.Namespace
	if !r.Release.FullTemplates {
		return struct{ ManagedClusterName string }{cluster}
	}
	var labels map[string]string
	if kube.Memo(r.root.Spec, func() usesLabels {
		return usesLabels(bytes.Contains(r.root.Spec.JSON(), []byte("ManagedClusterLabels")))
	}) {
		if o := r.read(api.ManagedCluster, kube.Key{Name: cluster}); o != nil {
			labels = o.Labels
		}
	}
	return struct {
		ManagedClusterName   string
		ManagedClusterLabels map[string]string
		PolicyMetadata       map[string]any
	}{cluster, labels, map[string]any{"name": r.root.Name, "namespace": r.root.Namespace, "labels": r.root.Labels, "annotations": r.root.Annotations}}
}

// cipher makes the cluster's key on first use. Both values come from the seed: they protect nothing here.
func (r *resolution) cipher() (key, iv []byte, err error) {
	const hex = "0123456789abcdef"
	cluster := r.replica.Namespace
	key, iv = []byte(r.Draws.For("key", cluster).Text(hex, 32)), []byte(r.Draws.For("iv", cluster, r.replica.Name).Text(hex, 16))
	secret := api.Secret.New(cluster, api.EncryptionKeySecret)
	secret.Rest = kube.OfTree(map[string]any{"data": map[string]any{"key": base64.StdEncoding.EncodeToString(key)}})
	if err = r.API.Ensure(secret); err != nil {
		r.transient = err
	}
	r.replica.Annotations[api.EncryptionIV] = base64.StdEncoding.EncodeToString(iv)
	return key, iv, err
}
