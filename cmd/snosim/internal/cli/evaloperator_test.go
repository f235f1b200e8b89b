package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestCorpusOperatorPolicy(t *testing.T) {
	for _, path := range testkit.Glob(t, testkit.Corpus(t, "operator-policy/*/want.txt")) {
		dir := filepath.Dir(path)
		args := []string{"eval", "--policy", filepath.Join(dir, "policy.yaml"), filepath.Join(dir, "input.yaml")}
		if strings.Contains(testkit.Read(t, dir, "policy.yaml"), "remediationAction: enforce") {
			args = append(args, "--enforce")
		}
		code, out, errOut := snosim(t, args...)
		var messages string
		for line := range strings.Lines(out) {
			if strings.HasPrefix(strings.TrimPrefix(line, "Non"), "Compliant; ") {
				messages += line
			}
		}
		want := testkit.Read(t, dir, "want-history.txt")
		if messages != want || lastLine(out) != lastLine(testkit.Read(t, path)) || (code == 0) != strings.HasPrefix(testkit.Read(t, path), "Compliant") {
			t.Errorf("%s: exit code %d\nwant %s\n got %s%s", filepath.Base(dir), code, want, out, errOut)
		}
	}
}

func TestEvalTakesAnOperatorPolicy(t *testing.T) {
	t.Parallel()
	bare := func(spec string) string {
		return "{apiVersion: policy.open-cluster-management.io/v1beta1, kind: OperatorPolicy, metadata: {name: o}, spec: {upgradeApproval: None, " + spec + "}}"
	}
	const (
		where   = "subscription: {name: sundial, namespace: clocks, channel: stable, sourceNamespace: default, "
		whole   = where + "source: shop}"
		fromKey = `'{{ fromSecret "default" "local" "pw" | base64dec }}'`
	)
	for name, c := range map[string]struct {
		policy, flags string
		code          int
		says          string
	}{
		"bare":            {bare("complianceType: mustnothave, " + whole), "", 0, "Compliant; the policy spec is valid, the OperatorGroup is not present"},
		"in a Policy":     {testkit.Policy{Name: "p", Enforce: true, Template: bare("complianceType: musthave, " + whole)}.String(), "", exitNotMet, "the Subscription required by the policy was not found"},
		"enforced":        {bare("complianceType: musthave, " + whole), "--enforce", exitNotMet, "the Subscription matches what is required by the policy"},
		"invalid":         {bare("complianceType: musthave, subscription: {}"), "", exitNotMet, "NonCompliant; name is required in spec.subscription"},
		"refused":         {bare("complianceType: MustNotHave, " + whole), "", exitBadInput, `complianceType "MustNotHave"`},
		"unknown field":   {bare("complianceType: musthave, version: [a], " + whole), "", exitBadInput, `unknown field "spec.version"`},
		"in 2.7":          {bare("complianceType: mustnothave, " + whole), "--release=acm-2.7", exitBadInput, "this release has no OperatorPolicy"},
		"with a Secret's": {bare("complianceType: musthave, " + where + "source: " + fromKey + "}"), "", exitNotMet, "CatalogSource '(secret from default/local)' was not found"},
	} {
		dir := testkit.Folder(t, "policy.yaml", c.policy,
			"objects.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: local, namespace: default}, data: {pw: "+base64Of("qz7x")+"}}")
		code, out, errOut := snosim(t, append([]string{"eval", "--policy", dir + "/policy.yaml", dir + "/objects.yaml"}, strings.Fields(c.flags)...)...)
		if code != c.code || !strings.Contains(lastLine(out)+errOut, c.says) || strings.Contains(out+errOut, "qz7x") {
			t.Errorf("%s: exit code %d\n%s%s", name, code, out, errOut)
		}
	}
}
