package metrics

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// outstanding returns the refusals among some records that were never overcome, each with its last count.
func outstanding(records []history.Record) (open []history.Record) {
	for _, r := range records {
		if r.Type != history.Refused {
			continue
		}
		at := slices.IndexFunc(open, func(o history.Record) bool {
			return o.Object == r.Object && o.Writer == r.Writer && o.Verb == r.Verb && o.OnHub == r.OnHub
		})
		switch {
		case at < 0 && r.State != history.Overcome:
			r.T = cmp.Or(r.First, r.T)
			open = append(open, r)
		case at >= 0 && r.State == history.Overcome:
			open = slices.Delete(open, at, at+1)
		case at >= 0:
			r.T = open[at].T
			open[at] = r
		}
	}
	return open
}

func (c *cluster) refusals() []history.Record { return outstanding(c.rest) }

// final reports whether an answer is the server's verdict, where others are worth a retry.
func final(r history.Record) bool {
	return r.Code != http.StatusConflict && r.Code != http.StatusTooManyRequests && r.Code < http.StatusInternalServerError || r.Reason == history.TooLarge
}

// stamp is the time in an Event's name, which would make each cluster's message its own.
var stamp = regexp.MustCompile(`\.[0-9a-f]{16}"`)

// refusedValue is the value that a server quotes, which a template may have made for one cluster.
var refusedValue = regexp.MustCompile(`(Invalid|Unsupported) value: ("[^"]*"|[^:]*)`)

func describeRefusal(r history.Record) string {
	server, request := "the SNO", fmt.Sprintf("%s of %s", r.Verb, r.Object)
	if r.OnHub {
		server = "the hub"
	}
	if r.Object.Kind == api.Event.Name {
		request = "compliance Event"
	} else if r.Verb == "watch" {
		request = fmt.Sprintf("watch of %s in namespace %s", r.Object.Kind, r.Object.Namespace)
	}
	return fmt.Sprintf("%s refused %s's %s with %d: %.600s", server, r.Writer, request, r.Code, stamp.ReplaceAllString(r.Message, `.<time>"`))
}

func refusalSymptom(class string, r history.Record) *symptom {
	text := describeRefusal(r)
	if r.Object.Kind == api.Event.Name {
		r.Object.Name = ""
	}
	s := cause(class, r.T, "T%s", text[1:]).on(r.Object, "").seen("%s", r.Message).seen("refusals: %d, from %s to %s", max(1, r.Count), r.T, max(r.T, r.Since))
	switch s.varies = refusedValue.FindString(s.Message); {
	case r.Object.Kind == api.Event.Name:
		return s.try("Split the policy into shorter ones, or use a config-policy-controller that shortens the message or leaves eventTime unset.")
	case r.Verb == "watch":
		return s.try("Do not look up a cluster-scoped object in a hub template, or use a propagator that watches it without a namespace.")
	}
	return s.try("Mend what the server names.")
}

// refusal returns the first final refusal that matters to the cluster and is wanted, or nil.
func (j *Judge) refusal(c *cluster, wanted func(history.Record) bool) *symptom {
	candidates := c.refusals()
	if wanted != nil && c.installed != unset {
		candidates = append(candidates, outstanding(j.general)...)
	}
	for _, r := range candidates {
		if final(r) && (wanted == nil || wanted(r)) {
			return j.from(refusalSymptom(rejected, r), r.Policy, r.Object)
		}
	}
	return nil
}

// retried is how often a write must have failed to count as getting nowhere.
const retried = 3

// failingWrites returns a write of the cluster's that was still being retried at the end, or nil.
func (j *Judge) failingWrites(c *cluster) *symptom {
	for _, r := range append(c.refusals(), outstanding(j.general)...) {
		if !final(r) && r.Count >= retried {
			if r.Policy = j.original(c, r.Policy); r.Cluster != "" {
				r.Object.Name = "" // generated names would keep clusters apart
			}
			s := refusalSymptom(liveness, r).try("Find out why the server fails this request.")
			if s.Message = "A write is retried without progress: t" + s.Message[1:]; r.Reason == history.NoSpace {
				s.Class, s.Message = saturation, "The hub's etcd is out of space, so every status is frozen: "+r.Message
				s.try("Raise load.etcdQuota, or see api.writes for who fills it.")
			}
			return s
		}
	}
	return nil
}
