// Package fetch brings source-crs from an image or a git repository into the user's cache, where
// the generators read them as any other folder. It asks only the address that it is given.
package fetch

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

// The limits on fetching.
const (
	// MaxFiles and MaxBytes limit what is unpacked from one address. Folders count as files, and a link as a copy.
	MaxFiles = 20_000
	MaxBytes = 128 << 20
	// MaxArchiveFiles and MaxArchiveBytes limit the whole image, uncompressed, or the commit, as it is downloaded.
	MaxArchiveFiles = 500_000
	MaxArchiveBytes = 4 << 30
	// MaxSilence is how long a server may send nothing, and MaxTime how long a download may take in all.
	MaxSilence = 10 * time.Second
	MaxTime    = 30 * time.Minute
)

// limits are the constants, which tests lower.
type limits struct {
	files, archiveFiles int
	bytes, archiveBytes int64
	silence             time.Duration
}

var usualLimits = limits{files: MaxFiles, bytes: MaxBytes, archiveFiles: MaxArchiveFiles, archiveBytes: MaxArchiveBytes, silence: MaxSilence}

// source is an image or a folder of a git repository. A version is a digest or a commit.
type source interface {
	// pinned returns the version that the address itself names, or "" if it can move.
	pinned() string
	// pinnedTo returns the address of one version, fit to be shown.
	pinnedTo(version string) string
	// key names a version's folder in the cache.
	key(version string) string
	// fetch sees to it that the cache holds what the address names now, and returns that version.
	fetch(c cache) (version string, err error)
}

// IsAddress reports whether text names an image or a git repository, and not a folder.
func IsAddress(text string) bool {
	return strings.HasPrefix(text, imagePrefix) || strings.HasPrefix(text, gitPrefix)
}

// Folder returns the local folder that holds the source-crs at an address: oci://IMAGE or git+URL#REF:PATH.
// It holds no links, and must not be written to. An image's extra-manifest folder lies beside it.
// Folder blocks while it downloads, and may be called concurrently. A tag or a branch is resolved once in a process.
// An error begins with the address, as Shown gives it.
func Folder(address string) (dir string, err error) {
	c, err := userCache()
	if err == nil {
		dir, err = process.folder(c, address)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", Shown(address), err)
	}
	return dir, nil
}

var process = &fetcher{limits: usualLimits}

// fetcher remembers what came of each address.
type fetcher struct {
	limits limits

	mu      sync.Mutex
	answers map[question]answer
}

type question struct {
	cache   cache
	address string
}

type answer struct {
	version string
	err     error
	at      time.Time
}

func (f *fetcher) folder(c cache, address string) (string, error) {
	s, err := parse(address, f.limits)
	if err != nil {
		return "", err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	last := f.answers[question{c, address}]
	for _, version := range []string{s.pinned(), last.version} {
		if version != "" && c.has(s.key(version)) {
			return c.sourceCRs(s.key(version)), nil
		}
	}
	// One command may ask many times, and should wait for a silent server once.
	if errors.Is(last.err, errSilent) && time.Since(last.at) < time.Minute {
		return "", last.err
	}
	version, err := refresh(c, s, address)
	if f.answers == nil {
		f.answers = map[question]answer{}
	}
	f.answers[question{c, address}] = answer{version, err, time.Now()}
	if err != nil {
		return "", err
	}
	return c.sourceCRs(s.key(version)), nil
}

// refresh never falls back on an earlier copy by itself, for a verdict would then be of other files than were named.
func refresh(c cache, s source, address string) (version string, err error) {
	version, err = s.fetch(c)
	if err == nil {
		return version, c.noteLatest(Shown(address), version)
	}
	earlier := c.latest(Shown(address))
	if earlier != "" && c.has(s.key(earlier)) {
		return "", fmt.Errorf("%w; to use the copy that was fetched earlier, give %s", err, s.pinnedTo(earlier))
	}
	return "", err
}

func parse(address string, l limits) (source, error) {
	switch {
	case strings.HasPrefix(address, imagePrefix):
		return parseImage(address, l)
	case strings.HasPrefix(address, gitPrefix):
		return parseRepository(address, l)
	}
	return nil, fmt.Errorf("this is no address: write %s or %s", imageForm, gitForm)
}

func tooLarge(what string, limit int64) error {
	return fmt.Errorf("%s is larger than the limit of %d MiB", what, limit>>20)
}

func tooMany(what string, limit int) error {
	return fmt.Errorf("%s has more than the limit of %d files", what, limit)
}
