package sim

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/secret"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/sim/internal/child"
	"github.com/snosim/snosim/sim/internal/fault"
)

// program returns a command's program. A relative path is relative to the file that names it.
func program(c plan.Controller) string {
	if !strings.ContainsRune(c.Command[0], os.PathSeparator) {
		return c.Command[0]
	}
	path, _ := filepath.Abs(plan.Path{At: c.At, Text: c.Command[0]}.Beside()) // without a working folder, the lookup fails
	return path
}

// kubeconfigFor returns an identity's kubeconfig for a server, or for the external hub if that is nil.
func (r *run) kubeconfigFor(server *hosted.Server, identity string) (string, error) {
	if server == nil {
		return filepath.Abs(r.Kubeconfig)
	}
	path := filepath.Join(server.Dir, identity+".kubeconfig")
	return path, server.WriteKubeconfig(path, identity)
}

func (r *run) startControllers(ctx context.Context) error {
	for _, name := range kube.Keys(r.Controllers) {
		if r.Shard == 0 {
			if err := r.startController(ctx, fault.Hub, name, r.Controllers[name], r.hub.server); err != nil {
				return err
			}
		}
	}
	for _, cluster := range r.Real {
		if s := r.snos[cluster]; s != nil {
			for _, name := range kube.Keys(r.RealSpokes.Controllers) {
				if err := r.startController(ctx, cluster, name, r.RealSpokes.Controllers[name], s.real.server); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *run) startController(ctx context.Context, place, name string, c plan.Controller, server *hosted.Server) error {
	byHand := c.LeftToOthers() && r.Hold != nil && r.paced != nil && server != nil
	if c.Command == nil && !byHand || isGuest(c) {
		return nil
	}
	kubeconfig, err := r.kubeconfigFor(server, name)
	if err != nil {
		return err
	}
	hubKubeconfig, err := r.kubeconfigFor(r.hub.server, hubIdentity(place, name))
	if err != nil {
		return err
	}
	before := r.observer.RequestsFrom(place, name)
	heard := func() bool { return r.observer.RequestsFrom(place, name) > before }
	if byHand {
		r.Say(fmt.Sprintf("waiting for your %s: start it with KUBECONFIG=%s", name, kubeconfig))
		for !heard() && ctx.Err() == nil {
			time.Sleep(time.Second / 10)
		}
		return ctx.Err()
	}
	r.learnCredentials(r.hubConfig(hubIdentity(place, name)))
	if server != nil {
		r.learnCredentials(server.ConfigFor(name))
	}
	process := &child.Process{
		Identity: name, Place: place, Command: append([]string{program(c)}, c.Command[1:]...), Env: kube.With(c.Env, "KUBECONFIG", kubeconfig),
		Values: map[string]string{"kubeconfig": kubeconfig, "hubKubeconfig": hubKubeconfig, "cluster": place},
		Ready:  c.Ready, LogDir: r.Out, Scrub: r.observer.Secrets.ReplaceInLog, Say: r.Say, OnExit: r.fail,
	}
	if server != nil {
		process.Heard = heard
	}
	r.children = append(r.children, process)
	r.onClose(process.Close)
	return process.Start(ctx)
}

// learnCredentials keeps out of a controller's log what its kubeconfig holds.
func (r *run) learnCredentials(config *rest.Config) {
	for _, credential := range []string{config.BearerToken, config.Password, string(config.KeyData)} {
		r.observer.Secrets.LearnForLogs(secret.Holding(credential))
	}
}

// superviseControllers stops and starts the user's controllers as the faults say.
func (r *run) superviseControllers(ctx context.Context) {
	supervise := func(place, identity string, keepDown func(context.Context, bool) error) {
		health, _ := r.faults.Health(place, identity)
		if err := keepDown(ctx, health.Down); err != nil {
			r.fail(err)
		}
	}
	for _, process := range r.children {
		supervise(process.Place, process.Identity, process.KeepDown)
	}
	for _, g := range r.guests {
		supervise(g.Place, g.Identity, g.KeepDown)
	}
}
