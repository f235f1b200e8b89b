package observe

import (
	"cmp"
	"sync"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// Probe takes the closing look at what reaches an SNO's node, and at its policies: those that do not say Compliant, or all.
// explain compares the SNO with them field by field.
func (o *Observer) Probe(cluster string, sno kube.Reader, all bool, explain func() map[string][]history.Mismatch) {
	o.lookForStrays(cluster, sno)
	o.lookForIgnored(cluster, sno)
	mismatches := sync.OnceValue(explain)
	probed := false
	for _, policy := range sno.List(api.Policy, cluster) {
		probe, compliant := probeTemplates(sno, policy)
		if compliant && !all {
			continue
		}
		for _, details := range kube.As[api.PolicyStatus](policy.Status).Details {
			if len(details.History) > 0 && details.Compliant != api.Compliant {
				probe.Messages = append(probe.Messages, message.Brief(details.History[0].Message))
			}
		}
		probe.Mismatches = mismatches()[policy.Name]
		o.addBringers(sno, probe)
		o.addAuthors(cluster, sno, probe)
		o.Record(cluster, probe)
		probed = true
	}
	o.probeSubscriptions(cluster, sno, probed)
}

// probeTemplates also reports whether the policy and all its templates say Compliant.
func probeTemplates(sno kube.Reader, policy *kube.Object) (probe *history.Probe, compliant bool) {
	probe, compliant = &history.Probe{Policy: policy.Name}, api.StateOf(policy) == api.Compliant
	for _, t := range kube.As[api.PolicySpec](policy.Spec).Templates {
		template, err := t.Object()
		if err != nil {
			continue
		}
		probe.HubError = cmp.Or(probe.HubError, tmpl.Brief(template.Annotations[api.HubTemplatesError]))
		kind := sno.Lookup(template.APIVersion, template.Kind)
		if kind == nil {
			continue
		}
		live := cmp.Or(sno.Get(kind, kube.Key{Namespace: policy.Namespace, Name: template.Name}), sno.Get(kind, kube.Key{Name: template.Name}))
		if live != nil {
			probe.Templates = append(probe.Templates, history.Template{APIVersion: template.APIVersion, Kind: kind.Name, Name: template.Name})
			compliant = compliant && api.StateOf(live) == api.Compliant
		}
	}
	return probe, compliant
}
