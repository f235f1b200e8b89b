package propagator

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"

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
}

func (r *resolution) read(kind *kube.Kind, key kube.Key) *kube.Object {
	r.reads = append(r.reads, tmpl.Read{Kind: kind, Key: key})
	return r.API.Get(kind, key)
}

// resolve resolves the spec's hub templates in place. One that fails stays as it is, with the
// error in an annotation, and so do those after it.
func (r *resolution) resolve(spec *api.PolicySpec) error {
	if !tmpl.HasHub(r.root.Spec) || r.lacksAccount(spec) {
		return nil
	}
	if disabled, _ := strconv.ParseBool(r.root.Annotations[api.DisableTemplates]); disabled {
		return nil
	}
	resolver, context := r.resolver(spec), r.context()
	for i := range spec.Templates {
		t := &spec.Templates[i]
		if !tmpl.HasHub(t.Definition) {
			continue
		}
		// Encryption stays on for the later templates, but only one that asks for it is told the vector.
		encrypts := tmpl.Encrypts(t.Definition)
		if encrypts && resolver.Cipher == nil {
			key, iv, err := r.cipher()
			if err != nil {
				return err
			}
			resolver.Cipher = func() ([]byte, []byte, error) { return key, iv, nil }
		}
		resolved, err := resolver.Resolve(t.Definition, context)
		if err != nil {
			t.Definition = r.markFailed(t.Definition, err)
			break
		}
		t.Definition = resolved
		if encrypts {
			t.Definition = annotate(resolved, api.EncryptionIV, r.replica.Annotations[api.EncryptionIV])
		}
	}
	resolver.Absences = slices.DeleteFunc(resolver.Absences, r.awaitsDetection)
	r.NoteTemplates(r.replica.Namespace, r.replica.Name, resolver)
	if account := accountOf(spec); account != "" && len(resolver.Reads) > 0 {
		sentence := fmt.Sprintf("ServiceAccount %s/%s is taken to be allowed all that hub templates read as it: no Role is checked.", r.root.Namespace, account)
		r.World.Log(reconcile.Note{Topic: reconcile.Assumed, Object: sentence})
	}
	r.reads = append(r.reads, resolver.Reads...)
	return nil
}

// awaitsDetection reports whether a template missed a label that the hub has yet to detect. It is resolved again once that has.
func (r *resolution) awaitsDetection(absence tmpl.Absence) bool {
	cluster := r.API.Get(api.ManagedCluster, kube.Key{Name: r.replica.Namespace})
	return cluster != nil && cluster.Labels["clusterID"] == "" && detectedLabel.MatchString(absence.Read)
}

var detectedLabel = regexp.MustCompile(`\b(clusterID|openshiftVersion)\b`)

func accountOf(spec *api.PolicySpec) string {
	if spec.HubTemplateOptions == nil {
		return ""
	}
	return spec.HubTemplateOptions.ServiceAccountName
}

// lacksAccount reports whether the account to resolve as is missing, and then says so on each hub template.
func (r *resolution) lacksAccount(spec *api.PolicySpec) bool {
	account := kube.Key{Namespace: r.root.Namespace, Name: accountOf(spec)}
	if account.Name == "" || r.read(api.ServiceAccount, account) != nil {
		return false
	}
	problem := fmt.Sprintf("the service account in hubTemplateOptions.serviceAccountName (%s) does not exist", account)
	for i := range spec.Templates {
		if t := &spec.Templates[i]; tmpl.HasHub(t.Definition) {
			t.Definition = annotate(t.Definition, api.HubTemplatesError, problem)
		}
	}
	return true
}

func (r *resolution) resolver(spec *api.PolicySpec) *tmpl.Resolver {
	cluster := r.replica.Namespace
	resolver := &tmpl.Resolver{
		Cluster: r.API, Hub: true, Full: r.Release.FullTemplates, Namespace: r.root.Namespace,
		Now: r.Now(), Draws: r.Draws.For("hub-template", cluster, r.replica.Name),
		Shared: r.Templates, Policy: r.replica.Name, For: cluster,
		MayRead: func(kind *kube.Kind, name string) bool {
			return r.Release.AnyClusterLookup || kind.Is(api.ManagedCluster) && name == cluster
		},
	}
	if accountOf(spec) != "" {
		resolver.Namespace = "" // RBAC is not modelled: the account may read everything
	}
	return resolver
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
	r.replica.Annotations[api.EncryptionIV] = base64.StdEncoding.EncodeToString(iv)
	return key, iv, r.API.Ensure(secret)
}
