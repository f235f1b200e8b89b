package fetch

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const (
	sourceCRs     = "source-crs"
	extraManifest = "extra-manifest"
)

// cache is a folder that processes share without a lock: all is written under tmp, and then renamed into place.
type cache string

func userCache() (cache, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the cache: %w", err)
	}
	return cache(filepath.Join(dir, "snosim")), nil
}

func (c cache) path(names ...string) string {
	return filepath.Join(string(c), filepath.Join(names...))
}

func (c cache) sourceCRs(key string) string { return c.path(key, sourceCRs) }

func (c cache) has(key string) bool {
	info, err := os.Stat(c.sourceCRs(key))
	return err == nil && info.IsDir()
}

// scratch makes a folder, which the caller removes. It clears away those of processes that were killed.
func (c cache) scratch() (string, error) {
	left, _ := os.ReadDir(c.path("tmp")) // there may be none yet
	for _, entry := range left {
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			remove(c.path("tmp", entry.Name()))
		}
	}
	if err := os.MkdirAll(c.path("tmp"), 0o700); err != nil {
		return "", fmt.Errorf("the cache cannot be written: %w", err)
	}
	dir, err := os.MkdirTemp(c.path("tmp"), "")
	if err != nil {
		return "", fmt.Errorf("the cache cannot be written: %w", err)
	}
	return dir, nil
}

// remove leaves what it cannot remove to a later scratch.
func remove(dir string) { _ = os.RemoveAll(dir) }

// store writes files, whose contents are loaded, under a key. If another process was quicker, its copy stays.
func (c cache) store(key string, files []placed) error {
	dir, err := c.scratch()
	if err != nil {
		return err
	}
	defer remove(dir)
	if err := write(dir, files); err != nil {
		return fmt.Errorf("the cache cannot be written: %w", err)
	}
	if err := os.MkdirAll(filepath.Dir(c.path(key)), 0o700); err != nil {
		return fmt.Errorf("the cache cannot be written: %w", err)
	}
	err = os.Rename(dir, c.path(key))
	if err != nil && !c.has(key) {
		return fmt.Errorf("the cache cannot be written; delete %s: %w", c.path(key), err)
	}
	return nil
}

func write(dir string, files []placed) (err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	for _, f := range files {
		if f.isFolder() {
			err = root.MkdirAll(f.path, 0o755)
		} else {
			err = root.WriteFile(f.path, f.content, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// latest returns the version that an address last gave, or "".
func (c cache) latest(address string) string {
	version, _ := os.ReadFile(c.path("latest", hashed(address))) // it was never fetched
	return string(version)
}

func (c cache) noteLatest(address, version string) error {
	if c.latest(address) == version {
		return nil
	}
	dir, err := c.scratch()
	if err != nil {
		return err
	}
	defer remove(dir)
	note := filepath.Join(dir, "latest")
	return errors.Join(os.WriteFile(note, []byte(version), 0o644), os.MkdirAll(c.path("latest"), 0o700), os.Rename(note, c.path("latest", hashed(address))))
}

func hashed(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
