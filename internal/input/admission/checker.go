package admission

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// checker is a Check with its programs and its verdicts so far. It is safe for concurrent use.
type checker struct {
	Check
	written  *yamlfile.Node
	compiled func() (*program, yamlfile.Problems)

	mu sync.Mutex
	// verdicts are by the digest of all that the expressions can read.
	verdicts map[[sha256.Size]byte]func() *verdict
}

// mostVerdicts bounds what a process remembers over many runs.
const mostVerdicts = 1 << 15

func newChecker(check Check, written *yamlfile.Node) *checker {
	c := &checker{Check: check, written: written}
	c.compiled = sync.OnceValues(c.compile)
	return c
}

// judge evaluates the rules once for all the SNOs on which they would read the same.
func (c *checker) judge(cluster kube.Reader, o *kube.Object) *verdict {
	p, problems := c.compiled()
	if problems != nil {
		panic(problems) // New leaves out a scenario's broken rules, and a test compiles the shipped ones
	}
	in := &subject{cluster: cluster, object: o, related: c.Related}
	values, key := in.read(p.reads)

	c.mu.Lock()
	if c.verdicts == nil || len(c.verdicts) >= mostVerdicts {
		c.verdicts = map[[sha256.Size]byte]func() *verdict{}
	}
	once := c.verdicts[key]
	if once == nil {
		once = sync.OnceValue(func() *verdict { return p.evaluate(values) })
		c.verdicts[key] = once
	}
	c.mu.Unlock()
	return once()
}

// mistakes returns what is wrong with a scenario's check, its expressions aside.
func (c *checker) mistakes() (problems yamlfile.Problems) {
	if c.APIVersion == "" || c.Kind == "" || len(c.Rules) == 0 {
		problems.Add(c.At, "an entry of admission needs apiVersion, kind and rules", "")
	}
	if c.Related != nil && (c.Related.APIVersion == "" || c.Related.Kind == "") {
		problems.Add(c.written.Locate("related"), "related needs apiVersion and kind", "")
	}
	if api.Secret.Describes(c.APIVersion, c.Kind) || c.Related != nil && api.Secret.Describes(c.Related.APIVersion, c.Related.Kind) {
		problems.Add(c.At, "an admission rule cannot read Secrets", "its messages would show their values")
	}
	if c.Code != 0 && (c.Errors != firstError || c.Code != http.StatusBadRequest && c.Code != http.StatusForbidden) {
		problems.Add(c.written.Locate("code"), "code is 400 or 403, and needs errors: first", "a list of all errors is a 422")
	}
	if c.IfOff != "" && c.RunsIf == "" {
		problems.Add(c.written.Locate("ifOff"), "ifOff needs runsIf", "")
	}
	if c.AtEnd && (c.Controller || c.Webhook != "" || c.RunsIf != "" || c.Errors != "") {
		problems.Add(c.written.Locate("atEnd"), "controller, webhook, errors and runsIf mean nothing at the end", "leave them out")
	}
	if c.ByCRD && (c.AtEnd || c.Controller || c.Webhook != "" || c.RunsIf != "" || c.Errors != "") {
		problems.Add(c.written.Locate("byCRD"), "atEnd, controller, webhook, errors and runsIf mean nothing to a CRD", "leave them out")
	}
	if c.Controller {
		problems = append(problems, c.controllerMistakes()...)
	}
	return problems
}

func (c *checker) controllerMistakes() (problems yamlfile.Problems) {
	at := c.written.Locate("controller")
	var asking []string
	asks := false
	for _, other := range shipped() {
		if other.Controller {
			asking = append(asking, other.Kind)
			asks = asks || groupKind(other.APIVersion, other.Kind) == groupKind(c.APIVersion, c.Kind)
		}
	}
	if !asks {
		problems.Add(at, fmt.Sprintf("no simulated controller asks for the rules of %.100s in %.100s", c.Kind, c.APIVersion),
			"only those of "+strings.Join(asking, " and ")+" do")
	}
	warns := slices.ContainsFunc(c.Rules, func(r Rule) bool { return r.Warn })
	if warns || c.Webhook != "" || c.RunsIf != "" || c.Errors != "" {
		problems.Add(at, "webhook, errors, runsIf and warn mean nothing to a controller", "leave them out")
	}
	return problems
}
