package embedded

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/types"
	clientscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/testkit"
)

func inProtobuf(t *testing.T, object runtime.Object) string {
	t.Helper()
	body, err := runtime.Encode(protobuf.NewSerializer(clientscheme.Scheme, clientscheme.Scheme), object)
	testkit.Check(t, err)
	return string(body)
}

// overhear serves one request of the identity "mine" with a handler, and returns what was told of it.
func overhear(t *testing.T, line, contentType, body string, handler http.HandlerFunc) (told []hosted.Exchange) {
	t.Helper()
	s := &server{options: hosted.Options{Observed: []string{"mine", "tokenless"}, Foreign: func(e hosted.Exchange) { told = append(told, e) }}}
	s.Tokens = map[string]string{"mine": "token"}
	method, path, _ := strings.Cut(line, " ")
	request := httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer token")
	request.Header.Set("Content-Type", contentType)
	s.observed(handler).ServeHTTP(httptest.NewRecorder(), request)
	return told
}

func TestARequestIsReadAndLeftForTheServer(t *testing.T) {
	const maps, plain = "/api/v1/namespaces/n/configmaps", runtime.ContentTypeJSON
	typed := inProtobuf(t, &corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: metav1.ObjectMeta{Name: "m"}, Data: map[string]string{"a": "b"},
	})
	for _, c := range []struct{ line, contentType, body, want string }{
		{"GET /apis", "", "", "get   [] "},
		{"GET " + maps + "/m", "", "", "get  n/m [] "},
		{"GET " + maps + "?labelSelector=a%3Db&fieldSelector=c%3Dd", "", "", "watch list n/ [a=b,c=d] "},
		{"GET " + maps + "?watch=true&fieldSelector=metadata.name%3Dm", "", "", "watch  n/m [] "},
		{"POST " + maps, plain, `{"metadata": {"name": "m"}, "data": {"a":"b"}}`, `create  n/m [] {"data":{"a":"b"}}`},
		{"POST " + maps, runtime.ContentTypeProtobuf, typed, `create  n/m [] {"data":{"a":"b"}}`},
		{"POST " + maps, runtime.ContentTypeYAML, "metadata: {name: m}\ndata: {a: b}", `create  n/m [] {"data":{"a":"b"}}`},
		{"POST " + maps, plain, `{"metadata": `, "create  n/ [] "},
		{"POST " + maps, plain, `[1]`, "create  n/ [] "},
		{"POST " + maps, runtime.ContentTypeProtobuf, "k8s", "create  n/ [] "},
		{"PUT " + maps + "/m?dryRun=All", plain, `{"data": {"a":"b"}}`, `update  n/m [dry run] {"data":{"a":"b"}}`},
		{"PUT " + maps + "/m/scale", plain, `{"kind": "Scale", "other": 1}`, "update update-scale n/m [] "},
		{"PATCH " + maps + "/m", string(types.MergePatchType), `{"metadata": {"resourceVersion": "1"}, "data": {"a": "b"}}`, `update patch n/m [data] {"data":{"a":"b"}}`},
		{"PATCH " + maps + "/m", string(types.JSONPatchType), `[{"op": "add", "path": "/data/a", "value": "b"}, {"op": "remove", "path": "/metadata/finalizers/0"}]`,
			`update patch n/m [data, metadata] {"data":{"a":"b"}}`},
		{"PATCH " + maps + "/m/status", string(types.ApplyYAMLPatchType), "data: {a: b}", `update-status patch-status n/m [] {"data":{"a":"b"}}`},
		{"PATCH " + maps + "/m", string(types.MergePatchType), "null", "update patch n/m [] "},
		{"DELETE " + maps + "?labelSelector=a", "", "", "delete  n/ [a] "},
	} {
		told := overhear(t, c.line, c.contentType, c.body, func(_ http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); string(body) != c.body {
				t.Errorf("%s: the server got %q", c.line, body)
			}
		})
		e, rest := told[0], ""
		if e.Sent != nil && e.Sent.Rest != nil {
			rest = string(e.Sent.Rest.JSON())
		}
		if got := fmt.Sprintf("%s %s %s [%s] %s", e.Verb, e.Action, e.Key, e.Part, rest); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.line, c.body, got, c.want)
		}
		if len(told) != 2 || e.Answer != nil || told[1].Answer == nil {
			t.Errorf("%s: want it told before and after its answer, got %+v", c.line, told)
		}
	}
}

func answerTo(t *testing.T, code int, contentType, body string) *hosted.Answer {
	t.Helper()
	return overhear(t, "POST /api/v1/namespaces", "", "", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Warning", `299 - "unknown field \"a\""`)
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	})[1].Answer
}

func TestARefusalInProtobufKeepsItsWordsAndItsReason(t *testing.T) {
	refusal := apierrors.NewAlreadyExists(corev1.Resource("namespaces"), "n")
	refusal.ErrStatus.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	err := answerTo(t, http.StatusConflict, runtime.ContentTypeProtobuf, inProtobuf(t, &refusal.ErrStatus)).Err
	if !apierrors.IsAlreadyExists(err) || err.Error() != refusal.Error() {
		t.Errorf("got %v, want %v", err, refusal)
	}
}

func TestAnAcceptedWriteHasItsVersionAndWarnings(t *testing.T) {
	got := answerTo(t, http.StatusCreated, runtime.ContentTypeJSON, `{"metadata":{"resourceVersion":"7"}}`)
	if got.Err != nil || got.ResourceVersion != "7" || !slices.Equal(got.Warnings, []string{`unknown field "a"`}) {
		t.Errorf("got %+v", got)
	}
}
