package machine

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/kube"
)

// ignitionConfig has the types of the fields that MachineConfigs commonly set, where versions 2 and 3 agree on them.
type ignitionConfig struct {
	Storage struct {
		Files       []ignitionNode `json:"files"`
		Directories []ignitionNode `json:"directories"`
		Links       []ignitionNode `json:"links"`
	} `json:"storage"`
	Systemd struct {
		Units []ignitionUnit `json:"units"`
	} `json:"systemd"`
	Passwd struct {
		Users []ignitionUser `json:"users"`
	} `json:"passwd"`
}

// ignitionNode is a file, a directory or a link.
type ignitionNode struct {
	Path      string        `json:"path"`
	Mode      int           `json:"mode"`
	Overwrite bool          `json:"overwrite"`
	User      ignitionOwner `json:"user"`
	Group     ignitionOwner `json:"group"`
	Contents  struct {
		Source string `json:"source"`
	} `json:"contents"`
}

type ignitionOwner struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

type ignitionUnit struct {
	Name     string `json:"name"`
	Contents string `json:"contents"`
	Enabled  bool   `json:"enabled"`
	Mask     bool   `json:"mask"`
	Dropins  []struct {
		Name     string `json:"name"`
		Contents string `json:"contents"`
	} `json:"dropins"`
}

type ignitionUser struct {
	Name         string   `json:"name"`
	PasswordHash string   `json:"passwordHash"`
	Keys         []string `json:"sshAuthorizedKeys"`
}

// contentProblem is a type of its own, because a spec remembers one value for each type.
type contentProblem string

// invalidContent returns why a spec's Ignition config, of a known version, is refused, or "".
func invalidContent(spec *kube.Part) string {
	return string(kube.Memo(spec, func() contentProblem { return contentProblem(checkContent(kube.At(spec.Tree(), "config"))) }))
}

func checkContent(tree any) string {
	const permissions = 0o777
	notValid := "parsing Ignition config spec v" + kube.Text(tree, "ignition", "version")[:1] + " failed with error: config is not valid\nReport: error"
	var config ignitionConfig
	var wrong *json.UnmarshalTypeError
	if errors.As(json.Unmarshal(kube.OfTree(tree).JSON(), &config), &wrong) {
		return fmt.Sprintf("%s: json: cannot unmarshal %s into Go struct field %s of type %s", notValid, wrong.Value, wrong.Field, wrong.Type.Kind())
	}
	for i, file := range config.Storage.Files {
		if !strings.HasPrefix(file.Path, "/") {
			return fmt.Sprintf("%s at $.storage.files.%d.path: path not absolute", notValid, i)
		}
		if problem := invalidSource(file.Contents.Source); problem != "" {
			return fmt.Sprintf("%s at $.storage.files.%d.contents.source: %s", notValid, i, problem)
		}
		if file.Mode > permissions { // the operator's own limit, which catches a 644 that was meant as octal
			return fmt.Sprintf("invalid mode %#o for %s, cannot exceed %#o", file.Mode, file.Path, permissions)
		}
	}
	return ""
}

var (
	remoteSchemes = []string{"http", "https", "tftp", "s3", "gs", "arn", "oem"}
	notBase64     = regexp.MustCompile(`[^A-Za-z0-9+/=]`)
	needsEscape   = regexp.MustCompile("[^!-~]|[<>#\"{}|\\\\^\\[\\]`]")
)

// invalidSource returns why Ignition refuses a file's URL, or "". It quotes none of it, since that may be a Secret's.
func invalidSource(source string) string {
	parsed, err := url.Parse(source)
	switch {
	case source == "":
		return ""
	case err != nil:
		return "unable to parse url"
	case parsed.Scheme == "data":
		return invalidData(source)
	case !slices.Contains(remoteSchemes, parsed.Scheme):
		return "invalid url scheme"
	}
	return ""
}

func invalidData(source string) string {
	header, data, found := strings.Cut(source, ",")
	encoded := strings.HasSuffix(header, ";base64")
	switch {
	case !found:
		return "missing comma before data"
	case encoded && notBase64.MatchString(data), !encoded && needsEscape.MatchString(data):
		return "invalid data character"
	case encoded:
		if _, err := base64.StdEncoding.DecodeString(data); err != nil {
			return err.Error()
		}
	default:
		if _, err := url.PathUnescape(data); err != nil {
			return "invalid escape sequence"
		}
	}
	return ""
}
