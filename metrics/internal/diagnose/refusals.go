package diagnose

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// Final reports whether an answer is the server's verdict, where others are worth a retry.
func Final(r history.Refused) bool { return !r.Retryable() || message.ParseRefusal(r.Message).TooLarge }

// isWatch counts a list as one: that is how a watch begins.
func isWatch(r history.Refused) bool { return r.Verb == string(kube.Watch) || r.Verb == "list" }

// DescribeRefusal says who was refused what, in words that are the same on every cluster.
func DescribeRefusal(r history.Refused) string {
	server := "the SNO"
	if r.OnHub {
		server = "the hub"
	}
	return fmt.Sprintf("%s refused %s's %s with %d: %.600s", server, r.Writer, RequestOf(r), r.Code, message.ParseRefusal(r.Message).General)
}

// RequestOf names what was refused.
func RequestOf(r history.Refused) string {
	request := fmt.Sprintf("%s of %s", r.Verb, r.Object)
	switch {
	case isWatch(r) && r.Object.Namespace == "":
		request = fmt.Sprintf("%s of %s", r.Verb, r.Object.Kind)
	case isWatch(r):
		request = fmt.Sprintf("%s of %s in namespace %s", r.Verb, r.Object.Kind, r.Object.Namespace)
	case r.Object.Kind == api.Event.Name:
		request = "compliance Event"
	}
	if r.Part != "" {
		request += " (" + r.Part + ")"
	}
	return request
}

func refusalSentence(r history.Refused) string { return "T" + DescribeRefusal(r)[1:] }

func refusalSymptom(class string, r history.Refused) *symptom {
	s := cause(class, r.T, "%s", refusalSentence(r)).try("%s", refusalAdvice(r))
	s.varies = message.ParseRefusal(s.Message).Value
	s.agent, s.refusal = r.Writer, new(r)
	if r.Object.Kind == api.Event.Name || isWatch(r) {
		r.Object.Name = ""
	}
	return s.on(r.Object, "").seen("%s", r.Message).seen("refusals: %d, from %s to %s", max(1, r.Count), r.T, max(r.T, r.Last))
}

func refusalAdvice(r history.Refused) string {
	said := message.ParseRefusal(r.Message)
	isEvent := r.Object.Kind == api.Event.Name
	switch {
	case isEvent && said.Overlong("message"):
		return "Split the policy into shorter ones, or use a config-policy-controller that shortens the message or leaves eventTime unset."
	case isEvent && said.Overlong("reason"):
		return "Shorten the template's name: the Event's reason is made of it and the cluster's."
	case r.OnHub && r.Code == http.StatusForbidden && strings.Contains(r.Message, `User "`):
		return "Check the roles that the hub binds to that user."
	case isWatch(r) && r.Code == http.StatusNotFound && r.Object.Namespace != "" && r.Writer == propagatorAgent:
		return "Do not look up a cluster-scoped object in a hub template, or use a propagator that watches it without a namespace."
	case isWatch(r) && r.Code == http.StatusNotFound:
		return "Check that the server has the kind's CRD, in that version, and that only a kind with namespaces is asked for in one."
	}
	return "Mend what the server names."
}

func (d *diagnosis) rejection(r history.Refused) *symptom {
	return d.from(refusalSymptom(rejected, r), r.Policy, r.Object)
}

// refusal returns the first final refusal that is wanted, or nil. Those of the hub's own objects count once the cluster is installed.
func (c cluster) refusal(wanted func(history.Refused) bool) *history.Refused {
	candidates := c.Outstanding()
	if c.Installed() != judge.Unset {
		candidates = append(candidates, c.run.hubRefusals()...)
	}
	for _, r := range candidates {
		if wanted(r) && Final(r) {
			return &r
		}
	}
	return nil
}

// hubRefusals returns the outstanding refusals that are about no one cluster.
func (d *diagnosis) hubRefusals() []history.Refused {
	if d.refusalsOfHub == nil {
		d.refusalsOfHub = new(d.Hub.Outstanding())
	}
	return *d.refusalsOfHub
}

// blindness returns a refused watch that may keep an agent from hearing of a change, or nil.
// One that was tried only once, and before the change, may have been a mere look for an optional kind.
func (c cluster) blindness(agent string, since history.Time) *history.Refused {
	if !c.run.CountsWatches() {
		return nil
	}
	return c.refusal(func(r history.Refused) bool {
		return isWatch(r) && r.Writer == agent && (r.Count > 1 || r.T >= since)
	})
}

// retried is how often a write must have failed to count as getting nowhere.
const retried = 3

// failingWrite returns a write that was still being retried at the end, or nil.
func (c cluster) failingWrite() *history.Refused {
	for _, r := range append(c.Outstanding(), c.run.hubRefusals()...) {
		if r.Count < retried || Final(r) {
			continue
		}
		if r.Cluster != "" && (r.OnHub || !api.EnforcesPolicies(r.Writer) || r.Object.Kind == api.Event.Name) {
			r.Object.Name = "" // generated names would keep clusters apart
		}
		return &r
	}
	return nil
}
