package fetch

import (
	"archive/tar"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// layerOf makes a layer of lines: NAME = CONTENT, NAME -> SYMBOLIC LINK, or NAME => HARD LINK.
func layerOf(t *testing.T, lines ...string) v1.Layer {
	t.Helper()
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, line := range lines {
		parts := strings.SplitN(line, " ", 3)
		switch parts[1] {
		case "->":
			must(t, w.WriteHeader(&tar.Header{Name: parts[0], Typeflag: tar.TypeSymlink, Linkname: parts[2]}))
		case "=>":
			must(t, w.WriteHeader(&tar.Header{Name: parts[0], Typeflag: tar.TypeLink, Linkname: parts[2]}))
		default:
			must(t, w.WriteHeader(&tar.Header{Name: parts[0], Size: int64(len(parts[2]))}))
			_, err := io.WriteString(w, parts[2])
			must(t, err)
		}
	}
	must(t, w.Close())
	return static.NewLayer(archive.Bytes(), types.OCIUncompressedLayer)
}

func imageWith(t *testing.T, layers ...v1.Layer) v1.Image {
	t.Helper()
	made, err := mutate.AppendLayers(empty.Image, layers...)
	must(t, err)
	return made
}

type testRegistry struct {
	*httptest.Server
	// intercept, if set, may answer in the registry's place.
	intercept atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func newRegistry(t *testing.T) *testRegistry {
	r := &testRegistry{}
	handler := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if intercept := r.intercept.Load(); intercept == nil || !(*intercept)(w, request) {
			handler.ServeHTTP(w, request)
		}
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *testRegistry) answer(f func(http.ResponseWriter, *http.Request) bool) { r.intercept.Store(&f) }

func (r *testRegistry) host() string { return r.Listener.Addr().String() }

func (r *testRegistry) push(t *testing.T, pushed remote.Taggable) (address string) {
	t.Helper()
	ref, err := name.ParseReference(r.host() + "/team/ztp:v4.20")
	must(t, err)
	must(t, remote.Push(ref, pushed))
	return imagePrefix + ref.Name()
}

func oneFile(t *testing.T, content string) v1.Image {
	return imageWith(t, layerOf(t, homeCRs+"/A.yaml = "+content))
}

func TestAnImageGivesItsFilesAsAContainerSeesThem(t *testing.T) {
	newUser(t)
	const crs = homeCRs + "/"
	address := newRegistry(t).push(t, imageWith(t,
		layerOf(t, "usr/bin/tool = binary", "usr/share/Far.yaml = far", pluginCRs+"/Twin.yaml = twin", crs+"Twin.yaml => "+pluginCRs+"/Twin.yaml",
			crs+"Gone.yaml = gone", crs+"emptied/Old.yaml = old", crs+"ptp/Ptp.yaml = first", crs+"First.yaml => "+crs+"ptp/Ptp.yaml"),
		layerOf(t, "./"+crs+"ptp/Ptp.yaml = ptp", crs+".wh.Gone.yaml = ", crs+"emptied/New.yaml = new", crs+"emptied/.wh..wh..opq = ",
			crs+"Ptp.yaml -> ptp/Ptp.yaml", crs+"old/Ptp.yaml -> ../Ptp.yaml", crs+"alias -> ptp", crs+"Far.yaml -> /usr/share/Far.yaml",
			crs+"Dangling.yaml -> ../../../install/x.yaml", crs+"Circle.yaml -> Circle.yaml", crs+"ptp/self -> .",
			"/"+homeManifests+"/sctp.yaml = sctp", crs+"Sctp.yaml -> ../extra-manifest/sctp.yaml"),
	))
	dir, err := Folder(address)
	must(t, err)
	wantFiles(t, filepath.Dir(dir), files{
		"source-crs/Twin.yaml": "twin", "source-crs/First.yaml": "first", "source-crs/emptied/New.yaml": "new", "source-crs/Far.yaml": "far",
		"source-crs/ptp/Ptp.yaml": "ptp", "source-crs/Ptp.yaml": "ptp", "source-crs/old/Ptp.yaml": "ptp", "source-crs/alias/Ptp.yaml": "ptp",
		"source-crs/Sctp.yaml": "sctp", "extra-manifest/sctp.yaml": "sctp",
	})
}

func TestThePluginsCopyIsTheFallback(t *testing.T) {
	c, r := newUser(t), newRegistry(t)
	address := r.push(t, imageWith(t, layerOf(t, pluginCRs+"/extra-manifest/m.yaml = m")))
	dir := wantFolder(t, newProcess(), c, address, files{"extra-manifest/m.yaml": "m"})
	wantFiles(t, filepath.Join(dir, "..", extraManifest), files{"m.yaml": "m"})

	r.push(t, imageWith(t, layerOf(t, "etc/os-release = linux")))
	wantError(t, newProcess(), c, address, "has no source-crs", "ztp-site-generate")
}

func TestAnIndexGivesTheSameImageOnEveryMachine(t *testing.T) {
	c, r := newUser(t), newRegistry(t)
	for want, platforms := range map[string][]string{
		"linux/amd64": {"unknown/unknown", "linux/arm64", "linux/amd64"},
		"linux/s390x": {"unknown/unknown", "linux/s390x"},
	} {
		var index v1.ImageIndex = empty.Index
		for _, text := range platforms {
			platform, err := v1.ParsePlatform(text)
			must(t, err)
			index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: oneFile(t, text), Descriptor: v1.Descriptor{Platform: platform}})
		}
		wantFolder(t, newProcess(), c, r.push(t, index), files{"A.yaml": want})
	}
}

