package sim

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/snosim/snosim/agents/hub/talm"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/metrics"
)

const scenarioFile = "scenario.yaml"

// recording is the history on its way to the disk and to the judge.
type recording struct {
	judge    *metrics.Judge
	file     *history.Writer
	progress history.Progress
	lastTold time.Time
	// shown and judged are for the metrics endpoint.
	shown  atomic.Pointer[history.Progress]
	judged atomic.Pointer[metrics.Result]
	// interim is nil unless there is such an endpoint.
	interim *interim
}

func (r *run) header() *history.Header {
	h := &history.Header{
		FormatVersion: history.FormatVersion, Edition: history.CurrentEdition, Scenario: r.Name, Seed: *r.Seed, Hub: string(r.Hub), Release: string(r.Release), Speed: r.Speed.String(),
		Epoch: r.epoch.UTC(), RunID: r.RunID, Shard: r.Shard, Shards: r.Shards, Batch: r.Arrival.Batch, Every: history.TimeOf(r.Arrival.Every.D()),
		Expect: r.Expectations, Sources: map[string]yamlfile.Position{}, StatusKinds: r.statusKinds(),
		Dump: r.Dump, Remarks: r.Remarks, Supplied: append([]history.Supplied{}, r.Supplied...),
		// On an external hub, or with --hold, somebody else's may be running.
		NoTALM: r.Controllers[talm.Agent.Name].Off && r.hub.external == nil && r.Hold == nil,
	}
	for _, m := range r.own {
		h.Fleet = append(h.Fleet, history.Member{Name: m.Name, Install: m.Install, Version: m.Shape.OpenShift()})
	}
	if r.hub.external != nil {
		h.Inputs = r.hub.external.Inputs
	}
	if len(r.own) < len(r.Members) {
		h.WholeFleet = len(r.Members)
	}
	note := func(manifests []manifest.Manifest) {
		for _, m := range manifests {
			h.Sources[history.SourceKey("", m.Ref())] = m.At
			for object, at := range m.Inner {
				h.Sources[history.SourceKey(api.ReplicaName(m.Key()), object)] = at
			}
		}
	}
	note(r.Manifests)
	note(r.OnceSettled)
	if r.Change != nil {
		note(r.Change.Revision)
	}
	for _, a := range r.Actions {
		note(a.Revision)
		for _, tree := range a.Objects {
			if a.Apply != nil {
				h.Sources[history.SourceKey("", manifest.RefOf(tree))] = a.At
			}
		}
	}
	return h
}

var upgradeKinds = []*kube.Kind{api.ClusterVersion, api.ImageBasedUpgrade}

// statusKinds returns the kinds on an SNO whose status an agent or an operator rule writes.
func (r *run) statusKinds() []string {
	kinds := append(r.Rules.StatusKinds(), api.Namespace.Name)
	for _, kind := range slices.Concat(api.SpokeCustom, []*kube.Kind{machine.KubeletConfig, machine.RuntimeConfig, tuned.PerformanceProfile, tuned.Profile}, upgradeKinds) {
		kinds = append(kinds, kind.Name)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

func (r *run) startRecording(context.Context) (err error) {
	header := r.header()
	r.judge = metrics.NewJudge(header)
	r.progress = r.judge.Progress()
	for _, assumed := range r.Assumed {
		r.observer.Record("", &history.AssumedKind{Policy: assumed.Policy, Object: history.Ref{Kind: assumed.Kind.Name}, APIVersion: assumed.Kind.APIVersion})
	}
	if r.Out == "" {
		return nil
	}
	if err = os.WriteFile(filepath.Join(r.Out, scenarioFile), []byte(r.Resolved), 0o644); err != nil {
		return err
	}
	if r.file, err = history.Create(r.Out); err != nil {
		return err
	}
	r.file.Write(&history.Start{Header: header})
	r.onClose(r.closeHistory)
	return nil
}

func (r *run) closeHistory() error {
	file := r.file
	if r.file = nil; file == nil {
		return nil
	}
	return file.Close()
}

// discard takes back what was saved of a run that never began.
func (r *run) discard() error {
	if r.Out == "" {
		return nil
	}
	return errors.Join(r.closeHistory(), os.Remove(filepath.Join(r.Out, history.FileName)), os.Remove(filepath.Join(r.Out, scenarioFile)))
}

// record passes on what the observer has seen, and reports whether there was anything.
func (r *run) record() bool {
	r.observer.FollowDrift()
	records := r.observer.Flush()
	for _, record := range records {
		r.judge.Add(record)
		r.faults.Follow(record)
		r.react(record)
	}
	if r.interim != nil {
		r.interim.follow(records, r.observer.Now())
	}
	if len(records) > 0 {
		if r.progress = r.judge.Progress(); r.file != nil {
			r.file.Write(records...)
		}
	}
	if time.Since(r.lastTold) > time.Second/8 {
		r.tell()
	}
	return len(records) > 0
}

// react does what a record calls for at once.
func (r *run) react(record history.Record) {
	switch record := record.(type) {
	case *history.Breeding:
		r.fail(fmt.Errorf("objects breed on %s: %s", record.Cluster, record))
	case *history.Arrival:
		// The closing look would come too late for a cluster that is taken away.
		if s := r.snos[record.Cluster]; s != nil && record.State == history.Removing {
			r.observer.LookAt(s.Name)
			s.probe()
		}
	}
}
