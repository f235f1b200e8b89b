package operatorpolicy

import (
	"slices"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// reach is how far a pass may go.
type reach int

const (
	reading reach = iota // it asks no server
	trying               // it makes dry runs
	acting               // it writes, if the policy enforces
)

// pass is one evaluation of one OperatorPolicy.
type pass struct {
	report
	api    *kube.Client
	site   *reconcile.Site
	policy *kube.Object
	reach  reach
	// enforced is what the policy says, which decides what it wants even of a pass that may not write.
	enforced, forbids bool

	// want is what the spec comes to. Its objects are nil where the spec is invalid.
	want wanted
	// offer is the package's PackageManifest, or nil.
	offer *api.PackageStatus
	// subscription is the live one as the policy would have it, else the wanted one. plan and csv are its own, or nil.
	subscription, plan, csv *kube.Object
	// rivals are the other enforced policies for the same Subscription.
	rivals []*kube.Object

	templates *tmpl.Resolver
	reads     []tmpl.Read
	wrote     bool
}

func newPass(c *kube.Client, site *reconcile.Site, policy *kube.Object, reach reach) *pass {
	spec := kube.As[api.OperatorPolicySpec](policy.Spec)
	return &pass{
		report: newReport(policy, site.Now()), api: c, site: site, policy: policy, reach: reach,
		enforced: api.Enforces(spec.RemediationAction), forbids: spec.ComplianceType.Is(api.MustNotHave),
	}
}

// run makes the checks and closes the report. After an error, the later conditions are as the last pass left them.
func (p *pass) run() error {
	err := p.check()
	if p.templates != nil {
		p.reads = append(p.reads, p.templates.Reads...)
	}
	p.close()
	return err
}

func (p *pass) check() error {
	if p.hasHubTemplates() {
		p.note(invalid("the governance-standalone-hub-templating addon must be enabled to resolve hub templates on the managed cluster"))
		return nil
	}
	if err := p.validate(); err != nil {
		return err
	}
	steps := []func() error{
		p.checkGroupAndSubscription, p.checkPlan, p.checkCSV, p.checkDeprecations, p.checkMinorChannels, p.checkCRDs, p.checkDeployments, p.checkCatalog,
	}
	p.csv = p.copiedCSV()
	if p.csv != nil {
		p.subscription = p.want.subscription
		steps = []func() error{p.checkCopy, p.checkDeprecations, p.checkMinorChannels, p.dropOwnSubscription}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) checkGroupAndSubscription() error {
	groupIsRight, err := p.checkGroup()
	if err != nil {
		return err
	}
	return p.checkSubscription(groupIsRight)
}

// acts reports whether the pass mends what it finds.
func (p *pass) acts() bool { return p.enforced && p.reach == acting }

// get and list also watch what they read.
func (p *pass) get(kind *kube.Kind, key kube.Key) *kube.Object {
	p.reads = append(p.reads, tmpl.Read{Kind: kind, Key: key})
	return p.api.Get(kind, key)
}

func (p *pass) list(kind *kube.Kind, namespace string) []*kube.Object {
	p.reads = append(p.reads, tmpl.Read{Kind: kind, Key: kube.Key{Namespace: namespace}})
	return p.api.List(kind, namespace)
}

// components returns the objects that OLM has labelled as the operator's.
func (p *pass) components(kind *kube.Kind, namespace string) []*kube.Object {
	label := api.ComponentLabel(p.subscription.Name, p.subscription.Namespace)
	return slices.DeleteFunc(p.list(kind, namespace), func(o *kube.Object) bool {
		_, labelled := o.Labels[label]
		return !labelled
	})
}

func (p *pass) write(verb kube.Verb, o *kube.Object) (*kube.Object, error) {
	stored, err := p.api.Do(kube.Request{Verb: verb, Object: o})
	p.wrote = p.wrote || err == nil
	return stored, err
}

// mend notes a fault and, under enforce, makes the write that mends it. It returns the stored object, or nil if it wrote none.
func (p *pass) mend(fault finding, verb kube.Verb, o *kube.Object) (*kube.Object, error) {
	isNews := p.note(fault)
	if !p.acts() {
		return nil, nil
	}
	if verb == kube.Create && p.api.Get(api.Namespace, kube.Key{Name: o.Namespace}) == nil {
		if err := p.api.Ensure(api.Namespace.New("", o.Namespace)); err != nil {
			return nil, err
		}
	}
	stored, err := p.write(verb, o)
	if err != nil {
		return nil, err
	}
	if isNews {
		p.announce()
	}
	if verb == kube.Create {
		p.note(created(stored))
	} else {
		p.note(updated(stored))
	}
	return stored, nil
}
