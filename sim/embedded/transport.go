package embedded

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
)

// directAddress is where a direct request seems to come from. No client's socket has that port.
const directAddress = "127.0.0.1:1"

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
	r.RemoteAddr, r.RequestURI = directAddress, r.URL.RequestURI()
	if r.Body == nil {
		r.Body = http.NoBody
	}
	recorder := httptest.NewRecorder()
	d.ServeHTTP(recorder, r)
	response := recorder.Result()
	response.ContentLength = int64(recorder.Body.Len())
	return response, nil
}
