package sim

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/snosim/snosim/internal/backdrop"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/metrics"
)

// conclude takes the closing look, ends the history, and judges it.
func (r *run) conclude(ctx context.Context) (*metrics.Result, error) {
	_ = r.hub.recorder.Wait() // its tasks return nothing
	r.record()
	footer := &history.Footer{}
	if cause := context.Cause(r.life); ctx.Err() != nil {
		footer.Verdict, footer.Reason = metrics.Interrupted, "the run was interrupted"
	} else if cause != nil {
		footer.Verdict, footer.Reason = metrics.Invalid, r.observer.Secrets.On("").Text(cause.Error())
	} else {
		footer.EndedEarly = r.whyEndedEarly()
		r.advise()
		r.closeAsserts()
		r.observer.LookForDrift()
		r.record()
	}
	for _, m := range r.own {
		if s := r.snos[m.Name]; s != nil {
			s.probe()
		}
	}
	r.recordComplaints()
	footer.Largest = r.observer.Close()
	footer.API, _ = r.observer.API()
	r.measure(footer)
	footer.WallSeconds = time.Since(r.started).Round(time.Millisecond).Seconds()
	r.record()
	end := &history.End{Seen: history.Seen{T: r.observer.Now()}, Footer: footer}
	r.judge.Add(end)
	r.closeRehearsal()
	result := r.judge.Result()
	r.judged.Store(result)
	r.tell()
	if r.file == nil {
		return result, nil
	}
	r.file.Write(end)
	text, err := json.MarshalIndent(result, "", "  ")
	return result, errors.Join(err, r.closeHistory(), os.WriteFile(filepath.Join(r.Out, "result.json"), append(text, '\n'), 0o644), r.saveMetrics(), r.saveDumps(), r.saveRehearsal(), r.saveSpells())
}

func (r *run) saveSpells() error {
	record := &backdrop.Record{Faults: r.faults.Spells(r.epoch), Steps: r.timeline.Spells()}
	return record.Save(r.Out)
}

// advise notes the parts of the scenario that came to nothing.
func (r *run) advise() {
	advise := func(cluster string, at yamlfile.Position, format string, args ...any) {
		r.observer.Record(cluster, &history.Advice{Source: at.String(), Message: fmt.Sprintf(format, args...)})
	}
	for _, f := range r.faults.Unhit() {
		if r.Only == nil {
			advise("", f.At, "The %s fault on line %d hit no cluster.", f.Type, f.At.Line)
		}
	}
	for _, failure := range r.timeline.Failures() {
		if failure.Err == nil {
			failure.Err = errors.New("the run ended first")
		}
		advise(failure.Cluster, failure.At, "The step on line %d was not finished: %v. It was to %s.", failure.At.Line, failure.Err, failure.Purpose)
	}
	for _, miss := range r.timeline.Misses() {
		advise(miss.Cluster, miss.At, "The step on line %d hit nothing: %s.", miss.At.Line, miss.Why)
	}
}

func (r *run) hold(result *metrics.Result) error {
	kubeconfig := r.Kubeconfig
	if server := r.hub.server; server != nil {
		kubeconfig = filepath.Join(server.Dir, "kubeconfig")
		if err := server.WriteKubeconfig(kubeconfig, hosted.Admin); err != nil {
			return err
		}
	}
	r.Hold(result, kubeconfig)
	return nil
}
