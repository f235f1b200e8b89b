package timeline

import (
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// noteTaken extends the spell of an arrival or a step to now. It needs the lock.
func (t *Timeline) noteTaken(key kube.Key) {
	now := max(0, t.env.Now().Sub(t.Epoch).Seconds())
	spell, repeated := t.taken[key]
	if !repeated {
		spell = result.Spell{Cluster: key.Name, Start: now}
	}
	spell.End = now
	t.taken[key] = spell
}

// Spells returns where and when each step has been taken so far. One that a server refused counts.
func (t *Timeline) Spells() [][]result.Spell {
	t.mu.Lock()
	defer t.mu.Unlock()
	spells := make([][]result.Spell, len(t.Plan.Actions))
	for i, a := range t.Plan.Actions {
		step := stepName(i)
		if a.Claim {
			step = arrival // it only sets the time of that
		}
		for _, cluster := range append([]string{""}, a.Chosen...) {
			if spell, taken := t.taken[kube.Key{Namespace: step, Name: cluster}]; taken {
				spells[i] = append(spells[i], spell)
			}
		}
	}
	return spells
}
