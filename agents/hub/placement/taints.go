package placement

import (
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const exists = "Exists"

// checkTolerations returns why a Placement with these is misconfigured, or "".
func checkTolerations(tolerations []api.Toleration) string {
	for _, t := range tolerations {
		switch {
		case t.Key == "" && t.Operator != exists:
			return "TaintToleration:If the key is empty, operator must be Exists."
		case t.Operator == exists && t.Value != "":
			return "TaintToleration:If the operator is Exists, the value should be empty."
		}
	}
	return ""
}

// welcome says until when a cluster's taints let a Placement take it, and keep it once taken. Zero means not at all.
type welcome struct{ take, keep clock.Time }

func welcomeOf(tolerations []api.Toleration, cluster *kube.Object) welcome {
	w := welcome{clock.Never, clock.Never}
	for _, taint := range kube.As[api.ClusterSpec](cluster.Spec).Taints {
		if taint.Effect == "PreferNoSelect" {
			continue
		}
		until := toleratedUntil(tolerations, taint)
		w.take = min(w.take, until)
		if taint.Effect != "NoSelectIfNew" {
			w.keep = min(w.keep, until)
		}
	}
	return w
}

func toleratedUntil(tolerations []api.Toleration, taint api.Taint) (until clock.Time) {
	for _, t := range tolerations {
		switch {
		case !covers(t, taint):
		case t.Seconds == nil:
			return clock.Never
		default:
			until = max(until, taint.TimeAdded.Add(time.Duration(*t.Seconds)*time.Second))
		}
	}
	return until
}

func covers(t api.Toleration, taint api.Taint) bool {
	if t.Effect != "" && t.Effect != taint.Effect || t.Key != "" && t.Key != taint.Key {
		return false
	}
	if t.Operator == "" || t.Operator == "Equal" {
		return t.Value == taint.Value
	}
	return t.Operator == exists
}
