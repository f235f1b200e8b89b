package observe

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

var aConfigMap = api.ConfigMap.New("sno1", "m")

func refusal(code int32, message string) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{Code: code, Message: message}}
}

func (s *server) refuse(times int, verb kube.Verb, o *kube.Object, code int32) {
	for range times {
		s.answer(verb, o, refusal(code, "no"))
	}
}

// refusedUpdate is the record of aConfigMap's update on the SNO.
func refusedUpdate(code int, state string, count int, first, last history.Time) *history.Refused {
	return &history.Refused{
		Object: ref(api.ConfigMap, "sno1/m"), Writer: "someone", Verb: "update", Message: "no", Code: code, State: state, Count: count, First: first, Last: last,
	}
}

func TestAVerdictIsRecordedAtOnceAndAtItsEnd(t *testing.T) {
	r := newRig(t)
	r.at(time.Second)
	r.sno.refuse(1, kube.Update, aConfigMap, 422)
	r.want("sno1", refusedUpdate(422, "", 0, 0, 0))
	r.at(2 * time.Second)
	r.sno.refuse(1, kube.Update, aConfigMap, 422)
	r.wantNone()
	r.at(3 * time.Second)
	r.sno.accept(2, kube.Update, aConfigMap)
	r.want("sno1", refusedUpdate(422, history.Overcome, 2, 1000, 2000))
	r.Close()
	r.wantNone()
}

func TestAPassingFailureIsKeptIfItCameThriceOrLasted(t *testing.T) {
	r := newRig(t)
	for _, code := range []int32{409, 429, 500} {
		r.sno.refuse(2, kube.Update, aConfigMap, code)
		r.sno.accept(1, kube.Update, aConfigMap)
		r.sno.refuse(3, kube.Update, aConfigMap, code)
		r.wantNone()
		r.sno.accept(1, kube.Update, aConfigMap)
		r.want("sno1", refusedUpdate(int(code), history.Overcome, 3, 0, 0))
	}
	r.at(time.Second)
	r.sno.answer(kube.Update, aConfigMap, errors.New("no"))
	r.at(time.Minute)
	r.Close()
	r.want("sno1", refusedUpdate(503, "", 1, 1000, 1000))
}

func TestAnotherCodeBeginsAnotherRefusal(t *testing.T) {
	r := newRig(t)
	r.sno.refuse(5, kube.Update, aConfigMap, 409)
	r.at(time.Second)
	r.sno.refuse(1, kube.Update, aConfigMap, 403)
	r.Close()
	r.want("sno1", refusedUpdate(403, "", 0, 0, 0), refusedUpdate(403, "", 1, 1000, 1000))
}

func TestOnlyTheSameAttemptOvercomesARefusal(t *testing.T) {
	r := newRig(t)
	r.sno.refuse(1, kube.Update, aConfigMap, 422)
	r.Flush()
	r.hub.accept(1, kube.Update, aConfigMap)
	r.sno.accept(1, kube.UpdateStatus, aConfigMap)
	r.sno.accept(1, kube.Update, api.ConfigMap.New("sno1", "other"))
	r.sno.writer = "another"
	r.sno.accept(1, kube.Update, aConfigMap)
	r.wantNone()
}

func TestRoutineRefusalsAreNotRecorded(t *testing.T) {
	r := newRig(t)
	r.hub.answer(kube.Create, aConfigMap, apierrors.NewAlreadyExists(api.ConfigMap.Resource(), "m"))
	r.hub.answer(kube.Create, aConfigMap, refusal(403, "unable to create new content in namespace sno1 because it is being terminated"))
	for _, verb := range []kube.Verb{kube.Get, kube.Update, kube.UpdateStatus, kube.Delete} {
		r.hub.refuse(1, verb, aConfigMap, 404)
	}
	r.hub.refuse(1, kube.Create, r.object(api.Event, "sno1/e", "reason: PolicyPropagation"), 422)
	r.Close()
	r.wantNone()

	for _, verb := range []kube.Verb{kube.Create, kube.Watch} {
		r.hub.refuse(1, verb, aConfigMap, 404)
		r.want("sno1", &history.Refused{Object: ref(api.ConfigMap, "sno1/m"), Writer: "someone", Verb: string(verb), OnHub: true, Code: 404, Message: "no"})
	}
	r.hub.refuse(1, kube.Watch, api.Event.New("sno1", ""), 403)
	same(t, 1, len(r.Flush()))
}

func TestARefusalNamesItsPolicy(t *testing.T) {
	r := newRig(t)
	for _, o := range []*kube.Object{api.Policy.New("ztp", "a"), api.Policy.New("sno1", "ztp.a"), r.object(api.ConfigurationPolicy, "sno1/c", ofPolicy)} {
		r.sno.refuse(1, kube.Create, o, 422)
		same(t, "ztp.a", only[*history.Refused](r)[0].Policy)
	}
}

func TestATemplatesComplianceEventsAreOneAttempt(t *testing.T) {
	r := newRig(t)
	event := func(name string) *kube.Object {
		return r.object(api.Event, "sno1/"+name, "reason: 'policy: sno1/c', involvedObject: {name: ztp.a}")
	}
	r.sno.refuse(1, kube.Create, event("first"), 422)
	r.sno.refuse(1, kube.Create, event("second"), 422)
	refused := history.Refused{Policy: "ztp.a", Object: history.Ref{Kind: "Event", Namespace: "sno1", Name: "policy: sno1/c"}, Writer: "someone", Verb: "create", Code: 422, Message: "no"}
	r.want("sno1", new(refused))
	r.sno.accept(1, kube.Create, event("third"))
	refused.State, refused.Count = history.Overcome, 2
	r.want("sno1", &refused)
}

func TestARefusalQuotesNoSecretAndHasALimit(t *testing.T) {
	r := newRig(t)
	quoted := func(kind *kube.Kind, key, words string) string {
		r.sno.answer(kube.Create, r.object(kind, key, "stringData: {key: elevenchars}"), refusal(422, words))
		return only[*history.Refused](r)[0].Message
	}
	same(t, "stringData[key]: (secret)", quoted(api.Secret, "web/a", "stringData[key]: elevenchars"))
	same(t, "elevenchars, (secret)", quoted(api.ConfigMap, "web/a", "elevenchars, "+password))
	same(t, strings.Repeat("x", 2000), quoted(api.ConfigMap, "web/b", strings.Repeat("x", 2001)))
	r.Close()
	for _, end := range only[*history.Refused](r) {
		if strings.Contains(end.Message, password) {
			t.Errorf("the refusal ends with %q", end.Message)
		}
	}
}

func TestOpenRefusalsCloseInAFixedOrder(t *testing.T) {
	r := newRig(t)
	r.sno.writer = "z"
	r.sno.refuse(1, kube.Update, api.ConfigMap.New("sno1", "z"), 503)
	r.at(time.Second)
	want := []string{"z z update false"}
	for _, name := range []string{"a", "b"} {
		for _, writer := range []string{"a", "b"} {
			for _, verb := range []kube.Verb{kube.Create, kube.Update} {
				for _, s := range []*server{r.hub, r.sno} {
					s.writer = writer
					s.refuse(1, verb, api.ConfigMap.New("sno1", name), 503)
					want = append(want, fmt.Sprintf("%s %s %s %t", name, writer, verb, s == r.hub))
				}
			}
		}
	}
	r.Close()
	var got []string
	for _, end := range only[*history.Refused](r) {
		got = append(got, fmt.Sprintf("%s %s %s %t", end.Object.Name, end.Writer, end.Verb, end.OnHub))
	}
	same(t, want, got)
}
