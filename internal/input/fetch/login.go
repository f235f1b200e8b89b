package fetch

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
)

// login is who asks a registry.
type login struct {
	authn.Authenticator
	// story says what was tried, for when the registry refuses.
	story string
}

// findLogin returns the user's login for a repository, if there is one. The default keychain alone would not do:
// once Docker's config.json exists, it reads none of podman's files.
func findLogin(repository name.Repository) login {
	keychains := []authn.Keychain{authFile(os.Getenv("REGISTRY_AUTH_FILE")), authn.DefaultKeychain}
	for _, dir := range []string{os.Getenv("XDG_RUNTIME_DIR"), configHome()} {
		if dir != "" {
			keychains = append(keychains, authFile(filepath.Join(dir, "containers", "auth.json")))
		}
	}
	story := "no login for it was found"
	for _, keychain := range keychains {
		found, err := keychain.Resolve(repository)
		if err != nil { // a public image needs none. The error may quote the file
			story = "a file of logins, or its credential helper, could not be read"
		} else if found != authn.Anonymous {
			return login{found, "does not accept your login for this image"}
		}
	}
	return login{authn.Anonymous, story}
}

// configHome is the same on macOS as on Linux, for podman.
func configHome() string {
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return dir
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".config")
}

// authFile is the path of podman's auth.json, or of a pull secret.
type authFile string

// Resolve takes the entry of the repository, else of the nearest namespace above it, else of the registry.
func (f authFile) Resolve(target authn.Resource) (authn.Authenticator, error) {
	text, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return authn.Anonymous, nil
	}
	if err != nil {
		return nil, err
	}
	var file struct {
		Auths map[string]authn.AuthConfig `json:"auths"`
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	for scope := target.String(); scope != "."; scope = path.Dir(scope) {
		if config := file.Auths[scope]; config.Password != "" || config.IdentityToken != "" {
			return authn.FromConfig(config), nil
		}
	}
	return authn.Anonymous, nil
}
