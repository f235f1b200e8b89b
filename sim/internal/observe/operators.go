package observe

import (
	"slices"
	"strings"
	"time"

	"github.com/blang/semver/v4"

	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
)

// noteOLM keeps the run going until OLM has had the time to answer a change. A policy is met as soon as its
// Subscription exists, long before the operator can fail.
func (o *Observer) noteOLM(c kube.Change) {
	longest := func(hop timing.Hop) time.Duration { return o.plan.Table[hop].Max }
	var takes time.Duration
	switch c.Kind.ID {
	case api.CatalogSource.ID:
		takes = longest(timing.Catalog) + longest(timing.InstallPlan)
	case api.Subscription.ID, api.InstallPlan.ID, api.OperatorGroup.ID:
		takes = longest(timing.InstallPlan)
	case api.CSV.ID:
		takes = longest(timing.InstallPlan)
		if api.PhaseOf(c.New) != api.Succeeded {
			takes = max(takes, longest(timing.OperatorDeploy))
		}
	default:
		return
	}
	o.olmBusy = max(o.olmBusy, o.Now()+history.TimeOf(takes+time.Second))
}

// OLMBusyUntil returns when OLM must have answered the last change to one of its objects.
func (o *Observer) OLMBusyUntil() history.Time {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.olmBusy
}

// addBringers names the operator of each kind that is not served, and of each object that it has yet to make.
func (o *Observer) addBringers(sno kube.Reader, probe *history.Probe) {
	for i := range probe.Mismatches {
		switch m := &probe.Mismatches[i]; m.Problem {
		case history.NotServed:
			m.Package, m.After = o.plan.Rules.Bringer(m.APIVersion, m.Object.Kind)
			m.ServedIn = servedIn(sno, m)
		case history.Missing:
			m.Package, m.After = o.plan.Rules.Awaited(sno, m.Object.Kind)
		}
	}
}

// servedIn returns the apiVersion in which a CRD of the SNO has a mismatch's kind, or "".
func servedIn(sno kube.Reader, m *history.Mismatch) string {
	for _, kind := range api.AllDefined(sno.List(api.CRD, "")) {
		if kind.Describes(m.APIVersion, m.Object.Kind) && sno.Lookup(m.APIVersion, m.Object.Kind) == nil {
			return kind.APIVersion
		}
	}
	return ""
}

// probeSubscriptions records those that are in trouble or still wait, or all.
func (o *Observer) probeSubscriptions(cluster string, sno kube.Reader, all bool) {
	for _, subscription := range sno.List(api.Subscription, "") {
		seen := o.seeSubscription(sno, subscription)
		if !subscription.Live() || !all && seen.Installed != "" && seen.Pending == "" && seen.Reason == "" {
			continue
		}
		for _, group := range sno.List(api.OperatorGroup, subscription.Namespace) {
			name := group.Name
			if group.GenerateName != "" {
				name = group.GenerateName + "…"
			}
			seen.Groups = append(seen.Groups, name)
		}
		for _, crd := range o.plan.Rules.CRDs(seen.Package, seen.Channel) {
			seen.Kinds = append(seen.Kinds, api.Defined(crd).Name)
		}
		seen.Given = !o.wasEdited(cluster, objectID{api.Subscription.ID, subscription.Key()})
		o.addCatalogs(sno, seen)
		o.Record(cluster, seen)
	}
}

func (o *Observer) wasEdited(cluster string, id objectID) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.fleet[cluster].onSNO.look(id).edited != 0
}

