package configpolicy

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// Recheck evaluates a ConfigurationPolicy as if it only informed, and so makes no request but dry runs.
// It reports whether the cluster meets it, and what that rests on.
func Recheck(c *kube.Client, site *reconcile.Site, policy *kube.Object) (met bool, reads []tmpl.Read) {
	e := newEvaluation(c, site, policy)
	e.enforce = false
	e.run()
	return stateOf(e.details) == api.Compliant, e.reads
}
