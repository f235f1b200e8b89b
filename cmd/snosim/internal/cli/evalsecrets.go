package cli

import (
	"github.com/snosim/snosim/agents/sno/configpolicy"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/secret"
	"github.com/snosim/snosim/internal/tmpl"
)

// evalSecrets keeps Secrets out of what eval prints.
type evalSecrets struct {
	shared *tmpl.Shared
	// inPolicy: the policy's own text has a Secret's value, so no error may quote it.
	inPolicy bool
}

func newEvalSecrets(policy manifest.Manifest, objects []manifest.Manifest) evalSecrets {
	trees := []any{policy.Tree()}
	for _, m := range objects {
		trees = append(trees, m.Tree())
	}
	return evalSecrets{&tmpl.Shared{Secrets: secret.NewLedger(secret.NewInput(trees, tmpl.Functions()))}, secret.Written(trees[0]) != nil}
}

func (s evalSecrets) text(text string) string {
	if s.inPolicy {
		text = message.Brief(text)
	}
	return s.shared.Secrets.On("").Text(text)
}

func (s evalSecrets) failure(err error) string { return s.text(err.Error()) }

func (s evalSecrets) verdict(v configpolicy.Verdict) configpolicy.Verdict {
	for i, text := range v.Messages {
		v.Messages[i] = s.text(text)
	}
	for i := range v.Related {
		object := &v.Related[i].Object
		ref := s.shared.Secrets.On("").Ref(history.Ref{Kind: object.Kind, Namespace: object.Metadata.Namespace, Name: object.Metadata.Name})
		object.Kind, object.Metadata.Namespace, object.Metadata.Name = ref.Kind, ref.Namespace, ref.Name
		v.Related[i].Reason = s.text(v.Related[i].Reason)
	}
	return v
}
