package hosted

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

func TestAKubeconfigHoldsOneIdentityAndIsPrivate(t *testing.T) {
	server := Server{
		Config: &rest.Config{Host: "https://127.0.0.1:6443", BearerToken: "admins-token", TLSClientConfig: rest.TLSClientConfig{CAData: []byte("authority")}},
		Tokens: map[string]string{Admin: "admins-token", "talm": "talms-token"},
	}
	path := filepath.Join(t.TempDir(), "kubeconfig")
	if err := server.WriteKubeconfig(path, "talm"); err != nil {
		t.Fatal(err)
	}
	got, err := clientcmd.BuildConfigFromFlags("", path)
	if err != nil {
		t.Fatal(err)
	}
	if got.Host != server.Config.Host || got.BearerToken != "talms-token" || string(got.CAData) != "authority" {
		t.Errorf("it gives %s the token %q and the authority %q", got.Host, got.BearerToken, got.CAData)
	}
	text, err := os.ReadFile(path)
	if err != nil || strings.Contains(string(text), "admins-token") {
		t.Errorf("it holds another identity's token, or cannot be read: %v", err)
	}
	info, err := os.Stat(path)
	if err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("others can read it: %v, %v", info, err)
	}
}
