// Package change is the record of a rehearsed change of the policies: what was seen beside the
// history, and is saved beside it. With the history, it is all that a plan is judged from.
package change

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// FileName is that of the record in a run folder.
const FileName = "change.json"

// Record holds no Secret's value, nor anything computed from one.
type Record struct {
	From   string       `json:"from"`
	To     string       `json:"to"`
	Window history.Time `json:"window,omitempty"`
	// Roots are the two revisions' paths, which tell no finding from another.
	Roots  []string `json:"roots,omitempty"`
	Before Before   `json:"before"`

	// Begun is false if the run ended before the hub got the new revision, which it did At.
	Begun bool         `json:"begun"`
	At    history.Time `json:"at"`
	// HubObjects are those in which the revisions differ, and Own the new one's upgrades among them.
	HubObjects []history.Ref `json:"hubObjects,omitempty"`
	Own        []history.Ref `json:"own,omitempty"`

	// Remarks become findings.
	Remarks     []history.Remark `json:"remarks,omitempty"`
	Assumptions []string         `json:"assumptions,omitempty"`
	Unrehearsed []string         `json:"unrehearsed,omitempty"`

	Clusters map[string]Cluster `json:"clusters,omitempty"`
}

// Before is how a run of the old revision alone ended.
type Before struct {
	// Stuck names the clusters that did not converge.
	Stuck       []string            `json:"stuck,omitempty"`
	Findings    []result.Finding    `json:"findings,omitempty"`
	Assumptions []result.Assumption `json:"assumptions,omitempty"`
	// Unmet are the scenario's expectations that it fails.
	Unmet []string `json:"unmet,omitempty"`
}

// Cluster is how one SNO differs, at the end, from what it was when the change began.
type Cluster struct {
	Edits []Edit `json:"edits,omitempty"`
	// Last is when the last of those objects was written.
	Last history.Time `json:"last,omitempty"`
	// Left is what its policies no longer ask for, and it still has.
	Left []Place `json:"left,omitempty"`
	// Gained and Lost are policies.
	Gained []string `json:"gained,omitempty"`
	Lost   []string `json:"lost,omitempty"`
}

// Place is an object or, with a Field, a part of one.
type Place struct {
	Object history.Ref `json:"object"`
	Field  string      `json:"field,omitempty"`
}

// Edit is a field with another value than it had.
type Edit struct {
	Place
	From string `json:"from"`
	To   string `json:"to"`
	// Created: the object is new.
	Created bool `json:"created,omitempty"`
}

// Standing is how far a cluster has come with its policies, as a run goes on.
type Standing struct {
	// Moving: a policy or its status is still on its way, or the node is taking an update.
	Moving bool
	// Unmet are its inform policies that are not Compliant, in the order in which TALM takes them.
	Unmet []Policy
}

// Policy is a root policy, by its "<namespace>.<name>".
type Policy struct {
	Name string
	*history.Definition
}

// Save writes the record into a run folder.
func (r *Record) Save(dir string) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, FileName), append(text, '\n'), 0o644)
}

// Open returns the record of a run folder, or nil if that is not a plan's.
func Open(dir string) (*Record, error) {
	path := filepath.Join(dir, FileName)
	text, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	record := &Record{}
	if err == nil {
		err = json.Unmarshal(text, record)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return record, nil
}
