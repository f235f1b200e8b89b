package observe

import (
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
)

// mine is a request of the foreign process "mine" on sno1.
func (r *rig) mine(verb kube.Verb, kind *kube.Kind, key string, fields ...string) Request {
	return Request{Request: kube.Request{Identity: "mine", Verb: verb, Kind: kind, Object: r.object(kind, key, fields...)}, From: "sno1"}
}

func (r *rig) exchange(sno string, request Request, err error) {
	r.ForeignSent(sno, request)
	r.ForeignAnswered(sno, request, hosted.Answer{Err: err, ResourceVersion: "new"})
}

func TestForeignRequestsAreCountedForEachProcess(t *testing.T) {
	r := newRig(t)
	write := r.mine(kube.Create, api.ConfigMap, "default/m")
	r.exchange("sno1", write, nil)
	r.exchange("", write, refusal(403, "no"))
	r.want("sno1", &history.Refused{Object: ref(api.ConfigMap, "default/m"), Writer: "mine", Verb: "create", OnHub: true, Code: 403, Message: "no"})
	r.exchange("", Request{Request: kube.Request{Identity: "mine", Verb: kube.Get}}, nil)
	same(t, []int{2, 0, 1}, []int{r.RequestsFrom("sno1", "mine"), r.RequestsFrom("sno2", "mine"), r.RequestsFrom("", "mine")})
	same(t, map[string]int{"mine": 1}, r.WritesByWriter())
}

func TestOnlyTheSameForeignRequestOvercomesARefusal(t *testing.T) {
	r := newRig(t)
	with := func(request Request, action, part string) Request {
		request.Action, request.Part, request.DryRun = action, part, part == "dry run"
		return request
	}
	update, watch := r.mine(kube.Update, api.ConfigMap, "web/m"), r.mine(kube.Watch, api.ConfigMap, "web/")
	requests := []Request{
		update, with(update, "", "dry run"), with(update, "patch", "data"), with(update, "patch", "metadata"),
		watch, with(watch, "list", ""), with(watch, "list", "a=b"), r.mine(kube.Watch, api.ConfigMap, "other/"),
		r.mine(kube.Create, api.ConfigMap, "web/", "metadata: {generateName: a-}"), r.mine(kube.Create, api.ConfigMap, "web/", "metadata: {generateName: b-}"),
	}
	for i, refused := range requests {
		r.exchange("sno1", refused, refusal(422, "no"))
		for _, other := range slices.Delete(slices.Clone(requests), i, i+1) {
			r.exchange("sno1", other, nil)
		}
		same(t, 1, len(only[*history.Refused](r)))
		r.exchange("sno1", refused, nil)
		same(t, history.Overcome, only[*history.Refused](r)[0].State)
	}
}

func TestAListIsOvercomeOnceItsKindHasAName(t *testing.T) {
	r := newRig(t)
	r.exchange("sno1", r.mine(kube.Watch, kube.NewKind("example.com/v1", "widgets.example.com", "widgets", false), ""), refusal(404, "no"))
	r.exchange("sno1", r.mine(kube.Watch, kube.NewKind("example.com/v1", "Widget", "", false), ""), nil)
	same(t, history.Overcome, only[*history.Refused](r)[1].State)
}

