package propagator

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/testkit"
)

const protectedOnTwoClusters = `
{apiVersion: v1, kind: Namespace, metadata: {name: ztp}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: sno1}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: sno2}}
---
apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata: {name: base, namespace: ztp}
spec:
  policy-templates:
  - objectDefinition: {kind: ConfigurationPolicy, metadata: {annotations: {token: '{{hub "example" | protect hub}}'}}}
---
apiVersion: apps.open-cluster-management.io/v1
kind: PlacementRule
metadata: {name: fleet, namespace: ztp}
status: {decisions: [{clusterName: sno1}, {clusterName: sno2}]}
---
apiVersion: policy.open-cluster-management.io/v1
kind: PlacementBinding
metadata: {name: main, namespace: ztp}
placementRef: {kind: PlacementRule, name: fleet}
subjects: [{kind: Policy, name: base}]
`

// A script cannot decrypt, nor compare two values.
func TestEachClusterCanDecryptWithAKeyOfItsOwn(t *testing.T) {
	t.Parallel()
	now := &clock.Stepped{}
	hub := fakecluster.New(kube.NewKinds(api.Builtin, api.HubCustom), now)
	hub.Seed(testkit.Objects(t, protectedOnTwoClusters)...)
	loop := &reconcile.Loop{Site: &reconcile.Site{Clock: now, Release: release.Table(release.Default), Draws: draw.Stream(1)}, Grain: time.Second}
	loop.Add(Agent, reconcile.Tuning{}, hub.Client(Agent.Name), nil)
	loop.Step() // no hop takes any time

	decoded := func(text string) []byte {
		value, err := base64.StdEncoding.DecodeString(text)
		testkit.Check(t, err)
		return value
	}
	keys := map[string]bool{}
	for _, cluster := range []string{"sno1", "sno2"} {
		secret := hub.Get(api.Secret, kube.Key{Namespace: cluster, Name: "policy-encryption-key"})
		replica := hub.Get(api.Policy, kube.Key{Namespace: cluster, Name: "ztp.base"})
		if secret == nil || replica == nil {
			t.Fatalf("%s lacks its key or its replica", cluster)
		}
		key := decoded(kube.Text(secret.Tree(), "data", "key"))
		keys[string(key)] = true
		block, err := aes.NewCipher(key)
		testkit.Check(t, err)

		annotations := kube.At(kube.As[api.PolicySpec](replica.Spec).Templates[0].Definition.Tree(), "metadata", "annotations")
		value := decoded(strings.TrimPrefix(kube.Text(annotations, "token"), "$ocm_encrypted:"))
		cipher.NewCBCDecrypter(block, decoded(kube.Text(annotations, api.EncryptionIV))).CryptBlocks(value, value)
		if padded := "example" + strings.Repeat("\x09", 9); string(value) != padded {
			t.Errorf("%s decrypts %q, want %q", cluster, value, padded)
		}
	}
	if len(keys) != 2 {
		t.Error("the clusters share a key")
	}
}
