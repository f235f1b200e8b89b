package observe

import "github.com/snosim/snosim/internal/history"

// HubLost records that the run gave up on its hub.
func (o *Observer) HubLost() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.emit("", &history.Silence{LastChange: o.lastHubChange, Lost: true})
}