func (o *Observer) seeSubscription(sno kube.Reader, subscription *kube.Object) *history.Subscription {
	spec, status := kube.As[api.SubscriptionSpec](subscription.Spec), kube.As[api.SubscriptionStatus](subscription.Status)
	seen := &history.Subscription{
		Object: history.RefOf(subscription), Package: spec.Package, Channel: spec.Channel, StartingCSV: spec.StartingCSV,
		Manual: spec.Approval == api.ManualApproval, Installed: status.InstalledCSV,
		Catalog: history.Ref{Kind: api.CatalogSource.Name, Namespace: spec.SourceNamespace, Name: spec.Source},
		Since:   history.TimeOf(max(0, status.LastUpdated.Sub(o.epoch))),
	}
	if failure := status.Conditions.Get(api.ResolutionFailed); failure.Status == api.True {
		seen.Reason, seen.Message = failure.Reason, failure.Message
	}
	if status.State == api.UpgradePending {
		seen.Pending, seen.Plan = status.CurrentCSV, history.Gone
	}
	inNamespace := func(name string) kube.Key { return kube.Key{Namespace: subscription.Namespace, Name: name} }
	if csv := sno.Get(api.CSV, inNamespace(status.CurrentCSV)); csv != nil {
		seen.Assumed = csv.Annotations[api.AssumedAnnotation] != ""
	}
	if plan := sno.Get(api.InstallPlan, inNamespace(status.InstallPlanRef.Name)); plan != nil && seen.Pending != "" {
		seen.Plan = api.PhaseOf(plan)
		seen.Assumed = slices.ContainsFunc(kube.As[api.InstallPlanStatus](plan.Status).BundleLookups, func(l api.BundleLookup) bool {
			return l.CSV == seen.Pending && l.Image == api.AssumedBundle
		})
	}
	if installed := sno.Get(api.CSV, inNamespace(status.InstalledCSV)); installed != nil && seen.Pending != "" {
		allowed := listedBeside(sno, installed.Name)
		later := slices.ContainsFunc(allowed, func(csv string) bool { return mayBeLater(csv, installed.Name) })
		named := installed.Name == spec.StartingCSV || allowed != nil
		seen.Pinned = named && !later && staysWith(spec, installed)
		seen.ListsLater = later && !slices.Contains(allowed, seen.Pending)
	}
	return seen
}

// listedBeside returns the versions of the OperatorPolicies that list a CSV, or start from it.
func listedBeside(sno kube.Reader, csv string) (all []string) {
	for _, policy := range sno.List(api.OperatorPolicy, "") {
		spec := kube.As[api.OperatorPolicySpec](policy.Spec)
		listed := api.ListedCSVs(spec.Versions)
		lists := slices.ContainsFunc(spec.Versions, func(entry string) bool { return strings.Contains(entry, csv) }) // a template may hold it
		if lists || kube.Text(spec.Subscription.Tree(), "startingCSV") == csv {
			all = append(all, listed...)
		}
	}
	return all
}

// mayBeLater takes a name that shows no version, beside one that does, for a slip.
func mayBeLater(listed, installed string) bool {
	version, has := operators.VersionIn(listed), operators.VersionIn(installed)
	unreadable := version.EQ(semver.Version{}) && !strings.ContainsAny(listed, "{} ") // those are pieces of a template
	return version.GT(has) || unreadable && version.NE(has)
}

// staysWith reports whether a Subscription has the channel and the catalog that its CSV came from.
func staysWith(spec *api.SubscriptionSpec, installed *kube.Object) bool {
	from := api.OriginOf(installed)
	return from == api.Origin{} || from.Source == spec.Catalog().String() && (spec.Channel == "" || from.Channel == spec.Channel)
}

// addCatalogs tells what there is to subscribe to, where a resolution failed.
func (o *Observer) addCatalogs(sno kube.Reader, seen *history.Subscription) {
	if seen.Reason == "" {
		return
	}
	for _, source := range sno.List(api.CatalogSource, "") {
		seen.Catalogs = append(seen.Catalogs, history.RefOf(source))
		if history.RefOf(source) != seen.Catalog {
			continue
		}
		seen.Invalid = kube.As[api.CatalogStatus](source.Status).Message
		image := kube.As[api.CatalogSpec](source.Spec).Image
		if p := o.plan.Rules.Offer(source.Name, image, seen.Package).Package; p != nil {
			seen.Offered = p.ChannelNames()
		} else if nearest := operators.NearestPackage(seen.Package, o.plan.Rules.Offered(source.Name, image)); nearest != "" {
			seen.Offered = []string{nearest}
		}
	}
}

// seeCSV blames the namespace's newest OperatorGroup for a failure that is about those.
func seeCSV(sno kube.Reader, csv *kube.Object) history.Unhealthy {
	status := kube.As[api.PhaseStatus](csv.Status)
	if status.Phase != "Failed" || csv.Labels[api.CopiedFrom] != "" {
		return history.Unhealthy{}
	}
	seen := history.Unhealthy{State: status.Phase, Reason: status.Reason, Message: status.Message}
	var newest *kube.Object
	for _, group := range sno.List(api.OperatorGroup, csv.Namespace) {
		if newest == nil || !group.CreationTimestamp.Before(&newest.CreationTimestamp) {
			newest = group
		}
	}
	if newest != nil && (strings.Contains(status.Reason, api.OperatorGroup.Name) || status.Reason == "NoTargetNamespaces") {
		seen.Culprit = history.RefOf(newest)
		if newest.GenerateName != "" { // its name differs by cluster, and its policy gives none
			seen.Culprit.Name = ""
		}
	}
	return seen
}
