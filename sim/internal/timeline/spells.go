package timeline

import (
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// mostSpells bounds what is kept of one step at one place. The last then stands for all that follow.
const mostSpells = 50

// noteTaken notes work on a repetition, which counts from 0, of an arrival or a step. It needs the lock.
func (t *Timeline) noteTaken(key kube.Key, repetition int) {
	now := max(0, t.env.Now().Sub(t.Epoch).Seconds())
	at := min(repetition, mostSpells-1)
	if at == len(t.taken[key]) {
		t.taken[key] = append(t.taken[key], result.Spell{Cluster: key.Name, Start: now})
	}
	spell := &t.taken[key][at]
	spell.End, spell.Repeats = now, repetition-at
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
			spells[i] = append(spells[i], t.taken[kube.Key{Namespace: step, Name: cluster}]...)
		}
	}
	return spells
}
