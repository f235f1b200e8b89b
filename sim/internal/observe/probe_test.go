package observe

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

func template(kind *kube.Kind, metadata string) string {
	return "{objectDefinition: {apiVersion: " + kind.APIVersion + ", kind: " + kind.Name + ", metadata: {" + metadata + "}}}"
}

func holding(templates ...string) string {
	return "spec: {policy-templates: [" + strings.Join(templates, ", ") + "]}"
}

// probe returns how often it was asked for the mismatches.
func (r *rig) probe(all bool, mismatches map[string][]history.Mismatch) (asked int) {
	r.Flush()
	r.Probe("sno1", r.sno, all, func() map[string][]history.Mismatch {
		asked++
		return mismatches
	})
	return asked
}

func TestTheProbePassesOverWhatIsCompliantThroughout(t *testing.T) {
	r := newRig(t)
	spec := holding(template(api.ConfigurationPolicy, "name: c"), template(samplePolicy, "name: s"),
		template(api.ConfigurationPolicy, "name: absent"), template(api.CGU, "name: unserved"), "{objectDefinition: {}}")
	put := func(policy, first, second string) {
		r.sno.put(api.Policy, "sno1/ztp.a", spec, status("compliant: "+policy))
		r.sno.put(api.ConfigurationPolicy, "sno1/c", status("compliant: "+first))
		r.sno.put(samplePolicy, "s", status("compliant: "+second))
	}
	probe := history.Probe{Policy: "ztp.a", OnlyInformed: true, Templates: []history.Template{
		{APIVersion: "policy.open-cluster-management.io/v1", Kind: "ConfigurationPolicy", Name: "c"}, {APIVersion: "example.com/v1", Kind: "SamplePolicy", Name: "s"},
	}}
	r.sno.put(api.Policy, "default/not-from-the-hub")
	put("Compliant", "Compliant", "Compliant")
	same(t, 0, r.probe(false, nil))
	r.wantNone()
	r.probe(true, nil)
	r.want("sno1", new(probe))
	for _, states := range [][3]string{{"Pending", "Compliant", "Compliant"}, {"Compliant", "NonCompliant", "Compliant"}, {"Compliant", "Compliant", "''"}} {
		put(states[0], states[1], states[2])
		r.probe(false, nil)
		r.want("sno1", new(probe))
	}
}

func TestTheProbeQuotesBrieflyAndWithoutSecrets(t *testing.T) {
	r := newRig(t)
	const long, brief = `failed to resolve the template {"a":"source"}: template: tmpl:1:2: bad ` + password, "failed to resolve the template: bad (secret)"
	failing := func(words string) string {
		return template(api.CGU, "annotations: {"+api.HubTemplatesError+": '"+words+"'}")
	}
	r.sno.put(api.Policy, "sno1/ztp.a", holding("{objectDefinition: {}}", template(api.CGU, ""), failing(long), failing("a second")), status(`details: [
		{compliant: Compliant, history: [{message: Compliant; fine}]},
		{compliant: NonCompliant},
		{compliant: NonCompliant, history: [{message: 'NonCompliant; violation - `+long+`'}, {message: older}]},
		{compliant: Pending, history: [{message: Pending; waiting}]}]`))
	r.sno.put(api.Policy, "sno1/ztp.b")
	same(t, 1, r.probe(false, map[string][]history.Mismatch{
		"ztp.b": {{Field: "data.a", Wanted: "w " + password, Actual: "a " + password, Says: "s " + password}, {Field: "data.b"}},
	}))
	r.want("sno1",
		&history.Probe{Policy: "ztp.a", OnlyInformed: true, HubError: brief, Messages: []string{"NonCompliant; violation - " + brief, "Pending; waiting"}},
		&history.Probe{Policy: "ztp.b", OnlyInformed: true, Mismatches: []history.Mismatch{{Field: "data.a", Wanted: "w (secret)", Actual: "a (secret)", Says: "s (secret)"}, {Field: "data.b"}}})
}
