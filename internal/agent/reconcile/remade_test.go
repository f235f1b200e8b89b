package reconcile

import (
	"testing"
	"time"

	"github.com/snosim/snosim/internal/kube"
)

func TestAnObjectMadeAgainUnseenIsDeletedAndCreated(t *testing.T) {
	t.Parallel()
	b := newBench(t,
		Controller{Watches: []Watch{Self(thing).Where(Deleted)}},
		Controller{Hop: slowHop, Watches: []Watch{Self(thing).Where(func(c kube.Change) bool { return c.Old == nil })}},
	)
	b.touch("remade", "edited")
	b.runTo(time.Minute)

	b.suffer(Health{Deaf: true})
	b.touch("edited")
	b.remove("remade")
	creation := kube.Change{Kind: thing, New: thing.New("sno1", "remade")}
	creation.New.UID, creation.New.Generation = "second", 1
	b.own.Apply(creation)
	b.loop.Notify(creation, false)
	b.expect(2 * time.Minute)

	b.suffer(Health{})
	b.expect(time.Hour, "2m0s remade", "2m10s remade")
}
