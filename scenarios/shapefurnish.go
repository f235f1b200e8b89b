package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// furnishing finds a kind and a namespace for each object that an SNO starts with.
type furnishing struct {
	*shaper
	off        stock.Off
	kinds      kube.Kinds
	namespaces map[string]bool
}

func (s *shaper) furnish(settings stock.Settings, manifests, given []manifest.Manifest, imageBased bool) *stock.Install {
	bare := &stock.Shape{Install: &stock.Install{Settings: settings}}
	if manifests == nil && given == nil {
		return bare.Install
	}
	f := furnishing{shaper: s, off: settings.Off, kinds: kube.Copy(bare.Kinds(stock.Kinds(s.Rules))), namespaces: map[string]bool{}}
	all := slices.Clone(bare.Common())
	for _, m := range slices.Concat(manifests, given) {
		all = append(all, m.Object)
	}
	for _, o := range all {
		if api.Namespace.Describes(o.APIVersion, o.Kind) {
			f.namespaces[o.Name] = true
		}
	}
	for _, kind := range api.AllDefined(all) {
		f.kinds[kind.ID.Value()] = kind
	}
	install := &stock.Install{Settings: settings, Admission: s.Rules.Admission}
	for _, m := range manifests {
		// An image's seed may have any operator, and its manifests are applied once that runs.
		if imageBased || f.installable(m) && f.renderable(m, bare.Install) {
			install.Manifests = append(install.Manifests, f.housed(m)...)
		}
	}
	for _, m := range given {
		install.Given = append(install.Given, f.housed(m)...)
	}
	install.Manifests = s.Rules.WithMachineConfigs(install.Manifests)
	install.Given = s.Rules.WithMachineConfigs(install.Given)
	return install
}

const hangs = " A real install does not finish with it."

// renderable tells of a MachineConfig among the extra manifests that a stock pool takes, and cannot render.
func (f *furnishing) renderable(m manifest.Manifest, bare *stock.Install) bool {
	problem := bare.Unrenderable(m.Object)
	if problem != "" {
		f.remark(m, remark{
			class: result.ClassRejected, fails: true, try: "Mend it, or leave it out.",
			before: "Its pool cannot render the extra manifest ", after: fmt.Sprintf(": %.300s.%s", strings.Join(strings.Fields(problem), " "), hangs),
		})
	}
	return problem == ""
}

// installable tells of an extra manifest that an install could not create. A real one waits for it until it times out.
func (f *furnishing) installable(m manifest.Manifest) bool {
	r := remark{class: result.ClassReference, fails: true, after: "." + hangs}
	kind := f.kinds.Lookup(m.APIVersion, m.Kind)
	homeless := kind != nil && kind.Namespaced && m.Namespace != "" && !f.namespaces[m.Namespace]
	switch capability := f.off.OfKind(m.APIVersion, m.Kind); {
	case kind == nil && capability != "":
		r.before = fmt.Sprintf("The site turns the capability %s off, so the SNO does not serve the kind of the extra manifest ", capability)
		r.try = "Enable the capability, or leave the manifest out."
	case kind == nil:
		// A real SNO serves more kinds than the stock one.
		r.class, r.fails = result.ClassUnmodelled, false
		r.before = "The SNO does not serve " + m.APIVersion + " " + m.Kind + " at install, so it does not get the extra manifest "
		r.after = ". If a real one does not either, its install does not finish."
		r.try = "If an operator brings the kind, move the object to a policy. If OpenShift does, give its CRD among the extra manifests."
		if hint := f.misspelt(m); hint != "" {
			r.class, r.fails, r.try = result.ClassReference, true, sentence(hint)
		}
	case homeless && (f.off.OfNamespace(m.Namespace) != "" || !strings.HasPrefix(m.Namespace, "openshift-")):
		r.before = "The SNO has no namespace for the extra manifest "
		r.try = "Add the Namespace to the extra manifests."
	default:
		return true
	}
	f.remark(m, r)
	return false
}

