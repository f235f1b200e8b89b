package catalog

import (
	"strings"
	"testing"
)

// What is read without an error can be listed and walked.
func FuzzRead(f *testing.F) {
	f.Add(sound)
	f.Add("#\n" + strings.ReplaceAll(sound, "\n", "\n---\n"))
	f.Add(`{"kind": "PackageManifest", "status": {"packageName": "a", "defaultChannel": "c", "channels": [{"name": "c", "currentCSV": "a1", "entries": [{"name": "a1", "version": "1.0.0"}]}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		index, err := read(t, text)
		if err != nil {
			if !strings.Contains(err.Error(), "index.json") {
				t.Errorf("an error without its file: %v", err)
			}
			return
		}
		for _, p := range index.Packages {
			for i, listed := range p.Status().Channels {
				if c := p.Channels[i]; c.Next(listed.Head, c.Head().Version) != nil {
					t.Errorf("the head of %s has an upgrade", c.Name)
				}
			}
		}
	})
}
