package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/expression"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// reviewExpressions tells of a Placement's CEL expressions that end in an error on every cluster. A hub hides that error.
func (l *loader) reviewExpressions() {
	if !l.Behaviour.FullPlacements || len(l.Members) == 0 {
		return
	}
	for _, m := range append(l.hubObjects(), l.hubPatches()...) {
		if !api.Placement.Describes(m.APIVersion, m.Kind) {
			continue
		}
		for i, predicate := range kube.As[api.PlacementSpec](m.Spec).Predicates {
			for j, text := range predicate.Required.CELSelector.Expressions {
				l.reviewExpression(m, fields.Path{"spec", "predicates", i, "requiredClusterSelector", "celSelector", "celExpressions", j}, text)
			}
		}
	}
}

func (l *loader) reviewExpression(m manifest.Manifest, path fields.Path, text string) {
	program, err := expression.Compile(text)
	if err != nil || strings.Contains(text, ".scores(") || strings.Contains(text, placeholder) { // the run tells of these
		return
	}
	own := l.ownClaims()
	var status map[string]any
	for i := range slices.Backward(l.Members) { // so that err and status are those of the first group
		member := &l.Members[i]
		if status == nil || installOf(member) != installOf(&l.Members[i+1]) {
			status = joinedStatus(member, own)
		}
		if _, err = program.Holds(joined(member, status, nil)); err == nil {
			return
		}
	}
	r := remark{
		class: result.ClassReference, path: path, try: "If it is meant for this fleet, give the clusters what it reads, or test for that with has() or in.",
		before: "In ", after: fmt.Sprintf(", a CEL expression ends in an error on every cluster, so it selects none: %.300s.", err),
	}
	key, isMissing := strings.CutPrefix(err.Error(), "no such key: ")
	switch {
	case isMissing && isOptional(key, err, program, joined(&l.Members[0], status, map[string]any{key: "1"})):
		if l.comesLater(key) {
			return
		}
	case isMissing, errors.Is(err, expression.ErrNoTruth), strings.HasPrefix(err.Error(), "no such overload"):
		r.class, r.fails, r.try = result.ClassRejected, true, "Check its names and types against a ManagedCluster. A label's value is text."
	}
	l.remark(m, r)
}

// isOptional reports whether a cluster could have the key that an expression missed. filled has it in each of its maps.
func isOptional(key string, missed error, program expression.Program, filled map[string]any) bool {
	kind := fields.Listed(api.ManagedCluster.APIVersion, api.ManagedCluster.Name)
	if kind.Get("metadata", key) != nil || kind.Get("spec", key) != nil {
		return true
	}
	_, err := program.Holds(filled)
	return err == nil || err.Error() != missed.Error()
}

// comesLater reports whether the run may give a cluster a label, an annotation or a field of that name.
func (l *loader) comesLater(key string) bool {
	kind := fields.Listed(api.ManagedCluster.APIVersion, api.ManagedCluster.Name)
	if l.labelsInUse()[key] != nil || kind.Get("metadata", key) != nil {
		return true
	}
	return slices.ContainsFunc(slices.Concat(l.hubObjects(), l.hubPatches(), l.sites), func(m manifest.Manifest) bool {
		gives := m.Kind == api.ManagedCluster.Name || m.Kind == api.CGU.Name || m.Kind == api.ClusterInstance.Name
		return gives && strings.Contains(string(kube.OfObject(m.Object).JSON()), `"`+key+`"`)
	})
}

// joinedStatus is that of a member which has joined, and has been given some claims.
func joinedStatus(member *plan.Member, own []api.Claim) map[string]any {
	objects := member.Shape.Objects(member.Name, 0)
	status := map[string]any{"clusterClaims": kube.Of(append(claimsAmong(objects), own...)).Tree()}
	for _, o := range objects {
		switch {
		case api.Node.Describes(o.APIVersion, o.Kind):
			status["capacity"], status["allocatable"] = kube.At(o.Status.Tree(), "capacity"), kube.At(o.Status.Tree(), "allocatable")
		case o.Name == api.KubeVersionClaim:
			status["version"] = map[string]any{"kubernetes": kube.Text(o.Spec.Tree(), "value")}
		}
	}
	var conditions []any
	for _, condition := range [...]string{"HubAcceptedManagedCluster", api.Joined, api.Available} {
		conditions = append(conditions, map[string]any{
			"type": condition, "status": api.True, "reason": condition, "message": "", "lastTransitionTime": "2000-01-01T00:00:00Z",
		})
	}
	status["conditions"] = conditions
	return status
}

// joined returns a member's ManagedCluster, with more entries in each of the maps whose keys differ by cluster.
func joined(member *plan.Member, status, more map[string]any) map[string]any {
	given := map[string]string{nameLabel: member.Name, api.ClusterSetLabel: api.DefaultClusterSet}
	labels := kube.Map(kube.Of(kube.Union(kube.Union(member.Shape.Labels(), given), member.Labels)).Tree())
	return map[string]any{
		"apiVersion": api.ManagedCluster.APIVersion, "kind": api.ManagedCluster.Name,
		"metadata": map[string]any{"name": member.Name, "labels": kube.Union(labels, more), "annotations": more},
		"spec":     map[string]any{"hubAcceptsClient": true, "leaseDurationSeconds": int64(60)},
		"status": kube.Union(status, map[string]any{
			"capacity": kube.Union(kube.Map(status["capacity"]), more), "allocatable": kube.Union(kube.Map(status["allocatable"]), more),
		}),
	}
}
