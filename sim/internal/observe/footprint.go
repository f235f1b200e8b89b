package observe

import (
	"cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

func (o *Observer) certificateChange(cluster string, c kube.Change) {
	if certificate, differs := altered(c, seeCertificate); differs {
		o.emit(cluster, &certificate)
	}
}

func seeCertificate(csr *kube.Object) history.Certificate {
	status := kube.As[api.CSRStatus](csr.Status)
	seen := history.Certificate{
		Object: history.RefOf(csr), State: history.Requested, AddOn: csr.Labels[api.AddOnNameLabel], Requester: kube.As[api.CSRSpec](csr.Spec).Username,
	}
	refusal := cmp.Or(status.Conditions.Get(api.Denied), status.Conditions.Get(api.Failed))
	switch {
	case refusal.Status == api.True:
		seen.State, seen.Message = history.Denied, cmp.Or(refusal.Message, refusal.Reason)
	case status.Certificate != "":
		seen.State = history.Issued
	case status.Conditions.IsTrue(api.Approved):
		seen.State = history.Approved
	}
	return seen
}

// closeStored records what the hub holds for each cluster that has not been removed. Events are left out: they expire, and a real hub's are not cached.
func (o *Observer) closeStored() {
	if o.plan.Footprint != plan.FullFootprint {
		return
	}
	held := map[string][]result.StoredKind{}
	for _, kind := range o.hub.Stored() {
		if kind.Is(api.Event) {
			continue
		}
		for _, object := range o.hub.List(kind, "") {
			cluster := o.ClusterOf(object)
			kinds := held[cluster]
			if len(kinds) == 0 || kinds[len(kinds)-1].Kind != kind.Name {
				kinds = append(kinds, result.StoredKind{Kind: kind.Name})
			}
			last := &kinds[len(kinds)-1]
			last.Objects++
			last.Bytes += object.Size()
			held[cluster] = kinds
		}
	}
	delete(held, "")
	for _, cluster := range kube.Keys(held) {
		if !o.fleet[cluster].removing {
			o.emit(cluster, &history.Stored{Kinds: held[cluster]})
		}
	}
}
