package scenarios

import (
	"fmt"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// reviewMembers checks each of the user's sites once, as the cluster that it gives.
func (l *loader) reviewMembers() {
	selected, had := l.labelsSelected(), l.labelsInUse()
	var last *writtenSite
	for i := range l.Members {
		m := &l.Members[i]
		site := l.siteOf[m.Name]
		if site == nil || site == last || shipped(site.Manifest) {
			continue
		}
		last = site
		l.reviewSiteLabels(site.Manifest, m.Labels, selected, had)
		if m.Shape != nil {
			l.reviewInstalled(site.Manifest, m)
		}
	}
}

// labelsSelected returns the labels that the hub's selectors name.
func (l *loader) labelsSelected() labelsInUse {
	selected := labelsInUse{}
	for _, m := range l.hubObjects() {
		for _, s := range selectorsOf(m) {
			for _, term := range s.terms {
				for _, value := range append([]string{""}, term.Values...) {
					selected.add(map[string]string{term.Key: value})
				}
			}
		}
	}
	return selected
}

// reviewSiteLabels tells of a label that nothing selects, and that is a slip of one which is selected and other clusters have.
// Such a site misses policies in silence. If no cluster has the right one, the selector is told of.
func (l *loader) reviewSiteLabels(site manifest.Manifest, own map[string]string, selected, had labelsInUse) {
	for _, key := range kube.Keys(own) {
		written, meant := key, ""
		switch values, isSelected := selected[key]; {
		case !isSelected:
			meant = yamlfile.SlipOf(key, kube.Keys(selected))
			_, hasBoth := own[meant]
			if hasBoth || had[meant] == nil || hasDigit(key) && hasDigit(meant) && !yamlfile.SameDigits(key, meant) {
				continue
			}
		case !values[own[key]]:
			value := slipInLetters(own[key], values)
			if value == "" || !had[key][value] {
				continue
			}
			written, meant = key+"="+own[key], key+"="+value
		default:
			continue
		}
		l.remark(site, remark{
			class: result.ClassReference, path: fields.Path{"spec", "extraLabels", api.ManagedCluster.Name, key}, try: fmt.Sprintf("Did you mean %s?", meant),
			before: fmt.Sprintf("Nothing selects the label %.200s of ", written), after: ", which is nearly one that is selected.",
		})
	}
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
