package diagnose

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// outsideTemplate returns a template of a kind that only a user's controller handles, with the record of that; or nil.
func (p policy) outsideTemplate() (history.Template, *history.Reported) {
	for _, t := range p.Probe.Templates {
		if report := p.cluster.ReportOn(t.Kind, t.Name); report != nil && api.TemplateKindOf(t.Kind) == nil {
			return t, report
		}
	}
	return history.Template{}, nil
}

// worsenedFromOutside reports whether such a template, which the first hop leaves out, may be why the SNO's Policy is NonCompliant.
func (p policy) worsenedFromOutside() bool {
	_, report := p.outsideTemplate()
	return report != nil && p.States[history.AtSpoke] == api.NonCompliant
}

// unheardReport finds such a template whose state has not reached the SNO's Policy.
func (p policy) unheardReport() *symptom {
	t, report := p.outsideTemplate()
	othersSilent := p.Present[history.AtTemplate] && p.States[history.AtTemplate] == ""
	if report == nil || p.States[history.AtSpoke] != "" || othersSilent {
		return nil
	}
	return cause(staleStatus, p.BoundAt, "Policy %s holds a %s, on which %s reports, and no state has reached the SNO's Policy.", p.Name, t.Kind, cmp.Or(report.Writer, "another process")).
		by(report.Writer).
		try("Status sync reads only Events about the Policy and named after it, with the reason %q. Check that the controller sends one.", api.ComplianceReasonPrefix+"NAMESPACE/TEMPLATE")
}

// reportedEverywhere reports whether a user's controller writes a kind's status on every cluster.
func (d *diagnosis) reportedEverywhere(kind string) bool {
	return len(d.Clusters) > 0 && !slices.ContainsFunc(d.Clusters, func(c *judge.Cluster) bool { return c.ReportOn(kind, "") == nil })
}
