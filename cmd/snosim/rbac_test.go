package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"path/filepath"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/rest"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/snosim/snosim/internal/kube/remote"
	"github.com/snosim/snosim/internal/testkit"
)

// gate stands before a hub that allows everything, and lets through only what some rules allow.
type gate struct {
	rules []rbacv1.PolicyRule
	hub   http.Handler
	// refused hears of each request that is not allowed.
	refused func(*request.RequestInfo)
}

// behindGate returns a kubeconfig that reaches the hub of another through a gate.
func behindGate(t *testing.T, kubeconfig string, rules []rbacv1.PolicyRule, refused func(*request.RequestInfo)) string {
	t.Helper()
	config, err := remote.ReadKubeconfig(kubeconfig)
	testkit.Check(t, err)
	target, err := url.Parse(config.Host)
	testkit.Check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.Transport, err = rest.TransportFor(config)
	testkit.Check(t, err)
	server := httptest.NewServer(gate{rules, proxy, refused})
	t.Cleanup(server.Close)
	text := fmt.Sprintf("{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: %q}}]}", server.URL)
	return filepath.Join(testkit.Folder(t, "kubeconfig", text), "kubeconfig")
}

func (g gate) allows(verb, group, resource, subresource string) bool {
	asked := rbacv1.PolicyRule{Verbs: []string{verb}, APIGroups: []string{group}, Resources: []string{path.Join(resource, subresource)}}
	covered, _ := validation.Covers(g.rules, []rbacv1.PolicyRule{asked})
	return covered
}

var requests = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}

func (g gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	info, err := requests.NewRequestInfo(r)
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	case info.Resource == "selfsubjectaccessreviews":
		g.review(w, r)
	case !info.IsResourceRequest || g.allows(info.Verb, info.APIGroup, info.Resource, info.Subresource):
		g.hub.ServeHTTP(w, r)
	default:
		g.refused(info)
		http.Error(w, "the role does not allow it", http.StatusForbidden)
	}
}

func (g gate) review(w http.ResponseWriter, r *http.Request) {
	var review authorizationv1.SelfSubjectAccessReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	asked := review.Spec.ResourceAttributes
	review.Status.Allowed = g.allows(asked.Verb, asked.Group, asked.Resource, asked.Subresource)
	_ = json.NewEncoder(w).Encode(review) // the client reports an answer that is cut short
}
