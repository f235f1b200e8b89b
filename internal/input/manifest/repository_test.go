package manifest_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/testkit"
)

func TestAboveStopsAtTheRepositorysRoot(t *testing.T) {
	root := filepath.Join(testkit.Folder(t, "repo/.git/HEAD", "", "repo/ztp/policies/a.yaml", ""), "repo")
	dir := filepath.Join(root, "ztp", "policies")
	above, inRepository := manifest.Files{}.Above(dir)
	if want := []string{dir, filepath.Dir(dir), root}; !inRepository || !slices.Equal(above, want) {
		t.Errorf("got %v (in a repository: %t), want %v", above, inRepository, want)
	}
}

func TestOnlyARelativePathCountsFromItsFolder(t *testing.T) {
	for name, want := range map[string]string{"a.yaml": "ztp/sites/a.yaml", "../a.yaml": "ztp/a.yaml", "/srv/a.yaml": "/srv/a.yaml"} {
		if got := manifest.PathFrom("ztp/sites", name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestRemoteEntries(t *testing.T) {
	for entry, want := range map[string]bool{
		"https://example.com/team/base?ref=main": true,
		"git@example.com:team/base.git":          true,
		"github.com/team/base":                   true,
		"../base":                                false,
		"github.yaml":                            false,
	} {
		if got := manifest.IsRemote(entry); got != want {
			t.Errorf("%s: got %t, want %t", entry, got, want)
		}
	}
}
