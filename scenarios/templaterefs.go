package scenarios

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/scenarios/internal/sitegen"
)

// A hub has one SiteConfig operator, and that keeps its templates in its own namespace and in no other.

// operatorHomes are the namespaces whose names a site can be told to have misspelt.
var operatorHomes = []string{clusterinstance.OperatorNamespace, "siteconfig-operator", "multicluster-engine"}

// templateRef is where a site looks for one of the operator's own templates, of which the input has no copy there.
type templateRef struct {
	site      manifest.Manifest
	path      fields.Path
	namespace string
}

// placeSiteOperator decides where the operator runs, and tells of the sites that look for its templates elsewhere.
func (l *loader) placeSiteOperator(in inventory) {
	refs := l.templateRefs(in)
	home, shown := l.shownOperatorHome()
	if !shown {
		home = likelyOperatorHome(refs)
	}
	for _, ref := range refs {
		switch {
		case ref.namespace != home:
			// A run always has the templates in the usual namespace, for built-in sites and SiteConfigs, so it would not show that mistake.
			l.remark(ref.site, remark{
				class: result.ClassReference, fails: ref.namespace == clusterinstance.OperatorNamespace, path: ref.path, try: homeAdvice(ref, home, shown),
				before: fmt.Sprintf("The SiteConfig operator's templates are in the namespace %s, and are sought in %.100q by ", home, ref.namespace), after: ".",
			})
		case !shown && home != clusterinstance.OperatorNamespace:
			l.remark(ref.site, remark{
				path: ref.path, before: fmt.Sprintf("The SiteConfig operator is assumed to run in the namespace %.100q, where its templates are sought by ", home), after: ".",
			})
		}
	}
	if home != clusterinstance.OperatorNamespace {
		l.moveSiteOperator(home, refs)
	}
}

func homeAdvice(ref templateRef, home string, shown bool) string {
	if meant := yamlfile.SlipOf(ref.namespace, append([]string{home}, operatorHomes...)); meant != "" {
		return fmt.Sprintf("Did you mean %q?", meant)
	}
	if shown {
		return "Name the namespace in which the input installs the operator."
	}
	return "Name the operator's namespace in every site. If it does run there, give its MultiClusterHub under policies."
}

// moveSiteOperator gives the hub the operator's configuration in its namespace. A run puts the templates beside that.
func (l *loader) moveSiteOperator(home string, refs []templateRef) {
	if !slices.ContainsFunc(refs, func(ref templateRef) bool { return ref.namespace == home }) {
		return
	}
	configuration := manifest.Manifest{Object: api.ConfigMap.New(home, clusterinstance.OperatorConfiguration)}
	for i := range l.Members {
		if m := &l.Members[i]; m.Instance != nil {
			m.Needs = append(slices.Clip(m.Needs), configuration)
		}
	}
}

func (l *loader) templateRefs(in inventory) (refs []templateRef) {
	for _, m := range l.sites {
		_, converted := m.Annotations[sitegen.Generated]
		if !isSite(m) || shipped(m) || converted {
			continue
		}
		for _, ref := range templateRefsOf(m) {
			if slices.Contains(clusterinstance.OperatorTemplates, ref.Name) && !in.mayHave(place{ref.Kind, ref.Namespace}, ref.Name) {
				refs = append(refs, templateRef{m, slices.Concat(ref.path, fields.Path{"namespace"}), ref.Namespace})
			}
		}
	}
	return refs
}

// shownOperatorHome looks for what installs the operator, and for its configuration.
func (l *loader) shownOperatorHome() (namespace string, shown bool) {
	for _, m := range slices.Concat(l.hubObjects(), l.sites) {
		configures := m.Kind == api.ConfigMap.Name && m.Name == clusterinstance.OperatorConfiguration
		if (configures || m.Kind == "MultiClusterHub") && m.Namespace != "" && m.Namespace != "default" {
			return m.Namespace, true
		}
	}
	return "", false
}

// likelyOperatorHome is the usual namespace if any site names that, and else the plausible one that is named most.
func likelyOperatorHome(refs []templateRef) string {
	home := clusterinstance.OperatorNamespace
	named := map[string]int{}
	for _, ref := range refs {
		if ref.namespace == clusterinstance.OperatorNamespace {
			return ref.namespace
		}
		if !ref.plausible() {
			continue
		}
		named[ref.namespace]++
		if named[ref.namespace] > named[home] {
			home = ref.namespace
		}
	}
	return home
}

// plausible is false for a slip of a known name, and for a namespace in which no one installs an operator.
func (ref templateRef) plausible() bool {
	unfit := []string{"", "default", ref.site.Namespace, kube.Text(ref.site.Spec.Tree(), "clusterName")}
	return !slices.Contains(unfit, ref.namespace) && yamlfile.SlipOf(ref.namespace, operatorHomes) == ""
}
