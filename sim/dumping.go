package sim

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
	"github.com/snosim/snosim/sim/internal/dump"
)

func (r *run) checkDump(context.Context) error {
	if len(r.Dump) > 0 && r.Out == "" {
		return yamlfile.Problems{{Cause: "Options.Dump needs a folder to save to", Hint: "set Options.Out"}}
	}
	return r.CheckDump(r.Dump, r.Only)
}

// saveDumps writes no file for a cluster that has no objects, since an empty one could be taken for its state.
func (r *run) saveDumps() (err error) {
	for _, name := range r.Dump {
		switch s := r.snos[name]; {
		case s == nil:
			r.Say(fmt.Sprintf("warning: --dump: %s is another shard's, so its objects are not saved here", name))
		case !s.up.Load():
			r.Say(fmt.Sprintf("warning: --dump: %s never came up, so it has no objects to save", name))
		default:
			err = errors.Join(err, s.saveDump())
		}
	}
	return err
}

func (s *sno) saveDump() error {
	path := history.DumpPath(s.run.Out, s.Name)
	text := dump.Text(s.Name, s.cluster, func(o *kube.Object) []secret.Scope { return s.run.secretsIn(s.Name, o) })
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o644)
	}
	if err != nil {
		_ = os.Remove(path) // a part would read as the whole
		return fmt.Errorf("cannot save the objects of %s: %w", s.Name, err)
	}
	return nil
}

// secretsIn returns the parts of the ledger that bear on an object. On the hub, one may hold what was resolved for any cluster.
func (r *run) secretsIn(place string, o *kube.Object) []secret.Scope {
	ledger := r.observer.Secrets
	if !r.isHub(place) {
		return []secret.Scope{ledger.On(place)}
	}
	return []secret.Scope{ledger.On(r.observer.ClusterOf(o)), ledger.On(api.LocalCluster), ledger.On("")}
}
