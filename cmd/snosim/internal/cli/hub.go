package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/sim"
)

func (p Process) hubCommand() *cobra.Command {
	var kubeconfig string
	var crds []string
	options := hosted.Options{Watched: true, PolicyWebhook: true}
	c := &cobra.Command{
		Use: "hub --kubeconfig-out FILE", Short: "Serve an empty embedded hub, with its CRDs, until interrupted", Args: takes(0, 0),
		Example: "  snosim hub --kubeconfig-out hub.kubeconfig",
		RunE: func(c *cobra.Command, _ []string) error {
			var err error
			options.CRDs, err = manifest.HubCRDs(crds)
			if err != nil {
				return err
			}
			return p.serveHub(c.Context(), options, kubeconfig)
		},
	}
	c.Flags().StringVar(&kubeconfig, "kubeconfig-out", "", "the `FILE` for the hub's kubeconfig, which must be new, and goes with the hub")
	c.Flags().StringArrayVar(&crds, "crds", nil, "real CRDs at this `PATH`, in place of the built-in ones; may be repeated")
	c.Flags().BoolVar(&options.Fsync, "fsync", false, "make etcd sync to disk")
	c.Flags().BoolVar(&options.PriorityAndFairness, "priority-and-fairness", false, "turn on API Priority and Fairness")
	_ = c.MarkFlagRequired("kubeconfig-out") // the flag exists
	return c
}

func (p Process) serveHub(ctx context.Context, options hosted.Options, kubeconfig string) error {
	if exists(kubeconfig) {
		return fmt.Errorf("%s exists: snosim overwrites no kubeconfig", kubeconfig)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	options.Failed = func(error) { stop() } // Stop tells why
	server, err := p.Embedded(ctx, options)
	if err != nil {
		return failure(err)
	}
	// By way of another name, so that whoever waits for the file never reads half of it.
	if err = server.WriteKubeconfig(kubeconfig+".new", hosted.Admin); err == nil {
		err = os.Rename(kubeconfig+".new", kubeconfig)
	}
	if err == nil {
		p.announce(ctx.Done(), fmt.Sprintf("The hub is at %s until Ctrl-C:\n  export KUBECONFIG=%s\n", server.Config.Host, commandLine(kubeconfig)))
		err = os.Remove(kubeconfig)
	}
	if err = errors.Join(err, server.Stop()); err != nil {
		return failure(err)
	}
	return exitWith(exitInterrupted)
}

func (p Process) cleanCommand() *cobra.Command {
	var kubeconfig, runID string
	c := &cobra.Command{
		Use: "clean --kubeconfig FILE", Short: "Remove what runs have left on an external hub, finalizers included", Args: takes(0, 0),
		Example: "  snosim clean --kubeconfig hub.kubeconfig\n  snosim clean --kubeconfig hub.kubeconfig --run-id x7k2m9qd",
		RunE: func(c *cobra.Command, _ []string) error {
			removed, err := sim.Clean(c.Context(), kubeconfig, runID)
			if err == nil {
				p.print(fmt.Sprintf("Removed %d objects.\n", removed))
			}
			return failure(err)
		},
	}
	c.Flags().StringVar(&kubeconfig, "kubeconfig", "", "the hub's kubeconfig `FILE`")
	c.Flags().StringVar(&runID, "run-id", "", "only the run of this `ID` (default: every run, also one that is going on)")
	_ = c.MarkFlagRequired("kubeconfig") // the flag exists
	return c
}
