package embedded

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/felixge/httpsnoop"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
)

// observed reports the requests of foreign processes, which no client of snosim's sees.
func (s *server) observed(next http.Handler) http.Handler {
	identities := map[string]string{}
	for _, identity := range s.options.Observed {
		if token := s.Tokens[identity]; token != "" {
			identities["Bearer "+token] = identity
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		identity := identities[r.Header.Get("Authorization")]
		if identity == "" {
			next.ServeHTTP(w, r)
			return
		}
		t := &tap{exchange: exchangeOf(identity, r), tell: s.options.Foreign, header: w.Header(), code: http.StatusOK}
		if t.isWrite() {
			r.Header.Del("Accept-Encoding") // the answer is read here too
		}
		t.tell(t.exchange)
		next.ServeHTTP(httpsnoop.Wrap(w, httpsnoop.Hooks{WriteHeader: t.hookHeader, Write: t.hookWrite}), r)
		t.answered()
	})
}

// tap listens to the answer to one request.
type tap struct {
	exchange hosted.Exchange
	tell     func(hosted.Exchange)
	header   http.Header
	code     int
	// body is kept of a refusal, and of the answer to a write.
	body []byte
}

func (t *tap) isWrite() bool { return t.exchange.Verb != kube.Get && t.exchange.Verb != kube.Watch }

func (t *tap) refused() bool { return t.code >= http.StatusBadRequest }

func (t *tap) hookHeader(write httpsnoop.WriteHeaderFunc) httpsnoop.WriteHeaderFunc {
	return func(code int) {
		t.code = code
		if t.exchange.Verb == kube.Watch && !t.refused() {
			t.answered() // now, for a watch goes on for long
		}
		write(code)
	}
}

func (t *tap) hookWrite(write httpsnoop.WriteFunc) httpsnoop.WriteFunc {
	return func(text []byte) (int, error) {
		if t.refused() || t.isWrite() {
			t.body = append(t.body, text...)
		}
		return write(text)
	}
}

// answered tells of the answer, once.
func (t *tap) answered() {
	if t.exchange.Answer != nil {
		return
	}
	answer := &hosted.Answer{}
	warnings, _ := utilnet.ParseWarningHeaders(t.header["Warning"]) // the server writes none that is malformed
	for _, warning := range warnings {
		answer.Warnings = append(answer.Warnings, warning.Text)
	}
	if t.refused() {
		answer.Err = refusalIn(t.code, t.body, t.header.Get("Content-Type"))
	} else if stored := objectIn(t.body, t.header.Get("Content-Type")); stored != nil {
		answer.ResourceVersion = stored.ResourceVersion
	}
	t.exchange.Answer = answer
	t.tell(t.exchange)
}

var requestInfo = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}

// exchangeOf reads a request, and leaves it for the server to read again.
func exchangeOf(identity string, r *http.Request) hosted.Exchange {
	info, err := requestInfo.NewRequestInfo(r)
	if err != nil || !info.IsResourceRequest {
		return hosted.Exchange{Identity: identity, Verb: kube.Get}
	}
	e := hosted.Exchange{
		Identity: identity, Group: info.APIGroup, Version: info.APIVersion, Resource: info.Resource,
		Key: kube.Key{Namespace: info.Namespace, Name: info.Name}, DryRun: r.URL.Query().Has("dryRun"),
	}
	e.Verb, e.Action = verbOf(info)
	ofObject := info.Subresource == "" || info.Subresource == "status"
	switch {
	case e.Verb == kube.Watch, info.Verb == "deletecollection":
		e.Part = selectorsOf(r.URL.Query(), info.Name)
	case info.Verb == "patch" && ofObject:
		e.Sent, e.Part = patchIn(peek(r), r.Header.Get("Content-Type"))
	case (info.Verb == "create" || info.Verb == "update") && ofObject:
		e.Sent = objectIn(peek(r), r.Header.Get("Content-Type"))
	}
	if e.Sent != nil {
		e.Key.Name = cmp.Or(e.Key.Name, e.Sent.Name)
	}
	if e.DryRun {
		e.Part = strings.TrimSuffix("dry run, "+e.Part, ", ")
	}
	return e
}

// verbOf returns an agent's nearest verb, and the request's own if that is another. A list is how a watch begins.
func verbOf(info *request.RequestInfo) (verb kube.Verb, action string) {
	action = strings.TrimSuffix(info.Verb+"-"+info.Subresource, "-")
	switch action {
	case "get", "watch", "create", "update", "update-status", "delete":
		return kube.Verb(action), ""
	case "list":
		return kube.Watch, action
	case "deletecollection":
		return kube.Delete, ""
	case "patch-status":
		return kube.UpdateStatus, action
	case "update-approval":
		return kube.Approve, ""
	case "update-finalize":
		return kube.Finalize, ""
	}
	if info.Verb == "get" {
		return kube.Get, action
	}
	return kube.Update, action
}

// selectorsOf leaves out the selector of one object, whose name says the same.
func selectorsOf(query url.Values, name string) string {
	fields := query.Get("fieldSelector")
	if fields == "metadata.name="+name {
		fields = ""
	}
	return strings.Trim(query.Get("labelSelector")+","+fields, ",")
}

// peek returns a request's body, up to more than the server takes.
func peek(r *http.Request) []byte {
	const longest = 4 << 20
	body, _ := io.ReadAll(io.LimitReader(r.Body, longest)) // the server meets the same error
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(body), r.Body), r.Body}
	return body
}
