package fetch

import (
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// newUser gives the test a home without logins, settings or proxies, and returns its cache.
func newUser(t *testing.T) cache {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{
		"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "DOCKER_CONFIG", "REGISTRY_AUTH_FILE",
		"http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY",
	} {
		t.Setenv(name, "")
	}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	c, err := userCache()
	must(t, err)
	return c
}

// newProcess remembers nothing but what is in the cache.
func newProcess() *fetcher { return &fetcher{limits: usualLimits} }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o755))
}

type files = map[string]string

func wantFiles(t *testing.T, dir string, want files) {
	t.Helper()
	got := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		if !e.Type().IsRegular() {
			t.Errorf("%s is no plain file", name)
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		got[name] = string(text)
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}
}

func wantFolder(t *testing.T, f *fetcher, c cache, address string, want files) string {
	t.Helper()
	dir, err := f.folder(c, address)
	must(t, err)
	wantFiles(t, dir, want)
	return dir
}

func wantError(t *testing.T, f *fetcher, c cache, address string, words ...string) string {
	t.Helper()
	_, err := f.folder(c, address)
	if err == nil {
		t.Fatalf("%s gave no error", address)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%s: %q lacks %q", address, err, word)
		}
	}
	if left, _ := os.ReadDir(c.path("tmp")); len(left) > 0 {
		t.Errorf("%s left %v behind", address, left)
	}
	return err.Error()
}

func TestShown(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	for address, want := range map[string]string{
		"git+https://me:hunter2@example.com/r.git#main:crs": "git+https://example.com/r.git#main:crs",
		"git+https://token@example.com:8443/r#main:a@b":     "git+https://example.com:8443/r#main:a@b",
		"git+https://me:h@n/t#r@example.com/r#main:crs":     "git+https://example.com/r#main:crs",
		"git+https://me:h#nter@example.com/r":               "git+https://example.com/r",
		"git+https://example.com/r?token=hunter2#main:crs":  "git+https://example.com/r#main:crs",
		"git+ssh://git:hunter2@example.com/r#main:crs":      "git+ssh://git@example.com/r#main:crs",
		"git+me:hunter2@example.com:r#main:crs":             "git+me@example.com:r#main:crs",
		"oci://me:hunter2@example.com/ztp" + digest:         "oci://example.com/ztp" + digest,
		"oci://example.com:5000/ztp" + digest:               "",
		"oci://ztp:v4.20":                                   "",
		"git+git@example.com:team/r.git#main:crs":           "",
		"git+file:///home/me@work/r#v1@2:crs":               "",
		"../a?b@c":                                          "",
	} {
		if want == "" {
			want = address
		}
		if got := Shown(address); got != want {
			t.Errorf("Shown(%s) = %s, want %s", address, got, want)
		}
	}
}

func TestMalformedAddressesShowTheForm(t *testing.T) {
	c := newUser(t)
	for address, form := range map[string]string{
		"oci://":                               imageForm,
		"oci://ztp-site-generate:v4.20":        imageForm,
		"oci://team/ztp-site-generate":         imageForm,
		"oci://example.com/Upper Case":         imageForm,
		"oci://example.com/ztp@sha256:abc":     imageForm,
		"oci://me:hunter2@example.com/ztp:v1":  "podman login",
		"git+":                                 gitForm,
		"git+file:///r":                        "no branch, tag or commit",
		"git+file:///r#main":                   "no folder",
		"git+file:///r#main:../crs":            "leads out",
		"git+file:///r#--upload-pack=true:crs": "REF is no name",
		"git+file:///r#+main:crs":              "REF is no name",
		"git+file:///r#release-*:crs":          "REF is no name",
		"git+--upload-pack=true#main:crs":      "the URL is no",
		"git+ext::true#main:crs":               "the URL is no",
		"git+ext://true#main:crs":              "the URL is no",
		"git+ssh://-oOption/r#main:crs":        "the URL is no",
		"git+https://me:hun/ter2@host/r#m:crs": "the URL is no",
	} {
		_, err := parse(address, usualLimits)
		if !IsAddress(address) || err == nil || !strings.Contains(err.Error(), form) || strings.Contains(err.Error(), "ter2") {
			t.Errorf("%s: got %v, want %q", address, err, form)
		}
	}
	if IsAddress("git/source-crs") {
		t.Error("a folder counts as an address")
	}
	wantError(t, newProcess(), c, "source-crs", imageForm, gitForm)
}

func TestASilentServerFailsQuicklyAndOnce(t *testing.T) {
	c := newUser(t)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0") // the kernel accepts, and nobody answers
	must(t, err)
	defer func() { _ = listener.Close() }()
	f := newProcess()
	f.limits.silence = 500 * time.Millisecond
	host := listener.Addr().String()
	for _, address := range []string{"oci://" + host + "/ztp:v1", "git+http://" + host + "/r#main:crs", "git+https://" + host + "/r#main:crs"} {
		start := time.Now()
		for range 40 {
			wantError(t, f, c, address, "cannot be reached", "sent nothing for 500ms")
		}
		if took := time.Since(start); took > 10*time.Second {
			t.Errorf("%s took %s", address, took)
		}
	}
}
