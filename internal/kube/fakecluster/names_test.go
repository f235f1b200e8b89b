package fakecluster

import (
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

func TestOpenShiftsAggregatedKindsTakePathSegments(t *testing.T) {
	for _, c := range []struct {
		apiVersion, kind, name string
		taken                  bool
	}{
		{"user.openshift.io/v1", "Group", "SRE Admins", true},
		{"user.openshift.io/v1", "Identity", "ldap:Ann", true},
		{"oauth.openshift.io/v1", "OAuthClient", "My_Client", true},
		{"image.openshift.io/v1", "ImageStreamTag", "tools:latest", true},
		{"user.openshift.io/v1", "Group", "a/b", false},
		{"user.openshift.io/v1", "User", "..", false},
		{"config.openshift.io/v1", "Image", "Cluster", false},
		{"example.com/v1", "Group", "Admins", false},
	} {
		kind := kube.NewKind(c.apiVersion, c.kind, "", false)
		cluster := New(kube.NewKinds([]*kube.Kind{kind}), &clock.Stepped{})
		_, err := cluster.Handle(kube.Request{Verb: kube.Create, Object: kind.New("", c.name)})
		if c.taken && err != nil || !c.taken && !apierrors.IsInvalid(err) {
			t.Errorf("%s %q: got %v, and taken is %t", c.kind, c.name, err, c.taken)
		}
	}
}

func TestTheSystemsNamespacesCannotBeDeleted(t *testing.T) {
	cluster := New(kube.NewKinds(api.Builtin), &clock.Stepped{})
	for name, stays := range map[string]bool{"default": true, "kube-system": true, "kube-public": true, "kube-node-lease": false} {
		namespace := api.Namespace.New("", name)
		cluster.Seed(namespace)
		_, err := cluster.Handle(kube.Request{Verb: kube.Delete, Object: namespace})
		if apierrors.IsForbidden(err) != stays || cluster.Get(api.Namespace, namespace.Key()).Live() != stays {
			t.Errorf("%s: got %v, and stays is %t", name, err, stays)
		}
	}
}
