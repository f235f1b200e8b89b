package timeline

import "github.com/snosim/snosim/internal/input/manifest"

// Switch takes a step that switches the policies, now. Call it between instants, on a stepped clock.
func (t *Timeline) Switch(revision []manifest.Manifest) error {
	t.mu.Lock()
	t.last = t.env.Now()
	t.mu.Unlock()
	return t.switchTo(revision)
}