func TestATagIsResolvedOnceInAProcessAndADigestNeedsNoRegistry(t *testing.T) {
	c, r, first := newUser(t), newRegistry(t), newProcess()
	address := r.push(t, oneFile(t, "1"))
	wantFolder(t, first, c, address, files{"A.yaml": "1"})
	r.push(t, oneFile(t, "2"))
	wantFolder(t, first, c, address, files{"A.yaml": "1"})
	wantFolder(t, newProcess(), c, address, files{"A.yaml": "2"})
	wantError(t, newProcess(), c, address+".1", "no such image or tag")

	r.answer(func(_ http.ResponseWriter, request *http.Request) bool {
		return strings.Contains(request.URL.Path, "/blobs/")
	})
	wantFolder(t, newProcess(), c, address, files{"A.yaml": "2"})

	r.Close()
	message := wantError(t, newProcess(), c, address, "cannot be reached", "connection refused", "/team/ztp@sha256:")
	_, pinned, _ := strings.Cut(message, "give ")
	wantFolder(t, newProcess(), c, pinned, files{"A.yaml": "2"})
}

func TestProcessesShareTheCache(t *testing.T) {
	c := newUser(t)
	address := newRegistry(t).push(t, oneFile(t, "1"))
	var processes sync.WaitGroup
	for range 8 {
		processes.Go(func() {
			dir, err := newProcess().folder(c, address)
			text, _ := os.ReadFile(filepath.Join(dir, "A.yaml"))
			if string(text) != "1" {
				t.Errorf("got %q, %v", text, err)
			}
		})
	}
	processes.Wait()
	wantFiles(t, c.path("tmp"), files{})
}

func TestLogins(t *testing.T) {
	r := newRegistry(t)
	address := r.push(t, oneFile(t, "1"))
	r.answer(func(w http.ResponseWriter, request *http.Request) bool {
		if _, password, _ := request.BasicAuth(); password == "right" {
			return false
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
		return true
	})
	auths := func(scope, password string) string {
		return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, scope, base64.StdEncoding.EncodeToString([]byte("me:"+password)))
	}
	const docker = ".docker/config.json"
	right, other := auths(r.host(), "right"), auths("example.com", "other")
	for title, test := range map[string]struct {
		home    files
		refusal string
	}{
		"none":                     {nil, "no login for it was found"},
		"wrong":                    {files{docker: auths(r.host(), "wrong")}, "does not accept your login"},
		"broken":                   {files{docker: "{"}, "could not be read"},
		"docker":                   {files{docker: right}, ""},
		"podman":                   {files{"run/containers/auth.json": right}, ""},
		"podman beside docker":     {files{docker: other, "run/containers/auth.json": right}, ""},
		"podman on a Mac":          {files{docker: other, ".config/containers/auth.json": right}, ""},
		"podman, for a namespace":  {files{"run/containers/auth.json": auths(r.host()+"/team", "right")}, ""},
		"REGISTRY_AUTH_FILE first": {files{docker: auths(r.host(), "wrong"), "named.json": right}, ""},
	} {
		t.Run(title, func(t *testing.T) {
			c, home := newUser(t), os.Getenv("HOME")
			t.Setenv("DOCKER_CONFIG", filepath.Join(home, ".docker")) // its library asks for the home only once
			t.Setenv("XDG_RUNTIME_DIR", filepath.Join(home, "run"))
			t.Setenv("REGISTRY_AUTH_FILE", filepath.Join(home, "named.json"))
			for name, text := range test.home {
				writeFile(t, filepath.Join(home, name), text)
			}
			if test.refusal == "" {
				wantFolder(t, newProcess(), c, address, files{"A.yaml": "1"})
			} else {
				wantError(t, newProcess(), c, address, "401", test.refusal, "log in with podman login "+r.host())
			}
		})
	}
}

