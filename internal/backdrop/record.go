// Package backdrop gathers what reports know of a run and the judge does not: its description, its
// faults and steps, and the files that its findings name.
package backdrop

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/snosim/snosim/internal/result"
)

// FileName is that of the Record in a run folder.
const FileName = "faults-and-steps.json"

// Record says where and when each fault and step took effect, in the scenario's order.
// It is saved apart from the history, so that the judge cannot learn of them.
type Record struct {
	Faults [][]result.Spell `json:"faults"`
	Steps  [][]result.Spell `json:"steps"`
}

// Save writes the record into a run folder, unless it is nil or the scenario had no fault and no step.
func (r *Record) Save(dir string) error {
	if r == nil || len(r.Faults)+len(r.Steps) == 0 {
		return nil
	}
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, FileName), append(text, '\n'), 0o644)
}

// Read returns the record of a run folder, or nil if that has none.
func Read(folder fs.FS) (*Record, error) {
	text, err := fs.ReadFile(folder, FileName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	record := &Record{}
	if err == nil {
		err = json.Unmarshal(text, record)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", FileName, err)
	}
	return record, nil
}

// fits reports whether the record, which may be nil, is of so many faults and steps.
func (r *Record) fits(faults, steps int) bool {
	return r != nil && len(r.Faults) == faults && len(r.Steps) == steps
}

// Join returns the record of a run's shards, or nil if one of them left none.
func Join(shards []*Record) *Record {
	if shards[0] == nil {
		return nil
	}
	whole := &Record{Faults: make([][]result.Spell, len(shards[0].Faults)), Steps: make([][]result.Spell, len(shards[0].Steps))}
	for _, shard := range shards {
		if !shard.fits(len(whole.Faults), len(whole.Steps)) {
			return nil
		}
		joinSpells(whole.Faults, shard.Faults)
		joinSpells(whole.Steps, shard.Steps)
	}
	return whole
}

// joinSpells keeps one spell of the hub, which every shard may have met.
func joinSpells(whole, shard [][]result.Spell) {
	for i, spells := range shard {
		hasHub := slices.ContainsFunc(whole[i], result.Spell.OnHub)
		for _, spell := range spells {
			if !hasHub || !spell.OnHub() {
				whole[i] = append(whole[i], spell)
			}
		}
	}
}