func TestAChangeFindsItsForeignWriter(t *testing.T) {
	r := newRig(t)
	writerOf := func(old, next string) string {
		version := func(v string) *kube.Object {
			if v == "" {
				return nil
			}
			return r.object(api.ConfigMap, "web/m", "metadata: {generateName: m, resourceVersion: "+v+"}")
		}
		return r.withWriter("sno1", kube.Change{Kind: api.ConfigMap, Old: version(old), New: version(next)}).Writer
	}
	update := r.mine(kube.Update, api.ConfigMap, "web/m")
	r.ForeignSent("sno1", update)
	same(t, "mine", writerOf("old", "any"))
	r.ForeignAnswered("sno1", update, hosted.Answer{Err: refusal(409, "no")})
	same(t, "", writerOf("old", "any"))

	r.exchange("", update, nil)
	r.exchange("sno1", r.mine(kube.Update, api.ConfigMap, "web/other"), nil)
	r.exchange("sno1", r.mine(kube.Update, api.ConfigMap, "web/m", "metadata: {resourceVersion: new}"), nil) // it changes nothing
	same(t, "", writerOf("old", "new"))

	r.exchange("sno1", r.mine(kube.Create, api.ConfigMap, "web/", "metadata: {generateName: m}"), nil)
	same(t, []string{"mine", "", ""}, []string{writerOf("", "new"), writerOf("new", "later"), writerOf("new", "")})
	r.exchange("sno1", r.mine(kube.Delete, api.ConfigMap, "web/m"), nil)
	same(t, "mine", writerOf("new", ""))
}

func TestAForeignProcessThatUndoesAChangeIsNamed(t *testing.T) {
	r := newRig(t)
	r.sno.put(api.ConfigMap, "web/m", "data: {a: one}")
	r.sno.put(api.ConfigMap, "web/m", "data: {a: two}")
	r.exchange("sno1", r.mine(kube.Update, api.ConfigMap, "web/m"), nil)
	r.sno.writer = ""
	r.sno.put(api.ConfigMap, "web/m", "data: {a: one}", "metadata: {resourceVersion: new}")
	r.want("sno1", &history.Undone{Object: ref(api.ConfigMap, "web/m"), Writer: "mine", Overruled: "someone"})
}

func TestWhatAForeignProcessReportsOnIsRecordedOnce(t *testing.T) {
	r := newRig(t)
	r.sno.put(samplePolicy, "p")
	r.sno.put(samplePolicy, "p", status("by: an agent"))
	r.sno.writer = ""
	r.sno.put(samplePolicy, "p", status("by: an agent"), "spec: {a: b}")
	r.exchange("sno1", r.mine(kube.Create, api.Event, "sno1/e", "reason: Started"), nil)
	r.wantNone()

	r.exchange("sno1", r.mine(kube.UpdateStatus, samplePolicy, "p"), nil)
	for _, state := range []string{"compliant: Compliant", "compliant: NonCompliant"} {
		r.sno.put(samplePolicy, "p", status(state), "spec: {a: b}", "metadata: {resourceVersion: new}")
		r.exchange("sno1", r.mine(kube.Create, api.Event, "sno1/e", "reason: 'policy: sno1/p'"), nil)
	}
	r.want("sno1", &history.Reported{Object: history.Ref{Kind: samplePolicy.Name}, Writer: "mine"}, &history.Reported{Object: history.Ref{Name: "p"}, Writer: "mine"})
}

func TestAForeignRefusalQuotesNoSecret(t *testing.T) {
	r := newRig(t)
	said := `"" is invalid: patch: Invalid value: "{\"data\":{\"old\":\"YQ==\"}}": cannot read pear`
	r.exchange("sno1", r.mine(kube.Update, api.Secret, "web/s", "stringData: {new: pear}"), refusal(422, said))
	same(t, `"" is invalid: patch: Invalid value: "…": cannot read (secret)`, only[*history.Refused](r)[0].Message)
}

func TestALoggedLineQuotesNoSecretAndHasALimit(t *testing.T) {
	r := newRig(t)
	r.foreign.logs = true
	r.hub.put(api.Secret, "web/made", "stringData: {key: plum}")
	r.sno.put(api.Secret, "web/made", "data: {key: cXVpbmNl}")
	for _, line := range []string{"failed with plum, quince and " + password, "failed: Secret{Data:map[key:[112 105 110]]}", strings.Repeat("x", 601)} {
		r.Logged("sno1", history.Logged{Message: line})
	}
	r.want("sno1", &history.Logged{Message: "failed with (secret), (secret) and (secret)"}, &history.Logged{Message: strings.Repeat("x", 600) + "..."})
}
