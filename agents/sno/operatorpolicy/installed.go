package operatorpolicy

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

func (p *pass) checkCSV() error {
	if p.subscription == nil {
		p.note(says(api.CSVCompliant, false, "RelevantCSVNotFound", "a relevant installed ClusterServiceVersion could not be found").
			about(inapplicable, "No relevant ClusterServiceVersion found", api.CSV.New("", none)))
		return nil
	}
	namespace, installed := p.subscription.Namespace, kube.As[api.SubscriptionStatus](p.subscription.Status).InstalledCSV
	all := p.components(api.CSV, namespace)
	if at := slices.IndexFunc(all, func(o *kube.Object) bool { return o.Name == installed }); at >= 0 {
		p.csv = all[at]
	}
	switch {
	case p.forbids && len(all) == 0:
		p.note(notPresent(api.CSV.New(namespace, none)))
	case p.forbids && p.spec.RemovalBehavior.CSVs == api.RemovalKeep:
		p.note(kept(all))
	case p.forbids:
		return p.remove(all)
	case p.csv != nil:
		p.note(p.judgeCSV())
	case installed == "" && len(all) > 0:
		p.note(missing(api.CSV.Name).aboutCSVs(all...))
	default:
		p.note(absent(api.CSV.New(namespace, p.subscription.Name)))
	}
	return nil
}

func (p *pass) judgeCSV() finding {
	subject := "ClusterServiceVersion (" + p.csv.Name + ")"
	if !allows(p.spec, p.want.versions, p.csv.Name) {
		message := subject + " is not an approved version"
		return says(api.CSVCompliant, false, api.UnapprovedVersion, message).about(api.NonCompliant, message, p.csv)
	}
	status := kube.As[api.PhaseStatus](p.csv.Status)
	return says(api.CSVCompliant, hasSucceeded(p.csv), status.Reason, subject+" - "+status.Message).aboutCSVs(p.csv)
}

func hasSucceeded(csv *kube.Object) bool { return api.PhaseOf(csv) == api.Succeeded }

func (f finding) aboutCSVs(csvs ...*kube.Object) finding {
	for _, csv := range csvs {
		f = f.about(stateOf(hasSucceeded(csv)), kube.As[api.PhaseStatus](csv.Status).Reason, csv)
	}
	return f
}

func (p *pass) checkCRDs() error {
	var crds []*kube.Object
	if p.subscription != nil {
		crds = p.components(api.CRD, "")
	}
	switch {
	case len(crds) == 0:
		p.note(says(api.CRDCompliant, true, "RelevantCRDNotFound", "no CRDs were found for the operator").
			about(inapplicable, "No relevant CustomResourceDefinitions found", api.CRD.New("", none)))
	case !p.forbids:
		p.note(says(api.CRDCompliant, true, "RelevantCRDFound", "there are CRDs present for the operator").about(api.Compliant, foundAsExpected, crds...))
	case p.spec.RemovalBehavior.CRDs == api.RemovalDelete:
		return p.remove(crds)
	default:
		p.note(kept(crds))
	}
	return nil
}

func (p *pass) checkDeployments() error {
	var present, lacking []*kube.Object
	if p.csv != nil {
		for _, d := range kube.As[api.CSVSpec](p.csv.Spec).Install.Spec.Deployments {
			want := api.Deployment.New(p.csv.Namespace, d.Name)
			if live := p.get(api.Deployment, want.Key()); live != nil {
				present = append(present, live)
			} else {
				lacking = append(lacking, want)
			}
		}
	}
	switch {
	case p.forbids:
		p.note(notApplicable(api.Deployment).about(api.Compliant, foundAndIgnored, present...).about(api.Compliant, absentAsExpected, lacking...))
	case p.csv == nil:
		p.note(says(api.DeploymentCompliant, true, "NoRelevantDeployments", "there are no relevant deployments because the ClusterServiceVersion is missing").
			about(inapplicable, "No relevant deployments found", api.Deployment.New("", none)))
	default:
		tolerated := p.spec.ComplianceConfig.DeploymentsUnavailable == api.Compliant
		p.note(judgeDeployments(present, tolerated).about(api.NonCompliant, notFound, lacking...))
	}
	return nil
}

// judgeDeployments counts only unavailable replicas, so a Deployment without a status passes.
func judgeDeployments(deployments []*kube.Object, tolerated bool) finding {
	if len(deployments) == 0 {
		return says(api.DeploymentCompliant, true, "NoExistingDeployments", "no existing operator Deployments")
	}
	type replicas struct {
		Unavailable int `json:"unavailableReplicas"`
	}
	var up, down []*kube.Object
	for _, d := range deployments {
		if kube.As[replicas](d.Status).Unavailable > 0 {
			down = append(down, d)
		} else {
			up = append(up, d)
		}
	}
	f := says(api.DeploymentCompliant, true, "DeploymentsAvailable", "all operator Deployments have their minimum availability")
	if len(down) > 0 {
		f = says(api.DeploymentCompliant, tolerated, "DeploymentsUnavailable", "the deployments "+namesOf(down)+" do not have their minimum availability")
	}
	reason := "Deployment Unavailable"
	if tolerated {
		reason += " (policy compliance is not impacted due to spec.complianceConfig.deploymentsUnavailable)"
	}
	return f.about(api.Compliant, "Deployment Available", up...).about(stateOf(tolerated), reason, down...)
}

func namesOf(objects []*kube.Object) string {
	var names []string
	for _, o := range objects {
		names = append(names, o.Name)
	}
	return strings.Join(names, ", ")
}
