package fakecluster

import (
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// eventLifetime is an API server's default time to live for an Event.
const eventLifetime = time.Hour

// Expire drops the Events that have had their time. Creating an Event does so too.
func (c *Cluster) Expire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.expire()
}

func (c *Cluster) expire() {
	for len(c.events) > 0 && c.clock.Now().Sub(clock.Of(c.events[0].CreationTimestamp.Time)) >= eventLifetime {
		if event := c.Get(api.Event, c.events[0].Key()); event != nil {
			c.Apply(kube.Change{Kind: api.Event, Old: event})
		}
		c.events[0], c.events = nil, c.events[1:]
	}
}
