package manifest

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Manifest is an object and where the user wrote it.
type Manifest struct {
	*kube.Object
	At yamlfile.Position
	// Inner tells where each object that a policy wants was written.
	Inner map[history.Ref]yamlfile.Position
	// Source is the document as it was written, or nil for an object that was generated.
	Source *yamlfile.Node
	// Unquoted tells where a label or the like was a number or a truth, and has been read as text.
	Unquoted []yamlfile.Position
	// Notes are what the build that made the object assumed or doubted.
	Notes []Note
}

// Note is a sentence about how an object was built.
type Note struct {
	// Class is that of the warning, or empty for an assumption.
	Class        string
	Message, Try string
	At           yamlfile.Position
	// Needs names an entry of the release table. In a release that lacks it, the real build fails.
	Needs string
}

// Ref names the object.
func (m Manifest) Ref() history.Ref {
	return history.Ref{Kind: m.Kind, Namespace: m.Namespace, Name: m.Name}
}

// RefOf names the object of a tree.
func RefOf(tree any) history.Ref {
	return history.Ref{Kind: kube.Text(tree, "kind"), Namespace: kube.Text(tree, "metadata", "namespace"), Name: kube.Text(tree, "metadata", "name")}
}

// Of makes a manifest of a document.
func Of(document *yamlfile.Node) (Manifest, error) {
	if document.Text("apiVersion") == "" || document.Text("kind") == "" {
		return Manifest{}, yamlfile.Problems{{Position: document.Position, Cause: "this is not a Kubernetes object", Hint: headHint(document)}}
	}
	m := Manifest{At: document.Position, Inner: map[history.Ref]yamlfile.Position{}, Source: document, Unquoted: KeepLabels(document)}
	m.noteInner(document)
	var err error
	if m.Object, err = kube.FromTree(kube.Map(document.Tree())); err != nil {
		return Manifest{}, yamlfile.Bad(document.Position, "%v", err)
	}
	return m, nil
}

func headHint(document *yamlfile.Node) string {
	for _, field := range document.Fields {
		if meant := yamlfile.SlipOf(field.Key, []string{"apiVersion", "kind"}); meant != "" {
			return fmt.Sprintf("line %d has %q: did you mean %q?", field.At.Line, field.Key, meant)
		}
	}
	return "it needs apiVersion and kind"
}

func (m Manifest) noteInner(n *yamlfile.Node) {
	for _, item := range n.Items {
		m.noteInner(item)
	}
	for _, field := range n.Fields {
		if v := field.Value; field.Key == "objectDefinition" {
			m.Inner[history.Ref{Kind: v.Text("kind"), Namespace: v.Text("metadata", "namespace"), Name: v.Text("metadata", "name")}] = v.Position
		}
		m.noteInner(field.Value)
	}
}

var textFields = []string{"labels", "annotations", "matchLabels", "matchExpressions", "extraLabels", "extraAnnotations", "nodeLabels", "clusterLabels"}

// KeepLabels makes text of label values and selectors that YAML would read as numbers or truths, and returns
// where those are. It leaves the objects inside a ConfigurationPolicy alone: there, a real cluster is not so kind.
func KeepLabels(n *yamlfile.Node) (unquoted []yamlfile.Position) {
	if n.Text("kind") == "CustomResourceDefinition" {
		n = n.Get("metadata")
	}
	if n == nil {
		return nil
	}
	for _, item := range n.Items {
		unquoted = append(unquoted, KeepLabels(item)...)
	}
	for _, field := range n.Fields {
		switch {
		case field.Key == "object-templates":
		case slices.Contains(textFields, field.Key) && !field.Value.IsScalar():
			unquoted = append(unquoted, keepValues(field.Value)...)
		default:
			unquoted = append(unquoted, KeepLabels(field.Value)...)
		}
	}
	return unquoted
}

// keepValues spares an explicit null, which in a patch removes the label.
func keepValues(n *yamlfile.Node) (unquoted []yamlfile.Position) {
	if n.IsScalar() && n.Value != "null" {
		if _, isText := n.Tree().(string); !isText && !n.IsNull() {
			unquoted = append(unquoted, n.Position)
		}
		n.KeepAsTyped()
	}
	for _, item := range n.Items {
		unquoted = append(unquoted, keepValues(item)...)
	}
	for _, field := range n.Fields {
		if field.Key == "values" && field.Value.IsNull() { // a requirement's list, not a label
			continue
		}
		unquoted = append(unquoted, keepValues(field.Value)...)
	}
	return unquoted
}

// Fresh returns the object without what a server added to it, as in the output of `oc get -o yaml`.
func Fresh(o *kube.Object) *kube.Object {
	fresh := o.Copy()
	fresh.Status, fresh.ObjectMeta = nil, metav1.ObjectMeta{
		Namespace: o.Namespace, Name: o.Name, Labels: o.Labels,
		Annotations: kube.Without(o.Annotations, "kubectl.kubernetes.io/last-applied-configuration"),
	}
	return fresh
}

// Print returns the objects as YAML, less their status.
func Print(manifests []Manifest) string {
	var text strings.Builder
	for _, m := range manifests {
		text.WriteString("---\n" + yamlfile.Marshal(kube.Without(m.Tree(), "status")))
	}
	return text.String()
}

// ArgoGroup is the API group of Argo CD.
const ArgoGroup = "argoproj.io"

// IsApplication reports whether it is an Application or an ApplicationSet of Argo CD.
func (m Manifest) IsApplication() bool {
	return kube.GroupOf(m.APIVersion) == ArgoGroup && (m.Kind == "Application" || m.Kind == "ApplicationSet")
}
