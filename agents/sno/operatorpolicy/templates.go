package operatorpolicy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
	"github.com/snosim/snosim/internal/tmpl"
)

func (p *pass) resolvesTemplates() bool {
	disabled, _ := strconv.ParseBool(p.policy.Annotations[api.DisableTemplates]) // any other word leaves them on
	return !disabled
}

func (p *pass) hasHubTemplates() bool { return p.resolvesTemplates() && tmpl.HasHub(p.policy.Spec) }

// resolve runs the templates in the piece of the spec from which an object of a kind is made.
// They get no context, and nothing is decrypted.
func (p *pass) resolve(piece *kube.Part, kind *kube.Kind) (resolved *kube.Part, err error) {
	resolved = piece
	if p.resolvesTemplates() && bytes.Contains(piece.JSON(), []byte("{{")) {
		resolved, err = p.resolver().Resolve(piece, nil)
	}
	if shared := p.site.Templates; shared != nil && err == nil {
		followSecrets(shared.Secrets.On(p.site.Cluster), kind, "", resolved.Tree())
	}
	return resolved, err
}

func (p *pass) resolver() *tmpl.Resolver {
	if p.templates == nil {
		p.templates = &tmpl.Resolver{
			Cluster: p.api, Full: p.site.Release.FullTemplates, Now: p.now, Draws: p.site.Draws.For("template", p.policy.Name),
			Shared: p.site.Templates, Policy: p.policy.Name, For: p.site.Cluster,
		}
	}
	return p.templates
}

// followSecrets tells the ledger that what came from a Secret goes on, under the same key, into an object of a kind.
func followSecrets(ledger secret.Scope, kind *kube.Kind, key string, tree any) {
	switch tree := tree.(type) {
	case map[string]any:
		for _, inner := range kube.Keys(tree) {
			followSecrets(ledger, kind, secret.AsKey, inner)
			followSecrets(ledger, kind, inner, tree[inner])
		}
	case []any:
		for _, item := range tree {
			followSecrets(ledger, kind, key, item)
		}
	default:
		var landings []secret.Landing
		// The hub's templates landed it in an OperatorPolicy, and the SNO's in a piece that has no kind.
		for _, from := range [...]string{api.OperatorPolicy.Name, ""} {
			ledger.Trace(secret.Place{Kind: from}.At(key), tree, func(text, origin string) {
				landings = append(landings, secret.Landing{Kind: kind.Name, Key: key, Value: text, Origin: origin})
			})
		}
		for _, landing := range landings {
			ledger.Land(landing)
		}
	}
}

// resolveVersions returns the names of the CSVs that the policy lists.
func (p *pass) resolveVersions() ([]string, error) {
	if len(p.spec.Versions) == 0 {
		return nil, nil
	}
	type versionsPiece struct{ *kube.Part }
	piece := kube.Memo(p.policy.Spec, func() versionsPiece { return versionsPiece{kube.Of(p.spec.Versions)} })
	resolved, err := p.resolve(piece.Part, api.CSV)
	if err != nil {
		return nil, fmt.Errorf("could not resolve the version template: %w", err)
	}
	var entries []string
	if err = json.Unmarshal(resolved.JSON(), &entries); err != nil {
		return nil, fmt.Errorf("failed to unmarshal the spec.versions field after template resolution: %w", err)
	}
	return api.ListedCSVs(entries), nil
}
