package configcases

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Outcome is what became of a case.
type Outcome struct {
	State api.State
	// Messages are the compliance messages, oldest first.
	Messages []string
	// Objects holds each object as Describe gives it, by kind and key.
	Objects map[string]string
}

// Restless reports whether there are more messages than any case needs to settle.
func (o Outcome) Restless() bool { return len(o.Messages) > 14 }

// Message returns the last message.
func (o Outcome) Message() string {
	if len(o.Messages) == 0 {
		return ""
	}
	return o.Messages[len(o.Messages)-1]
}

// Kinds returns the kinds of the cases' objects, given the kinds that a cluster serves.
func Kinds(served kube.Reader) (kinds []*kube.Kind) {
	for _, s := range subjects {
		if kind := served.Lookup(s.apiVersion, s.kind); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// Describe returns the name of the case that an object may belong to, its kind and key, and its
// content less what a server stamps or draws at random.
func Describe(o *kube.Object) (owner, id, content string) {
	owner, _, _ = strings.Cut(strings.TrimPrefix(o.Namespace+"-"+o.Name, "-"), "-")
	tree := kube.Map(kube.OfText(o.JSON()).Tree())
	tree["metadata"] = kube.Without(kube.Map(tree["metadata"]), "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields")
	if o.Kind == "Service" {
		kube.Walk(tree["spec"], hideAllocated)
	}
	return owner, o.Kind + " " + o.Key().String(), yamlfile.Marshal(tree)
}

func hideAllocated(fields map[string]any) {
	for _, key := range [...]string{"clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort"} {
		if fields[key] != nil && fields["clusterIP"] != "None" {
			fields[key] = "allocated"
		}
	}
}

func (c Case) String() string {
	text := yamlfile.Marshal(c.Policy.Tree())
	for _, o := range c.Objects {
		text += "--- " + string(o.JSON()) + "\n"
	}
	return text
}
