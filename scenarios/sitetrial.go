package scenarios

import (
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
)

// trySites refuses what a hub would refuse of the sites' labels and of their needs, before any cluster arrives.
func (l *loader) trySites() {
	for _, site := range l.takenSites() {
		l.checkLabelsAreText(site)
	}
	hub := fakecluster.New(l.hubKinds(), &clock.Stepped{})
	tried := map[yamlfile.Position]bool{}
	for i := range l.Members {
		m := &l.Members[i]
		if m.Group.Sites.Text == "" && i > 0 && l.Members[i-1].Group == m.Group {
			continue // the first copy of a pattern stands for all
		}
		for _, n := range m.Needs {
			if n.Kind == api.ClusterImageSet.Name && tried[n.At] {
				continue
			}
			tried[n.At] = true
			l.tryNeed(hub, n)
		}
	}
}

func (l *loader) tryNeed(hub *fakecluster.Cluster, m manifest.Manifest) {
	if !l.checkHubObject(m, m.Written(), fields.Reading{}) || hub.Lookup(m.APIVersion, m.Kind) == nil {
		return
	}
	if m.Namespace != "" {
		_, _ = hub.Handle(kube.Request{Verb: kube.Create, Object: api.Namespace.New("", m.Namespace)}) // it may be there, and else the next request says why not
	}
	_, err := hub.Handle(kube.Request{Verb: kube.Create, Object: m.Object})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		l.problems.Add(m.At, fmt.Sprintf("the hub refuses %s: %s", m.Ref(), l.Scrub.Replace(err.Error())), "")
	}
}

// textMaps are the fields of a cluster or a node whose values its schema wants as text.
var textMaps = []string{"extraLabels", "extraAnnotations", "nodeLabels"}

// checkLabelsAreText refuses a number or a truth among a ClusterInstance's labels. Reading has made text of
// it, and a line may hold several labels, so the file is read again to tell which.
func (l *loader) checkLabelsAreText(site manifest.Manifest) {
	if site.Unquoted == nil {
		return
	}
	documents, _ := files.Documents(site.Unquoted[0].File) // it was just read
	var visit func(n *yamlfile.Node, within string)
	visit = func(n *yamlfile.Node, within string) {
		for _, item := range n.Items {
			visit(item, within)
		}
		for _, field := range n.Fields {
			_, isText := field.Value.Tree().(string)
			switch {
			case within == "" && slices.Contains(textMaps, field.Key):
				visit(field.Value, field.Key)
			case !field.Value.IsScalar():
				visit(field.Value, within)
			case within != "" && !isText && slices.Contains(site.Unquoted, field.Value.Position):
				cause := fmt.Sprintf("the hub refuses %s: in %s, the value of %.100s must be text", site.Ref(), within, field.Key)
				l.problems.Add(field.At, cause, fmt.Sprintf("write %q, in quotes", field.Value.Value))
			}
		}
	}
	for _, document := range documents {
		visit(document, "")
	}
}

// siteSecrets returns the Secrets among the sites, with those that are extra manifests.
func (l *loader) siteSecrets() (trees []any) {
	for _, m := range slices.Concat(l.sites, l.Manifests) {
		switch m.Kind {
		case api.Secret.Name:
			trees = append(trees, m.Tree())
		case api.ConfigMap.Name:
			trees = append(trees, secretsIn(kube.Map(m.Field("data")))...)
		}
	}
	return trees
}

func secretsIn(data map[string]any) (trees []any) {
	for _, key := range kube.Keys(data) {
		text := kube.Text(data, key)
		if !strings.Contains(text, api.Secret.Name) {
			continue
		}
		documents, _ := yamlfile.Parse(key, []byte(text)) // text that is no YAML holds no object
		for _, document := range documents {
			trees = append(trees, document.Tree())
		}
	}
	return trees
}
