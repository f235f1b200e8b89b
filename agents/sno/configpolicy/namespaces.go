package configpolicy

import (
	"fmt"
	"path"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// selection is what a namespaceSelector picked.
type selection struct {
	names []string
	err   error
}

// selectedNamespaces applies the namespaceSelector, once in an evaluation.
func (e *evaluation) selectedNamespaces() ([]string, *outcome) {
	if e.spec.NamespaceSelector.Empty() {
		return nil, nil
	}
	if e.selection == nil {
		e.selection = new(selectAmong(e.list(api.Namespace, ""), e.spec.NamespaceSelector))
	}
	if e.selection.err != nil {
		e.incomplete = true
		return nil, violation("namespaceSelector error", "Error filtering namespaces with provided namespaceSelector: %v", e.selection.err)
	}
	return e.selection.names, nil
}

func selectAmong(namespaces []*kube.Object, s api.NamespaceSelector) (selected selection) {
	selector, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchLabels: s.MatchLabels, MatchExpressions: s.MatchExpressions})
	if err != nil {
		return selection{err: fmt.Errorf("error parsing namespace LabelSelector: %w", err)}
	}
	for _, namespace := range namespaces {
		if namespace.Deleting() && s.TerminatingInclusion == api.Drop || !selector.Matches(labels.Set(namespace.Labels)) {
			continue
		}
		included, err := matchesAny("include", s.Include, namespace.Name)
		if err != nil {
			return selection{err: err}
		}
		if !included && len(s.Include) > 0 {
			continue
		}
		excluded, err := matchesAny("exclude", s.Exclude, namespace.Name)
		if err != nil {
			return selection{err: err}
		}
		if !excluded {
			selected.names = append(selected.names, namespace.Name)
		}
	}
	return selected
}

func matchesAny(field string, patterns []string, name string) (bool, error) {
	for _, pattern := range patterns {
		matched, err := path.Match(pattern, name)
		if err != nil {
			return false, fmt.Errorf("error parsing '%s' pattern '%s': %w", field, pattern, err)
		}
		if matched {
			return true, nil
		}
	}
	return false, nil
}
