package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/snosim/snosim/internal/backdrop"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube/parcel"
	"github.com/snosim/snosim/internal/kube/remote"
	"github.com/snosim/snosim/sim"
)

// openBox returns the place on a hub where the shards of a run leave their results.
func openBox(kubeconfig, namespace, runID string) (parcel.Box, error) {
	if kubeconfig == "" || validation.IsDNS1123Label(runID) != nil || validation.IsDNS1123Label(namespace) != nil {
		return parcel.Box{}, errors.New("results on a hub need --kubeconfig, and a --run-id and a namespace of lower-case letters, digits and hyphens")
	}
	config, err := remote.ReadKubeconfig(kubeconfig)
	if err != nil {
		return parcel.Box{}, err
	}
	config.Timeout = 2 * time.Minute
	client, err := corev1client.NewForConfig(config)
	if err != nil {
		return parcel.Box{}, fmt.Errorf("%s: %w", kubeconfig, err)
	}
	return parcel.Box{ConfigMaps: client.ConfigMaps(namespace), RunID: runID}, nil
}

// publisher leaves on the hub what merge needs of a shard. Without a namespace it does nothing.
type publisher struct {
	namespace string
	box       parcel.Box
	shard     int
}

func (p *publisher) register(c *cobra.Command) {
	c.Flags().StringVar(&p.namespace, "publish", "", "also leave the shard's history in ConfigMaps of this `NAMESPACE` on the hub, for merge --kubeconfig")
}

// open makes sure, before the run, that its results can be left.
func (p *publisher) open(ctx context.Context, options *sim.Options) (err error) {
	if p.namespace == "" {
		return nil
	}
	if options.Shards == 0 {
		return errors.New("--publish needs --shard")
	}
	p.shard = options.Shard
	p.box, err = openBox(options.Kubeconfig, p.namespace, options.RunID)
	if err != nil {
		return err
	}
	if err := p.box.Check(ctx); err != nil {
		return fmt.Errorf("--publish %s: %w", p.namespace, err)
	}
	return nil
}

// clear removes the shard's older results, which could be taken for those of the run that now begins.
func (p *publisher) clear(ctx context.Context) error {
	if p.namespace == "" {
		return nil
	}
	return failure(p.box.Clear(ctx, p.shard))
}

// publish also follows a run that was interrupted, so that merge can say so.
func (p *publisher) publish(ctx context.Context, dir string) error {
	if p.namespace == "" || !holdsRun(dir) {
		return nil
	}
	records, recordsErr := os.ReadFile(filepath.Join(dir, history.FileName))
	scenario, scenarioErr := os.ReadFile(filepath.Join(dir, scenarioFile))
	files := map[string][]byte{history.FileName: records, scenarioFile: scenario}
	if spells, err := os.ReadFile(filepath.Join(dir, backdrop.FileName)); err == nil { // not every run has it
		files[backdrop.FileName] = spells
	}
	err := errors.Join(recordsErr, scenarioErr)
	if err == nil {
		err = p.box.Put(context.WithoutCancel(ctx), p.shard, files)
	}
	if err != nil {
		return failure(fmt.Errorf("cannot leave the results on the hub, so they are only in %s: %w", dir, err))
	}
	return nil
}
