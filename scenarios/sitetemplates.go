package scenarios

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// templateRefsOf returns the templates that a site and its nodes name. Each path leads to the entry.
func templateRefsOf(site manifest.Manifest) (refs []need) {
	add := func(holder any, path ...any) {
		for i, ref := range kube.List(kube.At(holder, "templateRefs")) {
			named := history.Ref{Kind: api.ConfigMap.Name, Namespace: kube.Text(ref, "namespace"), Name: kube.Text(ref, "name")}
			refs = append(refs, need{named, slices.Concat(path, fields.Path{"templateRefs", i})})
		}
	}
	add(site.Spec.Tree(), "spec")
	for i, node := range kube.List(kube.At(site.Spec.Tree(), "nodes")) {
		add(node, "spec", "nodes", i)
	}
	return refs
}

// reviewSiteTemplates names the operator's templates that snosim supplies, and gives the line of any other that the input lacks.
// The run shows the operator's refusal.
func (l *loader) reviewSiteTemplates(site manifest.Manifest, in inventory) {
	for _, ref := range templateRefsOf(site) {
		where := place{ref.Kind, ref.Namespace}
		name := slices.Concat(ref.path, fields.Path{"name"})
		switch {
		case in.mayHave(where, ref.Name):
		case slices.Contains(clusterinstance.OperatorTemplates, ref.Name):
			template := manifest.Manifest{Object: api.ConfigMap.New("", ref.Name), At: site.Locate(name...)}
			l.supply(template, "In the SiteConfig operator's namespace, snosim's own short templates stand in for ", ".")
		default:
			l.remark(site, remark{
				class: result.ClassReference, path: name, try: suggestion(ref.Name, slices.Concat(in[where], clusterinstance.OperatorTemplates)),
				before: fmt.Sprintf("The input has no ConfigMap %.100s/%.100s, which is a template of ", ref.Namespace, ref.Name), after: ".",
			})
		}
	}
}
