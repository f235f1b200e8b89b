package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

const (
	imagePrefix = "oci://"
	imageForm   = "oci://REGISTRY/IMAGE:TAG"
)

// image is ztp-site-generate in a registry.
type image struct {
	ref    name.Reference
	limits limits
}

func parseImage(address string, l limits) (source, error) {
	if Shown(address) != address {
		return nil, fmt.Errorf("an image's address takes no password or token: write %s, and log in with podman login or docker login", imageForm)
	}
	// Without a default, a short name cannot send us to a registry that the user did not name.
	ref, err := name.ParseReference(strings.TrimPrefix(address, imagePrefix), name.WithDefaultRegistry(""))
	if err != nil || ref.Context().RegistryStr() == "" {
		return nil, fmt.Errorf("this names no image: write %s, or %sREGISTRY/IMAGE@sha256:DIGEST", imageForm, imagePrefix)
	}
	return &image{ref, l}, nil
}

func (i *image) pinned() string {
	if digest, ok := i.ref.(name.Digest); ok {
		return digest.DigestStr()
	}
	return ""
}

func (i *image) pinnedTo(digest string) string {
	return imagePrefix + i.ref.Context().Name() + "@" + digest
}

func (*image) key(digest string) string { return "image/" + strings.ReplaceAll(digest, ":", "-") }

func (i *image) fetch(c cache) (string, error) {
	user := findLogin(i.ref.Context())
	w := watch(i.limits.silence)
	defer w.stop()
	connections := watchedTransport(w)
	defer connections.CloseIdleConnections()
	descriptor, err := remote.Get(i.ref, remote.WithContext(w.ctx), remote.WithAuth(user.Authenticator), remote.WithTransport(connections),
		remote.WithRetryBackoff(remote.Backoff{Duration: 200 * time.Millisecond, Factor: 3, Steps: 3}))
	if err != nil {
		return "", i.explain(err, w, user)
	}
	digest := descriptor.Digest.String()
	if c.has(i.key(digest)) {
		return digest, nil
	}
	layers, err := layersOf(descriptor)
	if err != nil {
		return "", i.explain(err, w, user)
	}
	files, err := unpack(layers, i.limits)
	if err != nil {
		return "", i.explain(err, w, user)
	}
	return digest, c.store(i.key(digest), files)
}

func layersOf(descriptor *remote.Descriptor) ([]v1.Layer, error) {
	chosen, err := imageOf(descriptor)
	if err != nil {
		return nil, err
	}
	manifest, err := chosen.Manifest()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(manifest.Layers, func(layer v1.Descriptor) bool { return len(layer.URLs) > 0 }) {
		return nil, errors.New("a layer of the image is kept at another address, which you did not name")
	}
	return chosen.Layers()
}

// imageOf chooses from an index without regard to this machine: nothing is run, and all should get the same files.
func imageOf(descriptor *remote.Descriptor) (v1.Image, error) {
	if !descriptor.MediaType.IsIndex() {
		return descriptor.Image()
	}
	index, err := descriptor.ImageIndex()
	if err != nil {
		return nil, err
	}
	listed, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	for _, wanted := range []v1.Platform{{OS: "linux", Architecture: "amd64"}, {OS: "linux"}} {
		for _, m := range listed.Manifests {
			if m.MediaType.IsImage() && (m.Platform == nil || m.Platform.Satisfies(wanted)) {
				return index.Image(m.Digest)
			}
		}
	}
	return nil, errors.New("its index lists no image for Linux")
}

// explain names the cause in place of the requests that met it, whose URLs may be signed.
func (i *image) explain(err error, w *watchdog, user login) error {
	var (
		answer      *transport.Error
		certificate *tls.CertificateVerificationError
		network     *net.OpError
	)
	switch {
	case w.verdict() != nil:
		return w.verdict()
	case errors.As(err, &answer):
		return i.refusal(answer, user)
	case errors.As(err, &certificate):
		return fmt.Errorf("the registry's certificate is not trusted: %w; add its authority to the system's", certificate.Err)
	case errors.As(err, &network):
		return fmt.Errorf("it cannot be reached: %w", network)
	}
	return errors.New(withoutSecrets(err.Error()))
}

func (i *image) refusal(answer *transport.Error, user login) error {
	status := fmt.Sprint(answer.StatusCode, " ", http.StatusText(answer.StatusCode))
	switch answer.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("the registry answers %s, and %s: check the image's name, and log in with podman login %s, or docker login",
			status, user.story, i.ref.Context().RegistryStr())
	case http.StatusNotFound:
		return fmt.Errorf("the registry has no such image or tag (%s)", status)
	}
	return fmt.Errorf("the registry answers %s", status)
}

// watchedTransport tells the watchdog of every byte that arrives.
func watchedTransport(w *watchdog) *http.Transport {
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
		DialContext: func(_ context.Context, network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(w.ctx, network, address)
			if err != nil {
				return nil, err
			}
			context.AfterFunc(w.ctx, func() { _ = conn.Close() }) // a handshake outlives its request
			return watchedConn{conn, w}, nil
		},
	}
}

type watchedConn struct {
	net.Conn
	watchdog *watchdog
}

func (c watchedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.watchdog.heard()
	}
	return n, err
}
