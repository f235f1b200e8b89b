package transcript

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// failure answers the agent's next requests of one sort in the server's place.
type failure struct {
	at         yamlfile.Position
	verb       kube.Verb
	kind       string
	code, left int
}

// dryRun is a script's verb for any write that is only tried.
const dryRun kube.Verb = "dry-run"

var verbs = []kube.Verb{kube.Get, kube.Watch, kube.Create, kube.Update, kube.UpdateStatus, kube.Finalize, kube.Delete, dryRun}

func (s *stage) fail(st step) (err error) {
	f := &failure{at: st.at, verb: kube.Verb(st.args[0]), kind: st.args[1], left: 1}
	if !slices.Contains(verbs, f.verb) {
		return fmt.Errorf("no verb %q", f.verb)
	}
	f.code, err = strconv.Atoi(st.args[2])
	if err != nil || f.code < http.StatusBadRequest {
		return fmt.Errorf("%s is no HTTP error", st.args[2])
	}
	if len(st.args) > 3 {
		f.left, err = strconv.Atoi(st.args[3])
	}
	if err != nil || f.left < 1 {
		return errors.New("TIMES is a number from 1 up")
	}
	s.failures = append(s.failures, f)
	return nil
}

// answer gives a request to the cluster, unless the script has a failure for it.
func (s *stage) answer(cluster kube.Cluster, r kube.Request) (kube.Response, error) {
	verb := r.Verb
	if r.DryRun {
		verb = dryRun
	}
	for _, f := range s.failures {
		if f.left > 0 && f.verb == verb && f.kind == r.Kind.Name {
			f.left--
			return kube.Response{}, apierrors.NewGenericServerResponse(f.code, string(r.Verb), r.Kind.Resource(), r.Object.Name, "the script says so", 0, false)
		}
	}
	return cluster.Handle(r)
}

func (s *stage) unusedFailure() error {
	for _, f := range s.failures {
		if f.left > 0 {
			return fmt.Errorf("%s: fail: the agent never met %d of these", f.at, f.left)
		}
	}
	return nil
}
