package sim

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/stockhub"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/sim/internal/timeline"
)

// stockHub gives a hub of snosim's own what a real one has before its user comes. These writes are not counted.
func (r *run) stockHub() error {
	if r.hub.external != nil {
		return nil
	}
	given := map[history.Ref]*kube.Object{}
	for _, m := range r.Manifests {
		given[m.Ref()] = m.Object
	}
	// The user's copy of one of these is created in its place, so that it is no edit.
	objects := slices.DeleteFunc(stockhub.Common(), func(o *kube.Object) bool { return o.Kind != api.Namespace.Name && given[history.RefOf(o)] != nil })
	objects = append(objects, r.sharedBootstrap()...)
	local := r.hub.local
	if local != nil {
		objects = append(objects, local.stock()...)
	}
	admin := &kube.Client{Reader: r.hub, Identity: hosted.Admin, Handler: r.hub.Handle}
	for _, o := range objects {
		if err := putStock(admin, o, given[history.RefOf(o)]); err != nil {
			return fmt.Errorf("giving the hub its stock %s: %w", history.RefOf(o), err)
		}
	}
	if local != nil {
		local.start()
	}
	return nil
}

// putStock creates an object with its status. A namespace gets the labels of the user's own copy, which would be passed over later.
func putStock(admin *kube.Client, o, own *kube.Object) error {
	fresh := manifest.Fresh(o)
	isNamespace := o.Kind == api.Namespace.Name
	if isNamespace && own != nil {
		fresh = fresh.WithLabels(own.Labels).WithAnnotations(own.Annotations)
	}
	if fresh.Namespace != "" {
		if err := admin.Ensure(api.Namespace.New("", fresh.Namespace)); err != nil {
			return err
		}
	}
	stored, err := admin.Apply(fresh)
	if err == nil && o.Status != nil && !isNamespace {
		_, err = admin.Patch(stored, map[string]any{"status": o.Status.Tree()})
	}
	return err
}

// stock returns what the hub lacks of an OpenShift cluster with ACM on it, namespaces first.
// What the cluster was installed with wins over ACM's stock.
func (l *localCluster) stock() []*kube.Object {
	var installed []*kube.Object
	for _, kind := range l.annex.Stored() {
		if l.whole.OnServer(kind) {
			installed = append(installed, l.annex.List(kind, "")...)
		}
	}
	var objects []*kube.Object
	for _, o := range stockhub.Installed(string(l.run.Release), l.namedObjects()) {
		// The user's CRD of a kind may not serve this version.
		if kind := l.annex.Lookup(o.APIVersion, o.Kind); kind != nil && l.annex.Get(kind, o.Key()) == nil {
			objects = append(objects, o)
		}
	}
	objects = slices.Concat(objects, timeline.LocalCluster(l.Member), installed)
	isOther := func(o *kube.Object) bool { return o.Kind != api.Namespace.Name }
	namespaces := slices.DeleteFunc(slices.Clone(objects), isOther)
	return append(namespaces, slices.DeleteFunc(objects, func(o *kube.Object) bool { return !isOther(o) })...)
}

var established = kube.Of(api.ConditionsStatus{Conditions: api.Conditions{}.Set(0, "Established", api.True, "InitialNamesAccepted", "")})

// define gives the annex the CRDs of the hub's kinds, which policies ask for to tell a hub. Those of ACM's own make it serve them.
func (l *localCluster) define() {
	for _, crd := range api.Definitions(slices.Concat(api.HubCustom, stockhub.Kinds()), l.run.HubCRDs) {
		ofOpenShift := l.fleet.kinds[api.Defined(crd).ID.Value()] != nil && !l.whole.OnServer(api.Defined(crd))
		if ofOpenShift {
			continue
		}
		crd = crd.WithStatus(established)
		crd.UID, crd.ResourceVersion = types.UID("stock-"+crd.Name), "1"
		l.annex.Seed(crd)
	}
}

// namedObjects returns the objects that the cluster was installed with, that the hub is given, and that policies want by name.
func (l *localCluster) namedObjects() (objects []*kube.Object) {
	for _, kind := range l.annex.Stored() {
		objects = append(objects, l.annex.List(kind, "")...)
	}
	var wanted []*kube.Object
	for _, m := range l.run.Manifests {
		objects = append(objects, m.Object)
		if !api.Policy.Describes(m.APIVersion, m.Kind) {
			continue
		}
		for _, t := range api.Wanted(m.Object) {
			o, err := kube.FromTree(kube.Map(t.Definition.Tree()))
			if err == nil && !t.ComplianceType.Is(api.MustNotHave) && validation.IsDNS1123Subdomain(o.Name) == nil {
				wanted = append(wanted, o)
			}
		}
	}
	return append(objects, wanted...)
}