func TestAnImageStaysInsideTheCache(t *testing.T) {
	c, r, outside := newUser(t), newRegistry(t), t.TempDir()
	writeFile(t, filepath.Join(outside, "mine"), "mine")
	const crs, up = homeCRs + "/", "../../../../../../../../../../../.."
	address := r.push(t, imageWith(t, layerOf(t,
		outside+"/absolute = x", crs+"door -> "+outside, crs+"door/through = x",
		crs+"read -> "+outside+"/mine", crs+"climb -> "+up+outside+"/mine", crs+"hard => "+outside+"/mine")))
	wantFolder(t, newProcess(), c, address, files{"door/through": "x"})
	for _, line := range []string{crs + up + outside + "/climbed = x", crs + "hard => " + up + outside + "/mine"} {
		wantError(t, newProcess(), c, r.push(t, imageWith(t, layerOf(t, line))), "may lead out of it")
	}
	wantFiles(t, outside, files{"mine": "mine"})

	foreign, err := mutate.Append(empty.Image, mutate.Addendum{Layer: layerOf(t, crs+"A.yaml = 1"), URLs: []string{r.URL + "/elsewhere"}})
	must(t, err)
	wantError(t, newProcess(), c, r.push(t, foreign), "which you did not name")
}

// lowered are limits that three files of a MiB are over, by the words of the error.
var lowered = map[string]func(*limits){
	"source-crs has more than the limit of 3 files": func(l *limits) { l.files = 3 },
	"source-crs is larger than the limit of 2 MiB":  func(l *limits) { l.bytes = 2 << 20 },
	"it has more than the limit of 2 files":         func(l *limits) { l.archiveFiles = 2 },
	"is larger than the limit of 0 MiB":             func(l *limits) { l.archiveBytes = 1000 },
}

func TestAnImagesLimits(t *testing.T) {
	c := newUser(t)
	address := newRegistry(t).push(t, imageWith(t, layerOf(t, homeCRs+"/a = "+strings.Repeat("x", 1<<20), homeCRs+"/b -> a", homeCRs+"/c -> a")))
	for words, lower := range lowered {
		f := newProcess()
		lower(&f.limits)
		wantError(t, f, c, address, words)
	}
}

func TestABrokenDownloadIsNotCached(t *testing.T) {
	c, r := newUser(t), newRegistry(t)
	address := r.push(t, oneFile(t, "1"))
	forged, err := layerOf(t, homeCRs+"/A.yaml = 2").Compressed()
	must(t, err)
	content, err := io.ReadAll(forged)
	must(t, err)
	for words, sent := range map[string]int{"checksum": len(content), "sent nothing": 600} {
		r.answer(func(w http.ResponseWriter, request *http.Request) bool {
			if !strings.Contains(request.URL.Path, "/blobs/") {
				return false
			}
			_, _ = w.Write(content[:sent])
			if sent < len(content) {
				w.(http.Flusher).Flush()
				<-request.Context().Done()
			}
			return true
		})
		f := newProcess()
		f.limits.silence = 2 * time.Second
		wantError(t, f, c, address, words)
	}
	r.intercept.Store(nil)
	wantFolder(t, newProcess(), c, address, files{"A.yaml": "1"})
}
