package dump

import (
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/secret"
	"github.com/snosim/snosim/internal/testkit"
)

func dumpOf(t *testing.T, objects string) string {
	t.Helper()
	cluster := fakecluster.New(api.BuiltinKinds, &clock.Stepped{})
	cluster.Seed(testkit.Objects(t, objects)...)
	scope := secret.NewLedger(secret.NewInput(nil, nil)).On("sno1")
	return Text("sno1", cluster, func(*kube.Object) []secret.Scope { return []secret.Scope{scope} })
}

func TestADumpIsInOrderWithoutEventsOrStamps(t *testing.T) {
	text := dumpOf(t, `
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: shop, uid: u1, resourceVersion: "7"}}
---
{apiVersion: v1, kind: Event, metadata: {name: e, namespace: shop}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}}
`)
	var got []string
	for _, o := range testkit.Objects(t, text) {
		got = append(got, o.Kind+" "+o.Name)
		if o.UID != "" || o.ResourceVersion != "" {
			t.Errorf("%s keeps what a server stamped on it", o.Name)
		}
	}
	if want := []string{"ConfigMap a", "ConfigMap b", "Namespace shop"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestADumpWithholdsSecretsAndKeepsOtherData(t *testing.T) {
	text := dumpOf(t, `
{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}, data: {password: b3BlbnNlc2FtZQ==}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}, data: {motto: in plain sight, sealed: "$ocm_encrypted:c2VhbGVkIHRleHQ="}}
`)
	testkit.Contains(t, text, "password", "in plain sight")
	for _, value := range []string{"b3BlbnNlc2FtZQ", "c2VhbGVkIHRleHQ"} {
		if strings.Contains(text, value) {
			t.Errorf("the dump shows %s:\n%s", value, text)
		}
	}
}