// misspelt returns a hint for a kind that is a slip from one that is served.
func (f *furnishing) misspelt(m manifest.Manifest) string {
	known, ref := refsOf(f.kinds), api.Ref{APIVersion: m.APIVersion, Kind: m.Kind}
	if hint := mistaken(known, ref); strings.HasPrefix(hint, "did you mean") {
		return hint
	}
	return inNearGroup(known, ref)
}

// housed returns an object after the CRD and the namespace that it lacks, or nothing if the SNO cannot hold it.
func (f *furnishing) housed(m manifest.Manifest) (objects []*kube.Object) {
	if f.kinds.Lookup(m.APIVersion, m.Kind) == nil {
		crd := f.definition(m)
		if crd == nil {
			return nil
		}
		f.kinds[api.Defined(crd).ID.Value()] = api.Defined(crd)
		objects = append(objects, crd)
	}
	o := m.Object
	switch namespaced := f.kinds.Lookup(m.APIVersion, m.Kind).Namespaced; {
	case !namespaced && o.Namespace != "":
		o = o.Copy()
		o.Namespace = ""
	case namespaced && o.Namespace == "":
		f.supply(m, "For want of a namespace, ", " went into the namespace default.")
		o = o.Copy()
		o.Namespace = "default"
	case namespaced && !f.namespaces[o.Namespace]:
		f.namespaces[o.Namespace] = true
		namespace := stock.Namespace(o.Namespace)
		f.supply(manifest.Manifest{Object: namespace, At: m.At}, "The SNOs were given ", ", for the objects that they start with.")
		objects = append(objects, namespace)
	}
	return append(objects, o)
}

// definition returns a CRD for an object's kind, which the SNO does not serve yet, or nil.
func (f *furnishing) definition(m manifest.Manifest) *kube.Object {
	group := kube.GroupOf(m.APIVersion)
	if capability := f.off.OfKind(m.APIVersion, m.Kind); capability != "" {
		f.remark(m, remark{
			class: result.ClassReference, try: "Enable the capability, or leave the object out.",
			before: fmt.Sprintf("The capability %s is off, so the SNO does not serve the kind of ", capability), after: ", and starts without it.",
		})
		return nil
	}
	for _, crd := range slices.Concat(f.userCRDs(), f.Rules.AllCRDs()) {
		if kube.NewKinds([]*kube.Kind{api.Defined(crd)}).Lookup(m.APIVersion, m.Kind) != nil {
			f.supply(m, "The SNOs serve from the start the kind of ", ".")
			return crd
		}
	}
	if hint := f.misspelt(m); hint != "" {
		f.problems.Add(m.Locate("kind"), fmt.Sprintf("an SNO has no kind %.100s in %.100s", m.Kind, m.APIVersion), hint)
		return nil
	}
	if !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") {
		f.remark(m, remark{class: result.ClassUnmodelled, before: "Of Kubernetes' own kinds an SNO has only some here, so it starts without ", after: "."})
		return nil
	}
	named := manifest.Manifest{Object: &kube.Object{Kind: m.Kind}, At: m.At}
	f.supply(named, "Nothing provides the kind ", ". The SNOs that start with such objects serve it, with its fields unchecked.")
	return api.Definition(kube.NewKind(m.APIVersion, m.Kind, "", m.Namespace != ""))
}

// userCRDs returns those under crds and among the policies, the winning ones first.
func (s *shaper) userCRDs() []*kube.Object {
	if s.crds == nil {
		s.crds = []*kube.Object{}
		for _, m := range slices.Backward(s.readCRDs()) {
			if api.Defined(m.Object) != nil {
				s.crds = append(s.crds, manifest.Fresh(m.Object))
			}
		}
	}
	return s.crds
}

// turnedOffEverywhere reports whether no SNO of the fleet could have a kind, for want of a capability.
func (l *loader) turnedOffEverywhere(ref api.Ref) bool {
	off := false
	for _, m := range l.shapes() {
		if m.Install == history.Pool {
			continue
		}
		off = m.Shape.Lacks().OfKind(ref.APIVersion, ref.Kind) != ""
		if !off {
			break
		}
	}
	return off
}
