// Package fingerprint tells whether two processes run the same scenario. It goes by what the files
// hold, not by where they are, and leaves out the values of Secrets, so that it may be saved and sent.
package fingerprint

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/catalog"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

// Of returns a digest for each field of the scenario, and for the clusters that the run is limited to.
func Of(p *plan.Plan, only []string) (history.Fingerprint, error) {
	d := digester{scrub: p.Scrub}
	parts := kube.Map(d.tree(&p.Spec))
	// What these two bring is in the other fields by now, and the third changes nothing.
	parts = kube.Without(parts, "extends", "sourceCRs", "description")
	parts["policies"] = []any{p.Manifests, p.OnceSettled}
	parts["crds"] = []any{p.HubCRDs, p.SNOSeed}
	parts["fleet"] = []any{parts["fleet"], d.members(p.Members)}
	parts["catalogs"] = d.catalogs(p.Catalogs)
	parts["timeline"] = p.Actions
	parts["expect"] = p.Expectations
	parts["env"] = d.environments(p)
	parts["--only"] = slices.Compact(slices.Sorted(slices.Values(only)))
	digests := history.Fingerprint{}
	for name, part := range parts {
		digests[name] = d.digest(part)
	}
	return digests, d.err
}

// digester keeps the first error.
type digester struct {
	scrub *secret.Input
	err   error
}

var placeless = jsonv2.WithMarshalers(jsonv2.JoinMarshalers(
	jsonv2.MarshalFunc(func(plan.Path) ([]byte, error) { return []byte("true"), nil }),
	// A step's node may be a path. Its objects are in the action.
	jsonv2.MarshalFunc(func(yamlfile.Node) ([]byte, error) { return []byte("true"), nil }),
	jsonv2.MarshalFunc(func(e plan.Expression) ([]byte, error) { return jsonv2.Marshal(e.Text) }),
	jsonv2.MarshalFunc(func(m manifest.Manifest) ([]byte, error) { return m.JSON(), nil }),
	jsonv2.MarshalFunc(func(o *kube.Object) ([]byte, error) { return o.JSON(), nil }),
	jsonv2.MarshalFunc(func(c plan.Controller) ([]byte, error) {
		c.Env = nil
		if len(c.Command) > 0 {
			c.Command = append([]string{filepath.Base(c.Command[0])}, c.Command[1:]...)
		}
		return jsonv2.Marshal(c)
	}),
))

func (d *digester) tree(value any) any {
	text, err := jsonv2.Marshal(value, placeless, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		d.err = cmp.Or(d.err, err)
		return nil
	}
	return kube.OfText(text).Tree()
}

var credentialsInURL = regexp.MustCompile(`://[^/@\s]+@`)

func (d *digester) digest(value any) string {
	tree := kube.MapText(secret.Redact(d.tree(value)), func(text string) string {
		return d.scrub.Replace(credentialsInURL.ReplaceAllLiteralString(text, "://"))
	})
	text, err := jsonv2.Marshal(tree, jsonv2.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	d.err = cmp.Or(d.err, err)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

func (d *digester) members(members []plan.Member) (digests []string) {
	installs := map[*stock.Install]string{}
	for i := range members {
		m := &members[i]
		parts := []any{m.Name, m.Install, m.Labels, m.Instance, m.Needs}
		if m.Shape != nil {
			install := m.Shape.Install
			if installs[install] == "" {
				installs[install] = d.digest([]any{install.Settings, install.Manifests, install.Given})
			}
			parts = append(parts, m.Shape.Site, installs[install])
		}
		digests = append(digests, d.digest(parts))
	}
	return digests
}

// catalogs reads the files again, because a plan keeps only an index of them.
func (d *digester) catalogs(catalogs []plan.Catalog) (digests []string) {
	for _, c := range catalogs {
		paths, err := catalog.Files(c.Path.Beside())
		sum := sha256.New()
		for _, path := range paths {
			err = cmp.Or(err, copyFile(sum, path))
		}
		d.err = cmp.Or(d.err, err)
		digests = append(digests, c.Image, hex.EncodeToString(sum.Sum(nil)))
	}
	return digests
}

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, file)
	return errors.Join(err, file.Close())
}

// environments returns the controllers' variables from the scenario as it is saved, which lacks their credentials.
func (d *digester) environments(p *plan.Plan) (environments []any) {
	documents, err := yamlfile.Parse(p.Name, []byte(p.Resolved))
	d.err = cmp.Or(d.err, err)
	for _, document := range documents {
		saved := document.Tree()
		kube.Walk([]any{kube.At(saved, "controllers"), kube.At(saved, "realSpokes")}, func(object map[string]any) {
			if env := object["env"]; env != nil {
				environments = append(environments, env)
			}
		})
	}
	return environments
}
