package embedded

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/felixge/httpsnoop"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/kube/remote"
)

// direct calls the server's whole handler chain, authentication included, without socket or TLS.
type direct struct{ http.Handler }

func (d direct) RoundTrip(r *http.Request) (_ *http.Response, err error) {
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	// The server counts on net/http to turn a panic into a broken connection. It ends a request
	// so on purpose, when that is cancelled or times out in the middle of its answer.
	defer func() {
		if cause := recover(); cause != nil {
			err = cmp.Or(r.Context().Err(), fmt.Errorf("the API server broke off its answer: %v", cause))
		}
	}()
	r.RemoteAddr, r.RequestURI = "127.0.0.1:1", r.URL.RequestURI()
	if r.Body == nil {
		r.Body = http.NoBody
	}
	recorder := httptest.NewRecorder()
	d.ServeHTTP(recorder, r)
	response := recorder.Result()
	response.ContentLength = int64(recorder.Body.Len())
	return response, nil
}

var requestInfo = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}

// observed reports the requests of foreign processes, which no client of snosim's sees.
func (s *server) observed(next http.Handler) http.Handler {
	identities := map[string]string{}
	for _, identity := range s.options.Observed {
		identities["Bearer "+s.Tokens[identity]] = identity
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		identity := identities[r.Header.Get("Authorization")]
		if identity == "" {
			next.ServeHTTP(w, r)
			return
		}
		exchange, code := exchangeOf(identity, r), http.StatusOK
		var refusal []byte
		next.ServeHTTP(httpsnoop.Wrap(w, httpsnoop.Hooks{
			WriteHeader: func(write httpsnoop.WriteHeaderFunc) httpsnoop.WriteHeaderFunc {
				return func(status int) {
					if code = status; exchange.Verb == kube.Watch && code == http.StatusOK {
						s.options.Foreign(exchange) // now, for a watch goes on for long
					}
					write(status)
				}
			},
			Write: func(write httpsnoop.WriteFunc) httpsnoop.WriteFunc {
				return func(text []byte) (int, error) {
					if code >= http.StatusBadRequest {
						refusal = append(refusal, text...)
					}
					return write(text)
				}
			},
		}), r)
		if code >= http.StatusBadRequest {
			exchange.Err = remote.StatusError(code, printable(refusal))
		}
		if exchange.Verb != kube.Watch || exchange.Err != nil {
			s.options.Foreign(exchange)
		}
	})
}

// printable leaves the text of a Status that the server sent as protobuf.
func printable(body []byte) []byte {
	return []byte(strings.Map(func(r rune) rune {
		if r < ' ' || r == '\uFFFD' {
			return ' '
		}
		return r
	}, string(body)))
}

func exchangeOf(identity string, r *http.Request) hosted.Exchange {
	exchange := hosted.Exchange{Identity: identity, Verb: kube.Get}
	info, err := requestInfo.NewRequestInfo(r)
	if err != nil || !info.IsResourceRequest {
		return exchange
	}
	exchange.Group, exchange.Resource, exchange.Key = info.APIGroup, info.Resource, kube.Key{Namespace: info.Namespace, Name: info.Name}
	if r.URL.Query().Has("dryRun") {
		return exchange
	}
	switch info.Verb {
	case "create", "delete", "watch":
		exchange.Verb = kube.Verb(info.Verb)
	case "deletecollection":
		exchange.Verb = kube.Delete
	case "update", "patch":
		if exchange.Verb = kube.Update; info.Subresource == "status" {
			exchange.Verb = kube.UpdateStatus
		}
	}
	return exchange
}
