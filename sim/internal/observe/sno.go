package observe

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// SNOChange records a change on an SNO, which sno reads.
func (o *Observer) SNOChange(cluster string, sno kube.Reader, c kube.Change) {
	if c.Kind.Is(api.Event) {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	c = o.outsideChange(cluster, cluster, c)
	o.learnForLogs(c)
	w := o.fleet[cluster]
	w.sno, w.unlooked = sno, true
	if c.Kind.Group != api.PolicyGroup {
		w.lastChange = o.Now()
	}
	o.measure(&w.onSNO, cluster, c)
	o.noteEnforcement(cluster, c)
	o.noteEdit(cluster, c)
	o.noteOLM(c)
	o.noteState(cluster, sno, c)
	if configures := slices.ContainsFunc(tuned.NodeInputs, c.Kind.Is); configures || hasCheckup(c.Kind) {
		o.unchecked[cluster] = o.unchecked[cluster] || configures
	}
}

// noteState follows the cluster's policies, and the objects that say how healthy it is.
func (o *Observer) noteState(cluster string, sno kube.Reader, c kube.Change) {
	o.localRevised(cluster, c)
	switch c.Kind.ID {
	case api.Policy.ID:
		o.stateChange(cluster, history.AtSpoke, c)
		o.notePolicyEnforced(cluster, c.New)
	case api.Node.ID:
		o.healthChange(cluster, c, seeNode)
		o.noteReboot(cluster, sno, c)
	case api.CatalogSource.ID:
		o.healthChange(cluster, c, seeCatalog)
	case api.InstallPlan.ID:
		o.healthChange(cluster, c, seeInstallPlan)
	case api.ClusterVersion.ID, api.ImageBasedUpgrade.ID, api.CSV.ID:
		o.upgradeChange(cluster, c)
	default:
		if row := api.TemplateKindOf(c.Kind.Name); row != nil && row.Is(c.Kind) && stateChanged(c) {
			o.templateChange(cluster, sno, row, c)
		}
	}
}

func (o *Observer) healthChange(cluster string, c kube.Change, see func(*kube.Object) history.Health) {
	if health, differs := altered(c, see); differs {
		health.Object = history.RefOf(c.Latest())
		o.emit(cluster, new(health))
	}
}

func seeNode(node *kube.Object) history.Health {
	if !machine.Failed(node) {
		return history.Health{}
	}
	reason, _, _ := strings.Cut(node.Annotations[api.DaemonReason], "{")
	reason = withoutDigests(reason)
	return history.Health{Trouble: node.Annotations[api.DaemonState], Message: reason[:min(len(reason), 200)]}
}

func seeCatalog(catalog *kube.Object) history.Health {
	if status := kube.As[api.CatalogStatus](catalog.Status); status.Reason == api.CatalogInvalid {
		return history.Health{Trouble: status.Reason, Message: status.Message}
	}
	state := api.CatalogState(catalog)
	if state == api.CatalogReady || state == api.CatalogConnecting {
		return history.Health{}
	}
	return history.Health{Trouble: state, BadImage: state != "" && api.HasBadImage(catalog)}
}

func seeInstallPlan(plan *kube.Object) history.Health {
	status := kube.As[api.PhaseStatus](plan.Status)
	if status.Phase == api.PlanComplete {
		return history.Health{}
	}
	return history.Health{Trouble: strings.TrimSuffix(status.Phase+": "+status.Conditions.Get("Installed").Message, ": ")}
}

// templateChange records the state of all the templates of one Policy together.
func (o *Observer) templateChange(cluster string, sno kube.Reader, row *api.TemplateKind, c kube.Change) {
	parent := c.Latest().Labels[api.ParentPolicyLabel]
	if parent == "" {
		return
	}
	record := &history.Compliance{Policy: parent, Hop: history.AtTemplate, State: history.Gone}
	state := api.Compliant
	for _, kind := range api.TemplateKinds {
		for _, sibling := range api.TemplatesOf(sno, kind.Kind, c.Latest().Namespace, parent) {
			state = api.Worse(state, api.StateOf(sibling))
			record.State = string(state)
		}
	}
	if c.New != nil && api.StateOf(c.Old) != "" {
		_, related := row.Status(c.New.Status)
		record.ObjectChanged = o.fleet[cluster].onSNO.newestOf(sno, related)
	}
	o.emit(cluster, record)
}

// newestOf returns when the last of some objects changed, or zero if the template just measured changed after them.
func (a *activity) newestOf(sno kube.Reader, related []api.RelatedObject) history.Time {
	newest := a.lastChangeOf(sno, related)
	if newest < a.previousChange {
		return 0
	}
	return newest
}

func (a *activity) lastChangeOf(sno kube.Reader, related []api.RelatedObject) (newest history.Time) {
	for _, r := range related {
		if kind := sno.Lookup(r.Object.APIVersion, r.Object.Kind); kind != nil {
			newest = max(newest, a.look(objectID{kind.ID, r.Object.Key()}).changed)
		}
	}
	return newest
}

// noteEdit records a change that takes back the one before it. Policies have their own records.
func (o *Observer) noteEdit(cluster string, c kube.Change) {
	if c.Kind.Group == api.PolicyGroup || alike(c.Old, c.New) {
		return
	}
	a, id := &o.fleet[cluster].onSNO, objectID{c.Kind.ID, c.Latest().Key()}
	u := a.of(id)
	if c.Writer != "" && u.editor != "" && alike(u.beforeEdit, c.New) {
		undone := &history.Undone{Object: history.RefOf(c.Latest()), Writer: c.Writer}
		if u.editor != c.Writer {
			undone.Overruled = u.editor
		}
		o.emit(cluster, undone)
	}
	u.editor, u.beforeEdit, u.edited = c.Writer, c.Old, o.Now()
	o.lastEdit = u.edited
}

// alike reports whether two versions differ in their status at most. nil is an object that does not exist.
func alike(a, b *kube.Object) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.WithStatus(b.Status).SameContent(b)
}
