package sim

import (
	"github.com/snosim/snosim/agents/hub/propagator"
	"github.com/snosim/snosim/agents/sno/configpolicy"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/sim/internal/fault"
)

// A template that another process resolves tells the ledger of Secrets nothing. So it is resolved
// here as well, before any agent hears of the result.

// traceHubTemplates follows the Secrets in a replica that this process's propagator did not make.
func (r *run) traceHubTemplates(c kube.Change) {
	if !c.Kind.Is(api.Policy) || c.New == nil || !api.IsReplica(c.New) {
		return
	}
	builtIn := r.Shard == 0 && r.Controllers[propagator.Agent.Name].Modelled()
	if !builtIn && reconcile.NotStatus(c) {
		propagator.TraceSecrets(r.newSite(fault.Hub), r.hub, c.New)
	}
}

// traceTemplates follows the Secrets in the templates that a real config-policy-controller resolves.
func (s *sno) traceTemplates(c kube.Change) {
	if s.real == nil || !s.up.Load() || s.real.runsBuiltIn(configpolicy.Agent.Name) {
		return
	}
	if (api.TemplateKindOf(c.Kind.Name) != nil || c.Kind.Is(api.Secret) || c.Kind.Is(api.ConfigMap)) && reconcile.NotStatus(c) {
		configPolicy(s.run.Rules).Explain(&kube.Client{Reader: s.cluster}, s.run.newSite(s.Name))
	}
}
