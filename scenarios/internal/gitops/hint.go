package gitops

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
)

// hint is the release of the generator's image that a repository points to.
type hint struct {
	// minor is the N of 4.N, or zero if nothing shows it.
	minor int
	// by is what shows it. image is set if that is the image itself.
	by, image string
}

// clues are what shows the release in a file's text, strongest first. The last group of each is the minor version.
var clues = []struct {
	what    string
	pattern *regexp.Regexp
}{
	{"the generator's image", regexp.MustCompile(`([\w.:/-]*ztp-site-generat[\w-]*:v?4\.(\d+)[\w.-]*)`)},
	{"the image set", regexp.MustCompile(`(?m)^[^#\n]*(?:releaseImage: *\S*:|clusterImageSetNameRef: *\S*?)4[.-](\d+)`)},
	{"the label du-profile", regexp.MustCompile(`(?m)^[^#\n]*du-profile: *\S*?4\.(\d+)`)},
}

var (
	versionFolder = regexp.MustCompile(`version_4\.(\d+)`)
	indexTag      = regexp.MustCompile(`(?m)^[^#\n]*-index:v4\.(\d+)`)
)

// cameWith gives the first release of some source-crs, latest first.
var cameWith = []struct {
	minor int
	name  *regexp.Regexp
}{
	{20, regexp.MustCompile(`^(ptp-operator|sriov-operator|node-tuning-operator|cluster-logging|cluster-tuning|disconnected-registry|storage-l\w+)/`)},
	{19, regexp.MustCompile(`PtpConfigDualFollower`)},
	{18, regexp.MustCompile(`SriovVrbClusterConfig`)},
	{17, regexp.MustCompile(`^NMState`)},
	{16, regexp.MustCompile(`ClusterLogServiceAccount|SriovOperatorConfigForSNO`)},
	{15, regexp.MustCompile(`^(Lca|Oadp)`)},
	{14, regexp.MustCompile(`-SetSelector`)},
	{13, regexp.MustCompile(`PtpConfigGmWpc`)},
}

// releaseHint looks for the strongest hint that is late enough to have the missing source-crs.
func (j *job) releaseHint(dir string, missing []string) hint {
	texts := j.textsAround(dir)
	stated, least := statedRelease(texts, dir), leastRelease(missing)
	if least.minor > stated.minor {
		return least
	}
	if stated.minor == 0 {
		stated, _ = search(texts, indexTag, "the index image, which says little,")
	}
	return stated
}

func statedRelease(texts []text, dir string) hint {
	for i, clue := range clues {
		if h, match := search(texts, clue.pattern, clue.what); match != nil {
			if i == 0 {
				h.image = string(match[1])
			}
			return h
		}
	}
	if match := versionFolder.FindStringSubmatch(inView(dir)); match != nil {
		return hint{minor: number(match[1]), by: "the folder " + match[0]}
	}
	return hint{}
}

func leastRelease(missing []string) hint {
	for _, first := range cameWith {
		if at := slices.IndexFunc(missing, first.name.MatchString); at >= 0 {
			return hint{minor: first.minor, by: missing[at] + ", so it may be later"}
		}
	}
	return hint{}
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // one that is too long shows nothing
	return n
}

type text struct {
	path    string
	content []byte
}

func search(texts []text, pattern *regexp.Regexp, what string) (hint, [][]byte) {
	for _, t := range texts {
		if match := pattern.FindSubmatch(t.content); match != nil {
			before := t.content[:pattern.FindIndex(t.content)[0]]
			at := yamlfile.Position{File: t.path, Line: 1 + bytes.Count(before, []byte("\n"))}
			return hint{minor: number(string(match[len(match)-1])), by: what + " at " + at.String()}, match
		}
	}
	return hint{}, nil
}

// The limits on the search for a hint.
const (
	maxHintFiles = 5000
	maxHintBytes = 256 << 10
)

// textsAround reads the repository's YAML, JSON and Markdown, nearest to dir first. Outside one, it stops at dir's parent.
func (j *job) textsAround(dir string) (texts []text) {
	above, inRepository := j.Files.Above(dir)
	if !inRepository {
		above = above[:min(len(above), 2)]
	}
	visited := map[string]bool{}
	visit := func(path string, entry fs.DirEntry, err error) error {
		if len(visited) > maxHintFiles {
			return fs.SkipAll
		}
		if err != nil || entry.IsDir() && (visited[inView(path)] || entry.Name() == ".git" || entry.Name() == "vendor") {
			return fs.SkipDir
		}
		visited[inView(path)] = true
		info := j.Files.Stat(path)
		if info != nil && info.Size() <= maxHintBytes && slices.Contains([]string{".yaml", ".yml", ".json", ".md"}, filepath.Ext(path)) {
			content, _ := j.Files.Bytes(path) // what cannot be read holds no hint
			texts = append(texts, text{path, yamlfile.Text(content)})
		}
		return nil
	}
	for _, folder := range above {
		_ = filepath.WalkDir(folder, visit) // visit returns no error
	}
	return texts
}

func (h hint) String() string {
	if h.minor == 0 {
		return "nothing in the repository shows the release 4.N of the hub's generator image"
	}
	return fmt.Sprintf("the repository hints at release 4.%d, by %s", h.minor, h.by)
}

// firstInTelcoReference is the release with which source-crs moved to that repository.
const firstInTelcoReference = 19

// flags says how to give snosim that release's source-crs.
func (h hint) flags(given []Source) string {
	isHinted := func(s Source) bool { return strings.Contains(s.Address+" "+s.Dir, "4."+strconv.Itoa(h.minor)) }
	if h.minor > 0 && slices.ContainsFunc(given, isHinted) { // that one lacks them
		h = hint{minor: h.minor + 1}
	}
	release := "4.N"
	if h.minor > 0 {
		release = "4." + strconv.Itoa(h.minor)
	}
	git := "git+https://github.com/openshift-kni/telco-reference#release-" + release + ":telco-ran/configuration/source-crs"
	if h.minor > 0 && h.minor < firstInTelcoReference {
		git = "git+https://github.com/openshift-kni/cnf-features-deploy#release-" + release + ":ztp/source-crs"
	}
	image := cmp.Or(h.image, "registry.redhat.io/openshift4/ztp-site-generate-rhel8:v"+release)
	flags := fmt.Sprintf("add --source-crs '%s' or, with a registry login, --source-crs oci://%s", git, image)
	if given != nil {
		return "check the names; if the hub builds with another release than the given one, " + flags
	}
	return flags
}
