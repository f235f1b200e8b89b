package registration

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/pki"
)

// request is a CSR that nobody has decided on.
type request struct {
	*api.CSRSpec
	labels  map[string]string
	cluster *kube.Object // nil if there is none of its label
	subject pki.Subject
}

// approver approves the client CSRs that pass. It denies none: another approver may know them.
func approver(env *reconcile.Env, reason, message string, passes func(request) bool) reconcile.Controller {
	decide := func(key kube.Key) error {
		csr := env.API.Get(api.CSR, key)
		if !api.Undecided(csr) {
			return nil
		}
		r := request{CSRSpec: kube.As[api.CSRSpec](csr.Spec), labels: csr.Labels}
		r.cluster = env.API.Get(api.ManagedCluster, kube.Key{Name: csr.Labels[api.OfClusterLabel]})
		r.subject = pki.SubjectOf(r.Request.Data())
		if r.SignerName != api.ClientSigner || !r.cluster.Live() || !passes(r) {
			return nil
		}
		approved := api.CSRStatus{Conditions: api.Conditions{}.Set(env.Now(), api.Approved, api.True, reason, message)}
		return reconcile.Err(env.API.Do(kube.Request{Verb: kube.Approve, Object: csr.WithStatus(kube.Of(approved))}))
	}
	ofCluster := func(c kube.Change, add func(kube.Key)) {
		if c.Old != nil && !reconcile.NotStatus(c) {
			return
		}
		for _, csr := range env.API.Find(api.CSRsOfCluster, c.Latest().Name) {
			add(csr.Key())
		}
	}
	return reconcile.Controller{Reconcile: reconcile.Once(decide), Watches: []reconcile.Watch{reconcile.Self(api.CSR), {Kind: api.ManagedCluster, Keys: ofCluster}}}
}

// forKlusterlet reports whether the subject is an agent of the cluster, and in no other cluster's group.
func (r request) forKlusterlet() bool {
	own := api.ClusterGroupOf(r.cluster.Name)
	agent, ofCluster := strings.CutPrefix(r.subject.User, own+":")
	groups := slices.DeleteFunc(slices.Clone(r.subject.Groups), func(group string) bool { return group == api.AllClusters })
	return ofCluster && agent != "" && !strings.Contains(agent, ":") && slices.Equal(groups, []string{own})
}

// isFirst: it comes from the cluster's bootstrap account. On an external hub the run's one credential stands for that.
func (r request) isFirst() bool {
	return r.forKlusterlet() && (r.Username == api.BootstrapUser(r.cluster.Name) || r.labels[api.RunLabel] != "")
}

// isRenewal: it comes from its own subject, whose cluster is still accepted.
func (r request) isRenewal() bool {
	return r.forKlusterlet() && r.Username == r.subject.User && kube.As[api.ClusterSpec](r.cluster.Spec).HubAcceptsClient
}

// isForAddOn: its subject is the one that the add-on's manager registered.
func (r request) isForAddOn(hub kube.Reader) bool {
	wanted, registered := api.RegisteredSubject(hub.Get(api.AddOn, kube.Key{Namespace: r.cluster.Name, Name: r.labels[api.AddOnNameLabel]}))
	sorted := func(groups []string) []string { return slices.Sorted(slices.Values(groups)) }
	return registered && r.subject.User == wanted.User && slices.Equal(sorted(r.subject.Groups), sorted(wanted.Groups))
}
