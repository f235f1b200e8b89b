package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/admission"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/result"
)

// firstObject is an object that SNOs start with, as the user wrote it. No gate sees it, so it is checked here.
type firstObject struct {
	manifest.Manifest
	// stored is set for one that comes from a real cluster, which therefore took it.
	stored bool
}

// firstKey is the same for an object and for the copy that is given a namespace.
type firstKey struct {
	kind, name string
	spec, rest *kube.Part
}

func firstKeyOf(o *kube.Object) firstKey { return firstKey{o.Kind, o.Name, o.Spec, o.Rest} }

// reviewFirstObjects reports the extra manifests and the groups' objects that an SNO's operators object to.
func (l *loader) reviewFirstObjects() {
	written := map[firstKey]firstObject{}
	for _, first := range l.firstObjects {
		written[firstKeyOf(first.Object)] = first
	}
	kinds := stock.Kinds(l.Rules)
	named := map[firstKey]bool{}
	for _, member := range l.shapes() {
		if member.Shape == nil {
			continue
		}
		var cluster *fakecluster.Cluster
		for _, o := range slices.Concat(member.Shape.Manifests, member.Shape.Given) {
			first, found := written[firstKeyOf(o)]
			if found && !named[firstKeyOf(o)] && !first.stored {
				named[firstKeyOf(o)] = true
				l.reviewFirstFields(first.Manifest)
			}
			if !found || !l.Rules.Admission.HasRules(o) {
				continue
			}
			if cluster == nil {
				cluster = l.installed(member, kinds)
			}
			l.reviewFirstRules(first, cluster, installedAs(cluster, member, o))
		}
	}
}

func (l *loader) installed(member *plan.Member, kinds kube.Kinds) *fakecluster.Cluster {
	cluster := fakecluster.New(member.Shape.Kinds(kinds), &clock.Stepped{})
	cluster.Seed(member.Shape.Objects(member.Name, 0)...)
	return cluster
}

// installedAs returns an object with its placeholders filled in, and merged with a stock one of its name.
func installedAs(cluster kube.Reader, member *plan.Member, o *kube.Object) *kube.Object {
	fill := strings.NewReplacer(clusterPlaceholder, member.Name).Replace
	if kind := cluster.Lookup(o.APIVersion, o.Kind); kind != nil {
		if stored := cluster.Get(kind, kube.Key{Namespace: fill(o.Namespace), Name: fill(o.Name)}); stored != nil {
			return stored
		}
	}
	return o
}

func (l *loader) reviewFirstFields(m manifest.Manifest) {
	if fields.OnSNO(m.APIVersion, m.Kind) == nil {
		return
	}
	kind, _ := l.snoSchemaOf(m.APIVersion, m.Kind)
	tree := kube.Without(m.Tree(), "metadata", "status")
	for _, issue := range kind.Check(tree, fields.Reading{Partial: true, Blanks: []string{placeholder}}) {
		switch {
		case issue.Fault == fields.Invalid:
			l.remarkOn(m, issue, true, ", so a real SNO cannot start with it")
		case issue.Fault == fields.Unknown && issue.Grave:
			l.remarkOn(m, issue, true, ", which a real SNO drops ("+issue.Hint+")")
		case issue.Fault == fields.Unknown:
			l.remarkOn(m, issue, false, ", which a real SNO drops unless its release has it")
		}
	}
}

func (l *loader) reviewFirstRules(first firstObject, cluster kube.Reader, o *kube.Object) {
	tell := func(fails bool, after string) {
		l.remark(first.Manifest, remark{
			class: result.ClassRejected, fails: fails && !first.stored, before: "The SNOs start with ", after: after,
			try: "Mend the object. The run keeps it as it is.",
		})
	}
	gate := admission.Gate{Rules: l.Rules.Admission, Cluster: cluster, Doubt: func(_ *kube.Object, sentence string) { tell(false, ". "+sentence) }}
	if err := gate.Validate(kube.Request{Verb: kube.Create}, o); err != nil {
		tell(true, fmt.Sprintf(", which a real one refuses: %.600s", err))
	}
	if objection := l.Rules.Admission.Objection(cluster, o); objection != "" {
		tell(true, fmt.Sprintf(", on which its controller fails: %.600s", objection))
	}
}
