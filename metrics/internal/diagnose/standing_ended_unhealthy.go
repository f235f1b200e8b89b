package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// cures says what to try for an unhealthy object: by its kind and reason, or else by its kind.
var cures = map[string]string{
	"MachineConfigPool RenderDegraded": "Mend or remove that object. Until then the pool takes no change at all.",
	"MachineConfigPool NodeDegraded":   "Take back the change that the node cannot make, or mend what its daemon names.",

	"PerformanceProfile GettingMachineConfigPoolFailed": `Give it the nodeSelector of exactly one pool. An SNO's is node-role.kubernetes.io/master: "". ` +
		"If the pool is made outside these policies, give it among the group's objects.",
	"PerformanceProfile BadMachineConfigLabels": "Mend what the message names. The pool needs a label of its own, and its machineConfigSelector must select the profile's machineConfigLabel.",

	"ClusterServiceVersion UnsupportedOperatorGroup":        "Give the OperatorGroup the targetNamespaces that the operator supports. One without any asks for all namespaces.",
	"ClusterServiceVersion InterOperatorGroupOwnerConflict": "Install the operator in one namespace only.",
	"ClusterServiceVersion":                                 "Give the namespace exactly one OperatorGroup, with targets that exist. openshift-operators has its own from the start.",

	"Profile": "Mend the name in the Tuned's recommend or include. A PerformanceProfile NAME makes the profile openshift-node-performance-NAME.",
}

// groupCures are for the OperatorGroups that a user does not write: OpenShift's, and the one that an OperatorPolicy generates.
var groupCures = map[string]string{
	"global-operators": "Move the Subscription to a namespace of its own, with an OperatorGroup that targets that. openshift-operators is for operators that watch all namespaces.",
	"":                 "Give the OperatorPolicy a spec.operatorGroup with targetNamespaces. The group that it generates asks for all namespaces.",
}

const selectsPoolLabels = `machineConfigPoolSelector matches a pool's labels, such as ` + masterSelector + "."

// endedUnhealthy finds the objects that say at the end that they have failed, whatever the policies say.
func endedUnhealthy(sc scope) (found []*symptom) {
	c := sc.cluster
	if c == nil || sc.stuck && c.BeforeRemoval() != nil { // its removal is part of that story
		return nil
	}
	for _, u := range c.Unhealthy {
		mayPass := sc.run.CutShort() && sc.run.Now-u.T < unremarkable
		grew := slices.ContainsFunc(growing(sc), func(s *symptom) bool { return s.Object == u.Culprit.String() })
		if !mayPass && !grew && !awaitsProfile(c, u) && c.UnhealthyAs(u.Follows) == nil {
			found = append(found, cluster{c, sc.run}.unhealthySymptom(u))
		}
	}
	return found
}

// awaitsProfile reports whether TuneD lacks only a PerformanceProfile that a policy has failed to make. That policy has the finding.
func awaitsProfile(c *judge.Cluster, u *history.Unhealthy) bool {
	lacked := func(m history.Mismatch) bool {
		return m.Problem == history.Missing && m.Object.Kind == tuned.PerformanceProfile.Name && tuned.Names(m.Object.Name, message.MissingProfile(u.Message))
	}
	return slices.ContainsFunc(c.Policies, func(p *judge.Policy) bool { return slices.ContainsFunc(p.Probe.Mismatches, lacked) })
}

// unhealthySymptom tells of the object or, where that only repeats another's trouble, of the other.
func (c cluster) unhealthySymptom(u *history.Unhealthy) *symptom {
	u = c.firstTrouble(u)
	s := cause(lifecycle, u.T, "%s ended %s", u.Object, stateOf(u))
	if u.Culprit.Kind != "" {
		s.Message += ", because of " + nameOfCulprit(u.Culprit)
	}
	s.varies = strings.TrimRight(u.Message, ". \n")
	if s.varies != "" {
		s.Message += ": " + s.varies
	}
	s.Message += "."
	s.Try = cureFor(u)
	s.seen("%s has said so since %s", u.Object, u.T)
	for _, other := range c.Unhealthy {
		if other != u && c.firstTrouble(other) == u {
			s.effect(lifecycle, "%s ended %s.", other.Object, stateOf(other))
		}
	}
	return c.locate(s, cmp.Or(u.Culprit, u.Object))
}

func nameOfCulprit(culprit history.Ref) string {
	if culprit.Name == "" {
		return "the generated " + culprit.Kind + " in " + culprit.Namespace
	}
	return culprit.String()
}

// firstTrouble goes back along what each object only repeats.
func (c cluster) firstTrouble(u *history.Unhealthy) *history.Unhealthy {
	for range c.Unhealthy {
		u = cmp.Or(c.UnhealthyAs(u.Follows), u)
	}
	return u
}

func cureFor(u *history.Unhealthy) string {
	switch {
	case u.Reason == "UnsupportedOperatorGroup" && groupCures[u.Culprit.Name] != "":
		return groupCures[u.Culprit.Name]
	case message.SelectsNoPool(u.Message):
		return selectsPoolLabels
	case u.Meant != "":
		return fmt.Sprintf("Did you mean %q? Mend the name in the Tuned's recommend or include.", u.Meant)
	case u.Object.Kind == tuned.Profile.Name && u.Culprit.Kind == tuned.PerformanceProfile.Name:
		return "That PerformanceProfile has not made its Tuned. Check that it is not paused, and that the SNO takes the Tuned."
	}
	return cmp.Or(cures[u.Object.Kind+" "+u.Reason], cures[u.Object.Kind], "Mend what the message names.")
}

func stateOf(u *history.Unhealthy) string {
	if u.Reason == "" {
		return u.State
	}
	return u.State + " (" + u.Reason + ")"
}

// locate names an object on the SNO as the one at fault, with the policy that makes it.
func (c cluster) locate(s *symptom, object history.Ref) *symptom {
	policy := ""
	if wanting := c.Wanting(object); wanting != nil && object.Kind != api.Node.Name {
		policy = wanting[0]
	}
	c.run.from(s.on(object, s.Field), policy, object).located = true
	return s
}
