package cli

import (
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/registry"

	"github.com/snosim/snosim/internal/testkit"
)

func TestSourceCRsFromAnImageReachEveryGenerator(t *testing.T) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	dir := t.TempDir()
	testkit.Check(t, os.CopyFS(dir, os.DirFS("../../../../examples/lab")))
	t.Chdir(dir)
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "DOCKER_CONFIG"} {
		t.Setenv(variable, filepath.Join(t.TempDir(), "home"))
	}
	content := map[string][]byte{"home/ztp/extra-manifest/ns.yaml": []byte("{apiVersion: v1, kind: Namespace, metadata: {name: from-the-image}}")}
	for _, path := range testkit.Glob(t, "policies/source-crs/*") {
		content["home/ztp/source-crs/"+filepath.Base(path)] = []byte(testkit.Read(t, path))
	}
	testkit.Check(t, os.RemoveAll("policies/source-crs"))
	image, err := crane.Image(content)
	testkit.Check(t, err)
	name := strings.TrimPrefix(server.URL, "http://") + "/ztp:v4.20"
	testkit.Check(t, crane.Push(image, name))

	for _, args := range [][]string{{"init", ".", "--source-crs", "oci://" + name}, {"run", "scenario.yaml", "--out", "out", "--dump", "edge-2"}} {
		if code, out, errOut := snosim(t, args...); code != 0 {
			t.Fatalf("%v: %s%s", args, out, errOut)
		}
	}
	testkit.Contains(t, testkit.Read(t, "out/objects/edge-2.yaml"), "kind: PtpConfig", "name: from-the-image")
	testkit.Contains(t, testkit.Read(t, "out/result.json"), "Source-crs were read from oci://"+name)
}
