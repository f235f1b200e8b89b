package fakeserver

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/snosim/snosim/internal/kube"
)

// target is what a request's URL names. Fields left empty narrow nothing.
type target struct {
	kind                         *kube.Kind
	namespace, name, subresource string
	labels                       labels.Set
}

// The namespace is matched lazily, since /namespaces/a/status is no object within a.
var objectPath = regexp.MustCompile(`^/(?:api|apis/([^/]+))/[^/]+(?:/namespaces/([^/]+))??/([^/]+)(?:/([^/]+)(?:/(status|finalize|approval))?)?$`)

func (s *Server) targetOf(r *http.Request) (target, error) {
	parts := objectPath.FindStringSubmatch(r.URL.Path)
	for _, kind := range s.Kinds {
		if parts != nil && kind.Group == parts[1] && kind.Plural == parts[3] {
			selector, err := labels.ConvertSelectorToLabelsMap(r.URL.Query().Get("labelSelector"))
			return target{kind: kind, namespace: parts[2], name: parts[4], subresource: parts[5], labels: selector}, err
		}
	}
	return target{}, apierrors.NewNotFound(schema.GroupResource{}, r.URL.Path)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	t, err := s.targetOf(r)
	switch {
	case err != nil:
	case r.Method != http.MethodGet || t.name != "":
		err = s.answer(w, r, t)
	default:
		t.name = strings.TrimPrefix(r.URL.Query().Get("fieldSelector"), "metadata.name=")
		if r.URL.Query().Has("watch") {
			s.watch(w, r, t)
		} else {
			err = s.list(w, t)
		}
	}
	if err != nil {
		refuse(w, err)
	}
}

func refuse(w http.ResponseWriter, err error) {
	var refusal *apierrors.StatusError
	if !errors.As(err, &refusal) {
		refusal = apierrors.NewBadRequest(err.Error())
	}
	w.WriteHeader(int(refusal.ErrStatus.Code))
	_ = json.NewEncoder(w).Encode(refusal.ErrStatus) // the client may have gone
}

// verbs are by method and subresource.
var verbs = map[[2]string]kube.Verb{
	{http.MethodGet, ""}:         kube.Get,
	{http.MethodPost, ""}:        kube.Create,
	{http.MethodPut, ""}:         kube.Update,
	{http.MethodPut, "status"}:   kube.UpdateStatus,
	{http.MethodPut, "finalize"}: kube.Finalize,
	{http.MethodPut, "approval"}: kube.Approve,
	{http.MethodDelete, ""}:      kube.Delete,
}

// answer serves any request but a list or a watch.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, t target) error {
	request := kube.Request{
		User:   strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "),
		Verb:   verbs[[2]string{r.Method, t.subresource}],
		Object: t.kind.New(t.namespace, t.name).WithLabels(t.labels),
		DryRun: r.URL.Query().Has("dryRun"),
		Strict: r.URL.Query().Get("fieldValidation") == "Strict",
	}
	body, err := io.ReadAll(r.Body)
	if err == nil && len(body) > 0 {
		request.Object, err = kube.Decode(body, nil)
	}
	if err != nil {
		return err
	}
	response, err := s.handle(request)
	if err != nil {
		return err
	}
	o := response.Object
	if o == nil { // a deletion, which a finalizer may hold up
		o = s.cluster.Get(t.kind, request.Object.Key())
	}
	if o == nil {
		o = &kube.Object{APIVersion: "v1", Kind: "Status"}
	}
	_, _ = w.Write(o.JSON()) // the client may have gone
	return nil
}
